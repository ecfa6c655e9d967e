package interop

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

// The peer uses the stream serializer of Cyclone DDS 0.10, which later versions moved.
const cycloneStreamHeader = "/usr/include/dds/ddsi/ddsi_cdrstream.h"

// buildCyclonePeer compiles the IDL that we print for the samples' types, and a
// program of testdata/cyclone that holds the samples.
func buildCyclonePeer(t *testing.T, source string, samples []wireSample) string {
	t.Helper()
	var types []*xtypes.Type
	var fills, table strings.Builder
	for i, s := range samples {
		types = append(types, s.typ)
		fmt.Fprintf(&fills, "static void fill%d(void *p) {\n%s *v = p;\n", i, nameInC(s.typ))
		assignInC(&fills, "(*v)", s.typ, s.tree(t))
		fills.WriteString("}\n")
		fmt.Fprintf(&table, "{&%s_desc, fill%d},\n", nameInC(s.typ), i)
	}
	text, err := idl.FormatAll(types)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	writeSource(t, dir, "types.idl", text)
	writeSource(t, dir, "samples.h", fills.String()+"static const struct sample samples[] = {\n"+table.String()+"};\n")
	run(t, dir, "", "idlc", "-t", "-f", "case-sensitive", "types.idl") // -t: no TypeObjects, on which it hangs for a recursive type
	program := filepath.Join(dir, "peer")
	run(t, "testdata/cyclone", "", "cc", "-Wno-overflow", "-I", dir, "-o", program, source, filepath.Join(dir, "types.c"), "-lddsc")
	return program
}

func requireCycloneStreams(t *testing.T) {
	t.Helper()
	require(t, "idlc", "cc", cycloneStreamHeader)
	t.Parallel()
}

// assignInC writes statements that give a value to a variable of idlc's C mapping.
func assignInC(b *strings.Builder, target string, t *xtypes.Type, value any) {
	switch t = t.Resolve(); {
	case t.Kind == xtypes.Struct || t.Kind == xtypes.Union:
		object := value.(map[string]any)
		if t.Base != nil {
			assignInC(b, target+".parent", t.Base, value)
		}
		if t.Kind == xtypes.Union {
			assignInC(b, target+"._d", t.Discriminator, object["_d"])
			target += "._u"
		}
		for _, m := range t.Members {
			if object[m.Name] == nil {
				continue
			}
			member := target + "." + m.Name
			if (m.Optional || m.External) && !isCharPointer(m.Type) {
				fmt.Fprintf(b, "ALLOCATE(%s, 1);\n", member)
				member = "(*" + member + ")"
			}
			assignInC(b, member, m.Type, object[m.Name])
		}
	case t.Kind == xtypes.Array:
		eachElement(value, len(t.Dims), target, func(element string, e any) { assignInC(b, element, t.Elem, e) })
	case t.Kind == xtypes.Sequence:
		fmt.Fprintf(b, "ALLOCATE(%s._buffer, %[1]s._length = %d);\n", target, len(value.([]any)))
		eachElement(value, 1, target+"._buffer", func(element string, e any) { assignInC(b, element, t.Elem, e) })
	case t.Kind == xtypes.String && t.Bound > 0:
		fmt.Fprintf(b, "strcpy(%s, %s);\n", target, scalarInC(t, value))
	default:
		fmt.Fprintf(b, "%s = %s;\n", target, scalarInC(t, value))
	}
}

func isCharPointer(t *xtypes.Type) bool {
	return t.Resolve().Kind == xtypes.String && t.Resolve().Bound == 0
}

// cycloneForms returns the forms in which Cyclone 0.10 handles a type: XCDR1 only
// if it is final throughout and has no optional member.
func cycloneForms(typ *xtypes.Type) []wireForm {
	needsXCDR2 := hasPart(typ, func(part *xtypes.Type) bool {
		return part.Kind >= xtypes.Struct && part.Extensibility != xtypes.Final ||
			slices.ContainsFunc(part.Members, func(m xtypes.Member) bool { return m.Optional })
	})
	if needsXCDR2 {
		return wireForms[2:]
	}
	return wireForms
}

// tripsCyclone reports whether a sample's type has something for which idlc 0.10.2
// makes a wrong serializer, as Cyclone's bytes for its own values show.
func tripsCyclone(s wireSample) bool {
	isArrayOf := func(t *xtypes.Type, kind xtypes.Kind) bool {
		return t.Kind == xtypes.Array && t.Elem.Resolve().Kind == kind
	}
	return hasPart(s.typ, func(t *xtypes.Type) bool {
		wrongStride := t.Kind == xtypes.Alias && isArrayOf(t.Elem, xtypes.String) && t.Elem.Elem.Resolve().Bound > 0
		undeclaredSequence := t.Kind == xtypes.Alias && isArrayOf(t.Elem, xtypes.Sequence)
		pointerNotFollowed := t.Kind == xtypes.Union && slices.ContainsFunc(t.Members, func(m xtypes.Member) bool {
			return m.External && m.Type.Resolve().Kind == xtypes.Array
		})
		return wrongStride || undeclaredSequence || pointerNotFollowed
	})
}

func passThroughCyclone(t *testing.T, samples []wireSample) {
	t.Helper()
	t.Logf("%d values", len(samples))
	var c conversation
	for i, s := range samples {
		c.passBothWays(t, i, s, cycloneForms(s.typ))
	}
	c.hold(t, buildCyclonePeer(t, "peer.c", samples))
}

func TestCycloneRandomTypes(t *testing.T) {
	requireCycloneStreams(t)
	passThroughCyclone(t, slices.DeleteFunc(randomSamples(randtype.Cyclone, 150, 2), tripsCyclone))
}

func TestCycloneRandomFinalTypes(t *testing.T) {
	requireCycloneStreams(t)
	const features = randtype.Cyclone &^ (randtype.Appendable | randtype.Mutable | randtype.Optionals)
	passThroughCyclone(t, slices.DeleteFunc(randomSamples(features, 60, 2), tripsCyclone))
}

// vectorSamples returns each value of the vectors that a producer wrote.
func vectorSamples(t *testing.T, producer string) []wireSample {
	files, err := filepath.Glob("../testdata/vectors/*.idl")
	if err != nil {
		t.Fatal(err)
	}
	var samples []wireSample
	for _, file := range files {
		schema, err := idl.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		lines, err := os.ReadFile(strings.TrimSuffix(file, ".idl") + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		seen := map[string]bool{}
		for line := range strings.Lines(string(lines)) {
			var v struct {
				Type      string
				Value     json.RawMessage
				Producers []string
			}
			if err := json.Unmarshal([]byte(line), &v); err != nil {
				t.Fatal(err)
			}
			if key := v.Type + string(v.Value); !seen[key] && slices.Contains(v.Producers, producer) {
				seen[key] = true
				typ := schema.Lookup(v.Type)
				typ.Nested = false // idlc makes no serializer for a nested type
				samples = append(samples, wireSample{typ: typ, value: v.Value})
			}
		}
	}
	return samples
}

func TestCycloneVectorTypes(t *testing.T) {
	requireCycloneStreams(t)
	passThroughCyclone(t, vectorSamples(t, "cyclone-0.10.2"))
}

// cycloneCanDefault reports whether Cyclone 0.10.2 gives the right default to each
// member that the writer lacks. Random types have unique member names.
func cycloneCanDefault(reader, writer *xtypes.Type) bool {
	isMissing := func(m xtypes.Member) bool {
		return !hasPart(writer, func(t *xtypes.Type) bool {
			return slices.ContainsFunc(t.Members, func(other xtypes.Member) bool { return other.Name == m.Name })
		})
	}
	goesWrong := func(m xtypes.Member) bool {
		staysNull, becomesEmpty := m.External, m.Optional && isCharPointer(m.Type)
		return staysNull || becomesEmpty || hasPart(m.Type, func(t *xtypes.Type) bool {
			crashes := t.Kind == xtypes.Bitmask || t.Kind >= xtypes.Struct && t.Extensibility != xtypes.Final ||
				t.Kind == xtypes.Array && isCharPointer(t.Elem)
			becomesZero := t.Kind == xtypes.Enum && t.Literals[0].Value != 0
			return crashes || becomesZero
		})
	}
	return !hasPart(reader, func(t *xtypes.Type) bool {
		return slices.ContainsFunc(t.Members, func(m xtypes.Member) bool { return isMissing(m) && goesWrong(m) })
	})
}

// Each side writes one version of a type. Both must make the same of it as the other
// version.
func TestCycloneEvolution(t *testing.T) {
	requireCycloneStreams(t)
	var samples []wireSample
	for seed := range uint64(160) {
		g := randtype.New(seed, randtype.Cyclone)
		first := g.Type()
		second := g.Evolve(first)
		pair := []wireSample{{typ: first, value: g.Value(first)}, {typ: second, value: g.Value(second)}}
		if !slices.ContainsFunc(pair, tripsCyclone) && cycloneCanDefault(first, second) && cycloneCanDefault(second, first) {
			samples = append(samples, pair...)
		}
	}
	t.Logf("%d pairs", len(samples)/2)
	var c conversation
	for i, writer := range samples {
		reader := samples[i^1]
		for _, form := range wireForms[2:] {
			c.ask("write", i, form.id, func(theirs string) {
				var err error
				reader.value, err = decodeToJSON(reader.typ, theirs)
				if err != nil {
					t.Fatalf("%v\nwriter %v\nreader %v", err, writer, reader)
				}
			})
			ours := writer.encode(t, form.opts...)
			c.ask("read", i^1, ours, func(answer string) {
				if theirs, err := decodeToJSON(reader.typ, answer); err != nil || !randtype.SameJSON(theirs, reader.value) {
					t.Fatalf("Cyclone reads %s as\n%s, %v\nreader %v\nwriter %v", ours, theirs, err, reader, writer)
				}
			})
		}
	}
	c.hold(t, buildCyclonePeer(t, "peer.c", samples))
}

func TestCycloneTaggedStructs(t *testing.T) {
	requireCycloneStreams(t)
	samples := append(plainTaggedSamples(t), extensibleTaggedSamples(t)...)
	var c conversation
	for i, s := range samples {
		c.passBothWays(t, i, s, cycloneForms(s.typ))
		// The same through a real writer and reader, which also check the header.
		c.ask("publish", i, "-", func(answer string) { s.checkDecodes(t, answer) })
		for _, order := range []cdr.Option{cdr.LittleEndian, cdr.BigEndian} {
			c.ask("deliver", i, s.encode(t, order, cdr.RTPSPadding), func(answer string) { s.checkDecodes(t, answer) })
		}
	}
	c.hold(t, buildCyclonePeer(t, "peer.c", samples))
}

func TestCycloneSystemIDLParses(t *testing.T) {
	require(t, cycloneStreamHeader)
	for file, name := range map[string]string{
		"ddsi_xt_typeinfo.idl":   "DDS::XTypes::TypeObject",
		"ddsi_xt_typelookup.idl": "DDS::Builtin::TypeLookup_Reply",
		"ddsi_xt_typemap.idl":    "DDS::XTypes::TypeMapping",
	} {
		schema, err := idl.ParseFile(filepath.Join(filepath.Dir(cycloneStreamHeader), file))
		if err != nil || schema.Lookup(name) == nil {
			t.Errorf("%s gives no %s: %v", file, name, err)
		}
	}
}

func TestCycloneCompilesPrintedIDL(t *testing.T) {
	requireCycloneStreams(t)
	const features = randtype.Cyclone | randtype.Defaults | randtype.UnnamedArrays | randtype.EmptyStructs |
		randtype.NegativeLabels | randtype.Recursion
	var types []*xtypes.Type
	for seed := range uint64(200) {
		types = append(types, randtype.New(seed, features).Type())
	}
	text, err := idl.FormatAll(types)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	writeSource(t, dir, "types.idl", text)
	run(t, dir, "", "idlc", "-t", "types.idl")
}
