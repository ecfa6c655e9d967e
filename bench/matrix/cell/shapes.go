package cell

import (
	"strings"

	g "github.com/cdr/cdr/bench/matrix/plaingen"
)

// Traits are what limits a shape's formats and calls.
type Traits int

// The traits.
const (
	Fixed        Traits = 1 << iota // also timed under cdr.Packed
	PackedOnly                      // not CDR
	PrefersXCDR2                    // the default encoding, even where the top struct is final
	MemberOnly                      // cannot be an element
	NeedsInt32                      // the option
	DecodeOnly                      // the payloads are those of another version of the type
	Opaque                          // has no type model for package dynamic
	Keyed                           // has a key hash
	Slow                            // its long collection is shorter
)

// Shape is the type of a message.
type Shape struct {
	*g.Struct
	Traits
	// Placement is how a kind stands in the message, or "whole" for a shape of its own.
	Placement string
}

// Has reports whether any of the traits are set.
func (t Traits) Has(traits Traits) bool { return t&traits != 0 }

// shapes returns each kind in each placement, and the whole messages.
func shapes() []Shape {
	all := wholeShapes()
	for _, k := range kinds {
		all = append(all, k.placed()...)
	}
	return all
}

func (k kind) placed() (all []Shape) {
	add := func(placement string, traits Traits, members ...g.Member) *g.Struct {
		s := &g.Struct{Name: k.name + "." + placement, Members: members}
		all = append(all, Shape{s, traits, placement})
		return s
	}
	member := func(name string) g.Member { return g.Member{Name: name, Type: k.of, Presence: k.presence} }
	collect := func(placement string, elem g.Type, least, most int) {
		add(placement, k.traits&^Fixed, members(g.Sequence{Elem: elem, Least: least, Most: most})...)
	}
	add("one", k.traits, member("A"))
	row := add("row", k.traits, g.Member{Name: "Seq", Type: int32s}, member("A"), member("B"), member("C"), g.Member{Name: "Value", Type: float64s})
	if k.traits.Has(PackedOnly) {
		return all
	}
	collect("rows", row, 8, 40)
	if !k.traits.Has(MemberOnly) {
		collect("few", k.of, 1, 8)
		if k.traits.Has(Slow) {
			collect("many", k.of, 32, 96)
		} else {
			collect("many", k.of, 128, 384)
		}
	}
	return all
}

func wholeShapes() (all []Shape) {
	add := func(name string, traits Traits, types ...g.Type) *g.Struct {
		s := record(name+".whole", types...)
		all = append(all, Shape{s, traits, "whole"})
		return s
	}
	slice := func(elem g.Type, least, most int) g.Type { return g.Sequence{Elem: elem, Least: least, Most: most} }

	add("five-fields", 0, integer("uint64", 8), name, float64s, name, boolean)
	add("string-map", 0, g.Map{Key: name, Elem: name, Least: 4, Most: 24})
	add("number-map", 0, g.Map{Key: integer("uint32", 4), Elem: float64s, Least: 16, Most: 96})
	tree := add("tree", 0, int32s, float64s, nil)
	tree.Members[2].Type = slice(g.Recursion{To: tree}, 0, 4)
	add("pointers", 0, slice(g.Pointer{To: record("item", int32s, float64s, name)}, 8, 56))
	add("ints", 0, slice(intAsInt32, 64, 448))
	add("enums", 0, slice(fault, 64, 448))
	add("timed-rows", 0, slice(record("reading", stamp, float64s, int32s), 8, 56))
	add("wide-text", 0, g.WString{ROS: true, Random: wideText(20, 200)})
	add("string-table", 0, slice(slice(name, 2, 8), 4, 16))

	list := add("list", PrefersXCDR2, int32s, nil)
	list.Members[1] = g.Member{Name: "Next", Type: g.Pointer{To: g.Recursion{To: list}}, Presence: g.Nilable}
	add("numbers", Fixed, integer("int64", 8), float32s, float32s, float32s, float32s, point)
	add("bulk", 0, name, slice(float32s, 2000, 6000))
	add("short-key", Keyed, integer("uint64", 8), point).Members[0].Key = true
	add("text-key", Keyed, name, point).Members[0].Key = true
	return all
}

// isPlaced reports whether the shape has one of the placements.
func (s Shape) isPlaced(placements string) bool {
	return strings.Contains(" "+placements+" ", " "+s.Placement+" ")
}

// natural returns the format that the library chooses by itself.
func (s Shape) natural(extensibility g.Extensibility) g.Format {
	f := g.Format{Extensibility: extensibility, Encoding: g.XCDR1}
	if s.Has(PrefersXCDR2) || extensibility != g.Final {
		f.Encoding = g.XCDR2
	}
	return f
}

// formats returns every format that the shape can have.
func (s Shape) formats() (all []g.Format) {
	for _, big := range []bool{false, true} {
		if s.Has(Fixed) {
			all = append(all, g.Format{Extensibility: g.Final, Encoding: g.Packed, BigEndian: big})
		}
		if s.Has(PackedOnly) {
			continue
		}
		for _, extensibility := range []g.Extensibility{g.Final, g.Appendable, g.Mutable} {
			for _, encoding := range []g.Encoding{g.XCDR1, g.XCDR2} {
				all = append(all, g.Format{Extensibility: extensibility, Encoding: encoding, BigEndian: big})
			}
		}
	}
	return all
}
