package peer

import (
	"fmt"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// FastCDR builds Fast-CDR's peer for final structs of what ROS 2 messages can hold.
func FastCDR(types []*xtypes.Type) (*Program, error) {
	if !hasHeader("fastcdr/Cdr.h") {
		return nil, &MissingError{"Fast-CDR", "apt-get install g++ libfastcdr-dev"}
	}
	source := typeSupport{declared: map[string]bool{}}
	source.WriteString("#include \"fastcdr.hpp\"\n")
	for _, t := range types {
		source.declare(t)
	}
	source.WriteString(mainFunction(types, func(t *xtypes.Type) string { return "serve_fastcdr<" + flatName(t) + ">()" }))
	return build(types, map[string]string{"main.cpp": source.String()},
		"g++ -std=c++17 -O3 -DNDEBUG -o peer main.cpp -lfastcdr")
}

// typeSupport writes C++ with the shape of rosidl_typesupport_fastrtps: one
// operator for each member, a loop for each collection of structs. It is all one
// translation unit, so the compiler can inline more than it can in ROS 2.
type typeSupport struct {
	strings.Builder
	declared map[string]bool
}

var cppNames = map[xtypes.Kind]string{
	xtypes.Bool: "bool", xtypes.Octet: "uint8_t", xtypes.Char: "char", xtypes.String: "std::string",
	xtypes.Int8: "int8_t", xtypes.Int16: "int16_t", xtypes.Int32: "int32_t", xtypes.Int64: "int64_t",
	xtypes.Uint8: "uint8_t", xtypes.Uint16: "uint16_t", xtypes.Uint32: "uint32_t", xtypes.Uint64: "uint64_t",
	xtypes.Float32: "float", xtypes.Float64: "double",
}

func cppType(t *xtypes.Type) string {
	switch t.Kind {
	case xtypes.Struct:
		return flatName(t)
	case xtypes.Sequence:
		return fmt.Sprintf("std::vector<%s>", cppType(t.Elem))
	case xtypes.Array:
		return fmt.Sprintf("std::array<%s, %d>", cppType(t.Elem), t.Len())
	}
	return cppNames[t.Kind]
}

func (s *typeSupport) declare(t *xtypes.Type) {
	for child := range t.Children() {
		s.declare(child)
	}
	if t.Kind != xtypes.Struct || s.declared[t.Name] {
		return
	}
	s.declared[t.Name] = true
	var fields, writes, reads strings.Builder
	for _, m := range t.AllMembers() {
		field := m.Name + "_" // never a C++ keyword
		fmt.Fprintf(&fields, "  %s %s;\n", cppType(m.Type), field)
		write, read := statements(m.Type, "m."+field)
		fmt.Fprintf(&writes, "  %s\n", write)
		fmt.Fprintf(&reads, "  %s\n", read)
	}
	fmt.Fprintf(&s.Builder, "struct %[1]s {\n%[2]s};\n"+
		"inline void serialize(const %[1]s &m, Cdr &cdr) {\n%[3]s}\n"+
		"inline void deserialize(Cdr &cdr, %[1]s &m) {\n%[4]s}\n", flatName(t), &fields, &writes, &reads)
}

// statements returns the C++ that writes and reads the value v of type t.
func statements(t *xtypes.Type, v string) (write, read string) {
	switch {
	case t.Kind == xtypes.Struct:
		write, read = "serialize($, cdr);", "deserialize(cdr, $);"
	case t.Kind == xtypes.Bool:
		write, read = "cdr << $;", "{ uint8_t b; cdr >> b; $ = b != 0; }"
	case t.Elem != nil && t.Elem.Kind == xtypes.Struct:
		write, read = "for (auto &e : $) serialize(e, cdr);", "for (auto &e : $) deserialize(cdr, e);"
		if t.Kind == xtypes.Sequence {
			write = "cdr << uint32_t($.size()); " + write
			read = "{ uint32_t n; cdr >> n; $.resize(n); } " + read
		}
	default:
		write, read = "cdr << $;", "cdr >> $;"
	}
	if t.Kind == xtypes.Sequence && t.Bound > 0 {
		write = fmt.Sprintf(`if ($.size() > %d) throw std::runtime_error("over its bound"); %s`, t.Bound, write)
	}
	return strings.ReplaceAll(write, "$", v), strings.ReplaceAll(read, "$", v)
}
