package interop

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

// Fast-CDR 1, which ROS 2 uses up to Iron, has plain XCDR1 only.
func TestFastCDR(t *testing.T) {
	require(t, "c++", "/usr/include/fastcdr/Cdr.h")
	t.Parallel()
	samples := slices.DeleteFunc(randomSamples(randtype.FastCDR1, 60, 2), func(s wireSample) bool { return hasPart(s.typ, isListOfMaps) })
	samples = append(samples, plainTaggedSamples(t)...)

	source := cppSource{declared: map[string]bool{}}
	var table strings.Builder
	var c conversation
	for i, s := range samples {
		name := source.typeName(s.typ)
		fmt.Fprintf(&source.Builder, "static void fill%d(%s& v) {\n", i, name)
		source.assign("v", s.typ, s.tree(t))
		source.WriteString("}\n")
		fmt.Fprintf(&table, "pass<%s, fill%d>,\n", name, i)
		c.passBothWays(t, i, s, wireForms[:2])
	}
	dir := t.TempDir()
	writeSource(t, dir, "samples.hpp", source.String()+"static void (*const samples[])(Cdr*, Cdr&) = {\n"+table.String()+"};\n")
	program := filepath.Join(dir, "peer")
	run(t, "testdata/fastcdr", "", "c++", "-Wno-overflow", "-I", dir, "-o", program, "peer.cpp", "-lfastcdr")
	c.hold(t, program)
}

// isListOfMaps finds what Fast-CDR 1 has no template for.
func isListOfMaps(t *xtypes.Type) bool {
	return (t.Kind == xtypes.Array || t.Kind == xtypes.Sequence) && t.Elem.Resolve().Kind == xtypes.Map
}

// cppSource maps types to the standard containers, which Fast-CDR serializes itself.
type cppSource struct {
	strings.Builder
	declared map[string]bool
}

// typeName declares what t needs, and returns its C++ spelling.
func (s *cppSource) typeName(t *xtypes.Type) string {
	switch t = t.Resolve(); t.Kind {
	case xtypes.Bool:
		return "bool"
	case xtypes.Char, xtypes.Float32, xtypes.Float64:
		return t.Kind.String()
	case xtypes.String, xtypes.WString:
		return "std::" + t.Kind.String()
	case xtypes.Sequence:
		return "std::vector<" + s.typeName(t.Elem) + ">"
	case xtypes.Map:
		return "std::map<" + s.typeName(t.Key) + ", " + s.typeName(t.Elem) + ">"
	case xtypes.Array:
		name := s.typeName(t.Elem)
		for i := len(t.Dims) - 1; i >= 0; i-- {
			name = fmt.Sprintf("std::array<%s, %d>", name, t.Dims[i])
		}
		return name
	case xtypes.Struct, xtypes.Union:
		if !s.declared[t.Name] {
			s.declared[t.Name] = true
			s.declare(t)
		}
		return nameInC(t)
	}
	if t.Kind.IsSigned() {
		return fmt.Sprintf("int%d_t", 8*t.ScalarSize())
	}
	return fmt.Sprintf("uint%d_t", 8*t.ScalarSize())
}

func (s *cppSource) declare(t *xtypes.Type) {
	var fields, steps string
	for _, m := range t.AllMembers() {
		fields += fmt.Sprintf("%s %s{};\n", s.typeName(m.Type), m.Name)
		for _, label := range m.Labels {
			steps += fmt.Sprintf("case decltype(_d)(%dull): ", uint64(label))
		}
		if m.DefaultCase {
			steps += "default: "
		}
		if steps += "cdr $ " + m.Name + ";\n"; t.Kind == xtypes.Union {
			steps += "break;\n"
		}
	}
	if t.Kind == xtypes.Union {
		fields += s.typeName(t.Discriminator) + " _d{};\n"
		steps = "cdr $ _d;\nswitch (_d) {\n" + steps + "}\n"
	}
	fmt.Fprintf(&s.Builder, "struct %s {\n%svoid serialize(Cdr& cdr) const {\n%s}\nvoid deserialize(Cdr& cdr) {\n%s}\n};\n",
		nameInC(t), fields, strings.ReplaceAll(steps, "$", "<<"), strings.ReplaceAll(steps, "$", ">>"))
}

// assign writes statements that give a value to a variable.
func (s *cppSource) assign(target string, t *xtypes.Type, value any) {
	switch t = t.Resolve(); t.Kind {
	case xtypes.Struct, xtypes.Union:
		object := value.(map[string]any)
		if t.Kind == xtypes.Union {
			s.assign(target+"._d", t.Discriminator, object["_d"])
		}
		for _, m := range t.AllMembers() {
			if object[m.Name] != nil {
				s.assign(target+"."+m.Name, m.Type, object[m.Name])
			}
		}
	case xtypes.Array, xtypes.Sequence:
		if t.Kind == xtypes.Sequence {
			fmt.Fprintf(&s.Builder, "%s.resize(%d);\n", target, len(value.([]any)))
		}
		eachElement(value, max(1, len(t.Dims)), target, func(element string, e any) { s.assign(element, t.Elem, e) })
	case xtypes.Map:
		for _, entry := range value.([]any) {
			pair := entry.([]any)
			element := target + "[" + scalarInC(t.Key, pair[0]) + "]"
			s.WriteString(element + ";\n") // adds the entry, even if its value is empty
			s.assign(element, t.Elem, pair[1])
		}
	case xtypes.WString:
		// ROS 2 puts one UTF-16 unit in each wchar_t.
		for _, unit := range utf16.Encode([]rune(value.(string))) {
			fmt.Fprintf(&s.Builder, "%s += wchar_t(%d);\n", target, unit)
		}
	default:
		fmt.Fprintf(&s.Builder, "%s = %s;\n", target, scalarInC(t, value))
	}
}
