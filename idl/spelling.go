package idl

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
		return editDistance(word, want) <= 1
	}
	return editDistance(word, want) <= 2
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b. It stops counting at 3.
func editDistance(a, b string) int { return editsUpTo(a, b, 3) }

func editsUpTo(a, b string, most int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || most == 0 {
		return min(most, len(a)+len(b))
	}
	edits := min(editsUpTo(a[1:], b, most-1), editsUpTo(a, b[1:], most-1), editsUpTo(a[1:], b[1:], most-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		edits = min(edits, editsUpTo(a[2:], b[2:], most-1))
	}
	return 1 + edits
}
