package cell

import (
	"fmt"
	"net/netip"
	"strings"
	"time"

	g "github.com/cdr/cdr/bench/matrix/plaingen"
)

// kind is a row of the table of Go types, or a tag word, to be put in each placement.
type kind struct {
	name     string
	of       g.Type
	presence g.Presence
	traits   Traits
}

var kinds = []kind{
	{name: "bool", of: boolean, traits: Fixed},
	{name: "uint8", of: integer("uint8", 1), traits: Fixed},
	{name: "int16", of: integer("int16", 2)},
	{name: "int32", of: int32s, traits: Fixed},
	{name: "int64", of: integer("int64", 8)},
	{name: "float32", of: float32s},
	{name: "float64", of: float64s, traits: Fixed},
	{name: "longdouble", of: longDouble},
	{name: "int-as-int32", of: intAsInt32},
	{name: "int-by-option", of: resized("int", "int32", 4, ""), traits: NeedsInt32},
	{name: "uint-as-uint64", of: resized("uint", "uint64", 8, "as=uint64")},
	{name: "int32-as-int16", of: resized("int32", "int16", 2, "as=int16")},
	{name: "uint8-as-uint32", of: resized("uint8", "uint32", 4, "as=uint32")},
	{name: "octet", of: resized("uint8", "uint8", 1, "as=octet")},
	{name: "char", of: resized("uint8", "uint8", 1, "as=char")},
	{name: "wchar", of: resized("rune", "uint16", 2, "as=wchar")},

	{name: "string", of: name},
	{name: "string-long", of: g.String{Random: text(40, 120)}},
	{name: "string-bound", of: g.String{Bound: 32, Random: name.Random}},
	{name: "string-size", of: g.String{Size: 24, Random: name.Random}, traits: Fixed},
	{name: "wstring-ros", of: g.WString{ROS: true, Random: wideText(3, 24)}},
	{name: "wstring-xtypes", of: g.WString{Random: wideText(3, 24)}},

	{name: "array", of: g.Array{Elem: float64s, Len: 4}, traits: Fixed},
	{name: "array-2d", of: g.Array{Elem: g.Array{Elem: float32s, Len: 3}, Len: 3}},
	{name: "array-bytes", of: g.Array{Elem: integer("uint8", 1), Len: 16}},
	{name: "array-strings", of: g.Array{Elem: name, Len: 2}},
	{name: "slice-bytes", of: g.Sequence{Elem: integer("uint8", 1), Most: 64}},
	{name: "slice-floats", of: g.Sequence{Elem: float64s, Most: 8}},
	{name: "slice-bound", of: g.Sequence{Elem: g.String{Bound: 32, Random: name.Random}, Bound: 4, Most: 4}},
	{name: "map-strings", of: g.Map{Key: g.String{Bound: 32, Random: name.Random}, Elem: int32s, Most: 4}, traits: Slow},
	{name: "map-numbers", of: g.Map{Key: integer("uint16", 2), Elem: float32s, Most: 4}, traits: Slow},

	{name: "struct", of: point, traits: Fixed},
	{name: "struct-padded", of: record("padded", float64s, integer("uint8", 1), integer("int16", 2)), traits: Fixed},
	{name: "base", of: &g.Struct{Name: "derived", Base: point, Members: []g.Member{{Name: "Label", Type: name}}}},
	{name: "union", of: g.Union{Name: "choice", Cases: members(int32s, float64s, name)}},
	{name: "empty-ros", of: &g.Struct{Name: "placeholder", Extensibility: g.Final}},
	{name: "empty-idl", of: &g.Struct{Name: "nothing", Extensibility: g.Final, Empty: true}, traits: MemberOnly},
	{name: "pointer", of: g.Pointer{To: point}},
	{name: "optional", of: float64s, presence: g.Wrapped, traits: MemberOnly | PrefersXCDR2},
	{name: "optional-string", of: name, presence: g.Wrapped, traits: MemberOnly | PrefersXCDR2},
	{name: "optional-pointer", of: g.Pointer{To: int32s}, presence: g.Nilable, traits: MemberOnly | PrefersXCDR2},
	{name: "optional-plain", of: int32s, presence: g.Undoubted, traits: MemberOnly | PrefersXCDR2},
	{name: "blank", of: &g.Struct{Name: "gapped", Members: []g.Member{
		{Name: "A", Type: integer("uint8", 1)}, {Name: "_", Type: g.Blank(3)}, {Name: "B", Type: int32s},
	}}, traits: Fixed | PackedOnly | MemberOnly},

	{name: "time", of: stamp},
	{name: "time-as-int64", of: stampAsInt64},
	{name: "duration", of: duration},
	{name: "duration-as-int64", of: resized("time.Duration", "int64", 8, "as=int64")},

	{name: "enum", of: enum("plain.Gear", 4, "uint32($) > 4", 0, 1, 2, 3, 4)},
	{name: "enum-gaps", of: fault},
	{name: "enum-8bit", of: enum("plain.Level", 1, "$ > 3", 0, 1, 2, 3)},
	{name: "bitmask", of: enum("plain.Lights", 4, "", 0, 1, 6, 9, 32, 63)},
	{name: "bitset", of: enum("plain.Control", 2, "", 0, 0x0123, 0x8001, 0xfffe)},
	{name: "typedef", of: g.String{Typedef: "plain.Label", Bound: 32, Random: name.Random}},
	{name: "marshaler", of: celsius, traits: Opaque},
	{name: "as-text", of: g.Marshaled{Go: "netip.Addr", Form: "Text", Most: 16, Random: address}},
	{name: "as-binary", of: g.Marshaled{Go: "netip.Addr", Form: "Binary", Most: 4, Random: address}},
	{name: "conversion", of: cents},

	{name: "skipped", of: tagged("skipping", g.Final, g.Member{Unwritten: true, Unread: true})},
	{name: "id", of: tagged("numbered", g.Mutable, g.Member{ID: 100}), traits: PrefersXCDR2},
	{name: "hashid", of: tagged("hashed", g.Mutable, g.Member{HashID: true}), traits: PrefersXCDR2},
	{name: "autoid", of: &g.Struct{Name: "autoid", Extensibility: g.Mutable, AutoIDHash: true, Members: point.Members}, traits: PrefersXCDR2},
	{name: "mustunderstand", of: tagged("demanding", g.Mutable, g.Member{MustUnderstand: true}), traits: PrefersXCDR2},
	{name: "default", of: tagged("older", g.Mutable, g.Member{Unwritten: true, Default: 7}), traits: PrefersXCDR2 | DecodeOnly},
	{name: "unknown-member", of: tagged("newer", g.Mutable, g.Member{Unread: true}), traits: PrefersXCDR2 | DecodeOnly},
}

var (
	int32s     = integer("int32", 4)
	intAsInt32 = resized("int", "int32", 4, "as=int32")
	float32s   = float(32)
	float64s   = float(64)
	name       = g.String{Random: text(3, 24)}
	point      = record("point", float64s, float64s, float64s)
	fault      = enum("plain.Fault", 4, "!plain.IsFault(uint32($))", 0, 1, 2, 5, 10, 20, 40)

	boolean = g.Scalar{
		Go: "bool", Size: 1, Put: []string{"plain.Bit($v)"}, Get: "$0 != 0", BadWords: "$0 > 1",
		Random: func(s g.Source) any { return s.IntN(2) == 0 },
	}
	longDouble = g.Scalar{
		Go: "cdr.LongDouble", Size: 8, Class: g.Wide, Get: "plain.LongDouble($0, $1)",
		Put:    []string{"binary.LittleEndian.Uint64($v[:])", "binary.LittleEndian.Uint64($v[8:])"},
		Random: func(s g.Source) any { return [16]byte([]byte(text(16, 16)(s))) },
	}
	stamp = g.Scalar{
		Go: "time.Time", Size: 4, Class: g.Composite, Random: instant,
		Put: []string{"plain.Seconds($v)", "$v.Nanosecond()"}, BadValue: "plain.Overflows(plain.Seconds($v))",
		Get: "plain.Time(int64(int32($0)), int64($1))", BadWords: carriesTooFar,
	}
	stampAsInt64 = g.Scalar{
		Go: "time.Time", Tag: "as=int64", Size: 8, Random: instant, Get: "plain.Time(0, int64($0))",
		Put: []string{"plain.Nanoseconds($v)"}, BadValue: "s := plain.Seconds($v); s < math.MinInt64/int64(1e9) || s >= math.MaxInt64/int64(1e9)",
	}
	duration = g.Scalar{
		Go: "time.Duration", Size: 4, Class: g.Composite,
		Put: []string{"plain.Floor($v)", "int64($v)-plain.Floor($v)*1e9"}, BadValue: "plain.Overflows(plain.Floor($v))",
		Get: "time.Duration(int32($0))*time.Second + time.Duration($1)", BadWords: carriesTooFar,
		Random: func(s g.Source) any { return s.Int64N(int64(time.Hour)) },
	}
	cents = g.Scalar{
		Go: "plain.Cents", Size: 4, Class: g.Composite,
		Put: []string{"$v/100", "$v%100"}, BadValue: "plain.Overflows(int64($v/100))", Get: "plain.Cents(int32($0))*100 + plain.Cents(int32($1))",
		Random: func(s g.Source) any { return s.Int64N(1e9) },
	}
	celsius = g.Scalar{
		Go: "plain.Celsius", Size: 2, Class: g.Composite, Put: []string{"int16($v*4)"}, Get: "plain.Celsius(int16($0))/4",
		Random: func(s g.Source) any { return float32(s.Between(-160, 400)) / 4 },
	}
)

const carriesTooFar = "$1 >= 1e9 && plain.Overflows(int64(int32($0)) + int64($1/1e9))"

func integer(goType string, size int) g.Scalar { return resized(goType, goType, size, "") }

// resized returns an integer that has another type on the wire. The compiler drops
// whichever range check cannot fail.
func resized(goType, wire string, size int, tag string) g.Scalar {
	t := g.Scalar{Go: goType, Tag: tag, Size: size, Put: []string{"$v"}, Get: fmt.Sprintf("%s(%s($0))", goType, wire)}
	if goType != wire {
		t.BadValue = fmt.Sprintf("%s(%s($v)) != $v", goType, wire)
		t.BadWords = fmt.Sprintf("%s(%s) != %[1]s($0)", wire, t.Get)
	}
	t.Random = func(s g.Source) any {
		if strings.HasPrefix(wire, "u") {
			return s.Uint64() >> (64 - 8*size)
		}
		return int64(s.Uint64()) >> (64 - 8*size)
	}
	return t
}

func float(bits int) g.Scalar {
	return g.Scalar{
		Go: fmt.Sprint("float", bits), Size: bits / 8,
		Put: []string{fmt.Sprintf("math.Float%dbits($v)", bits)}, Get: fmt.Sprintf("math.Float%dfrombits($0)", bits),
		Random: func(s g.Source) any { return 10 * s.NormFloat64() },
	}
}

// enum returns a described integer that takes the given values. In the condition
// on which it is invalid, $ is the number.
func enum(goType string, size int, invalid string, values ...int) g.Scalar {
	return g.Scalar{
		Go: goType, Size: size, Class: g.Enumerated, Put: []string{"$v"}, Get: goType + "($0)",
		BadValue: strings.ReplaceAll(invalid, "$", "$v"), BadWords: strings.ReplaceAll(invalid, "$", "$0"),
		Random: func(s g.Source) any { return values[s.IntN(len(values))] },
	}
}

func text(least, most int) func(g.Source) string {
	return func(s g.Source) string {
		letters := make([]byte, s.Between(least, most))
		for i := range letters {
			letters[i] = byte(s.Between('a', 'z'))
		}
		return string(letters)
	}
}

// wideText is like text, but one string in four has letters beyond ASCII.
func wideText(least, most int) func(g.Source) string {
	foreign := strings.NewReplacer("a", "ä", "e", "é", "k", "語", "z", "🤖")
	return func(s g.Source) string {
		if s.IntN(4) == 0 {
			return foreign.Replace(text(least, most)(s))
		}
		return text(least, most)(s)
	}
}

func instant(s g.Source) any { return time.Unix(1.7e9+s.Int64N(1e8), s.Int64N(1e9)).UTC() }

func address(s g.Source) any {
	return netip.AddrFrom4([4]byte{10, byte(s.Uint32()), byte(s.Uint32()), byte(s.Uint32())})
}

// members names its members A, B and so on.
func members(types ...g.Type) []g.Member {
	all := make([]g.Member, len(types))
	for i, t := range types {
		all[i] = g.Member{Name: string(rune('A' + i)), Type: t}
	}
	return all
}

func record(name string, types ...g.Type) *g.Struct {
	return &g.Struct{Name: name, Members: members(types...)}
}

// tagged returns a struct of three numbers, the last with the words of m.
func tagged(name string, extensibility g.Extensibility, m g.Member) *g.Struct {
	m.Name, m.Type = "Last", int32s
	return &g.Struct{Name: name, Extensibility: extensibility, Members: append(members(int32s, float64s), m)}
}
