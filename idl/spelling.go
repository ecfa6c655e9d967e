package idl

import "github.com/cdr/cdr/internal/spelling"

// idlSpellings gives the IDL for the habits of C++ and of ROS 2's .msg.
var idlSpellings = map[string]string{
	"int8_t": "int8", "int16_t": "int16", "int32_t": "int32", "int64_t": "int64",
	"uint8_t": "uint8", "uint16_t": "uint16", "uint32_t": "uint32", "uint64_t": "uint64",
	"std::int8_t": "int8", "std::int16_t": "int16", "std::int32_t": "int32", "std::int64_t": "int64",
	"std::uint8_t": "uint8", "std::uint16_t": "uint16", "std::uint32_t": "uint32", "std::uint64_t": "uint64",
	"int": "int32 or long", "uint": "uint32 or unsigned long", "size_t": "uint64", "std::size_t": "uint64",
	"signed": "int8, int16, int32 or int64", "bool": "boolean", "byte": "octet", "wchar_t": "wchar",
	"float32": "float", "float64": "double", "std::string": "string", "std::wstring": "wstring",
	"vector": "sequence<T>", "std::vector": "sequence<T>", "array": "T name[N]", "std::array": "T name[N]",
	"std::map": "map<K, V>", "std::unordered_map": "map<K, V>",
	"optional": "@optional T name", "std::optional": "@optional T name",
	"namespace": "module", "class": "struct", "using": "typedef T Name", "constexpr": "const", "static": "const",
	"import": `#include "file.idl"`, "include": `#include "file.idl"`, "valuetype": "struct",
}

// isNear reports whether word is likely a slip for want.
func isNear(word, want string) bool {
	if len(want) < 8 {
		return spelling.Within(1, word, want)
	}
	return spelling.Within(2, word, want)
}
