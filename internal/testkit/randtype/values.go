package randtype

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cdr/cdr/xtypes"
)

// Value returns a random value of any valid type, in the JSON form of package
// dynamic. Maps are in key order.
func (g *Generator) Value(t *xtypes.Type) []byte {
	w := valueWriter{Generator: g, room: 150}
	w.value(t)
	return w.Bytes()
}

type valueWriter struct {
	*Generator
	bytes.Buffer
	// room counts down the parts of the value. Once it is spent, whatever may be
	// empty or absent is, which ends recursion.
	room int
}

func (w *valueWriter) value(t *xtypes.Type) {
	w.room--
	switch t = t.Resolve(); t.Kind {
	case xtypes.Struct:
		members := t.AllMembers()
		w.list("{}", len(members), func(i int) { w.member(members[i]) })
	case xtypes.Union:
		w.union(t)
	case xtypes.Array:
		w.array(t.Elem, t.Dims)
	case xtypes.Sequence:
		w.list("[]", w.count(t), func(int) { w.value(t.Elem) })
	case xtypes.Map:
		keys := w.keys(t)
		w.list("[]", len(keys), func(i int) {
			w.WriteByte('[')
			w.scalar(t.Key, keys[i])
			w.WriteByte(',')
			w.value(t.Elem)
			w.WriteByte(']')
		})
	default:
		w.scalar(t, w.constant(t))
	}
}

func (w *valueWriter) list(brackets string, n int, item func(int)) {
	w.WriteByte(brackets[0])
	for i := range n {
		if i > 0 {
			w.WriteByte(',')
		}
		item(i)
	}
	w.WriteByte(brackets[1])
}

func (w *valueWriter) member(m xtypes.Member) {
	w.quote(m.Name)
	w.WriteByte(':')
	if m.Optional && (w.room <= 0 || w.oneIn(3)) {
		w.WriteString("null")
	} else {
		w.value(m.Type)
	}
}

func (w *valueWriter) union(t *xtypes.Type) {
	d := w.constant(t.Discriminator)
	if len(t.Members) > 0 && !w.oneIn(6) {
		if labels := pick(w.Generator, t.Members...).Labels; len(labels) > 0 {
			d.Int = pick(w.Generator, labels...)
		}
	}
	w.WriteString(`{"_d":`)
	w.scalar(t.Discriminator, d)
	if i := t.Case(d.Int); i >= 0 {
		w.WriteByte(',')
		w.member(t.Members[i])
	}
	w.WriteByte('}')
}

func (w *valueWriter) array(elem *xtypes.Type, dims []uint32) {
	if len(dims) == 0 {
		w.value(elem)
		return
	}
	w.list("[]", int(dims[0]), func(int) { w.array(elem, dims[1:]) })
}

func (w *valueWriter) count(t *xtypes.Type) int {
	if w.room <= 0 {
		return 0
	}
	return w.length(t)
}

func (w *valueWriter) keys(t *xtypes.Type) []xtypes.Value {
	keys := make([]xtypes.Value, w.count(t))
	for i := range keys {
		keys[i] = w.constant(t.Key)
	}
	compare := func(a, b xtypes.Value) int {
		if t.Key.Resolve().Kind.IsSigned() {
			return cmp.Compare(a.Int, b.Int)
		}
		return cmp.Or(cmp.Compare(uint64(a.Int), uint64(b.Int)), cmp.Compare(a.Text, b.Text))
	}
	slices.SortFunc(keys, compare)
	return slices.CompactFunc(keys, func(a, b xtypes.Value) bool { return compare(a, b) == 0 })
}

func (w *valueWriter) scalar(t *xtypes.Type, v xtypes.Value) {
	switch t = t.Resolve(); {
	case t.Kind == xtypes.String || t.Kind == xtypes.WString:
		w.quote(v.Text)
	case t.Kind == xtypes.Char || t.Kind == xtypes.WChar:
		w.quote(string(rune(v.Int)))
	case t.Kind == xtypes.Enum:
		w.quote(t.FormatValue(v))
	case math.IsNaN(v.Float):
		w.quote("NaN")
	case math.IsInf(v.Float, 1):
		w.quote("Infinity")
	case math.IsInf(v.Float, -1):
		w.quote("-Infinity")
	case v.Float == 0 && math.Signbit(v.Float):
		w.WriteString("-0.0")
	default:
		w.WriteString(t.FormatValue(v))
	}
}

func (w *valueWriter) quote(text string) {
	quoted, _ := json.Marshal(text) // a string always marshals
	w.Write(quoted)
}

// length favours the empty and the short, and at times reaches a bulk copy's size.
func (g *Generator) length(t *xtypes.Type) int {
	n := g.between(0, 3)
	if (t.Elem == nil || t.Elem.Kind.IsPrimitive()) && g.oneIn(4) {
		n = g.between(4, 40)
	}
	if t.Bound > 0 {
		n = int(min(uint32(n), t.Bound))
	}
	return n
}

// constant returns a value of a type that has constants.
func (g *Generator) constant(t *xtypes.Type) (v xtypes.Value) {
	switch t = t.Resolve(); t.Kind {
	case xtypes.Float32, xtypes.Float64, xtypes.Float128:
		v.Float = g.float(t.Kind)
	case xtypes.String, xtypes.WString:
		v.Text = g.text(t)
	case xtypes.WChar:
		v.Int = int64(pick(g, 'a', 'é', '€', 0xffff))
	case xtypes.Enum:
		v.Int = int64(pick(g, t.Literals...).Value)
	case xtypes.Bitmask:
		for _, flag := range t.Literals {
			v.Int |= g.rand.Int64N(2) << flag.Value
		}
	case xtypes.Bitset:
		v.Int = int64(g.rand.Uint64() & namedBits(t))
	case xtypes.Array, xtypes.Sequence:
		n := t.Len()
		if t.Kind == xtypes.Sequence {
			n = int64(g.length(t))
		}
		for range n {
			v.Elems = append(v.Elems, g.constant(t.Elem))
		}
	default:
		least, greatest := t.Range()
		inRange := least + int64(g.rand.Uint64()&(greatest-uint64(least)))
		v.Int = pick(g, least, int64(greatest), 0, 1, inRange, inRange, inRange, inRange)
	}
	return v
}

func namedBits(t *xtypes.Type) (mask uint64) {
	position := 0
	if t.Base != nil {
		mask, position = namedBits(t.Base.Resolve()), t.Base.Resolve().Bits()
	}
	for _, f := range t.Bitfields {
		if f.Name != "" {
			mask |= (1<<f.Bits - 1) << position
		}
		position += f.Bits
	}
	return mask
}

func (g *Generator) float(kind xtypes.Kind) float64 {
	switch {
	case g.oneIn(8):
		return pick(g, 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN())
	case kind == xtypes.Float128 || g.oneIn(2):
		// These have the same digits at every width.
		return float64(g.between(-9999, 9999)) / 16
	case kind == xtypes.Float32:
		return float64(math.Float32frombits(g.rand.Uint32()))
	}
	return math.Float64frombits(g.rand.Uint64())
}

var alphabet = []rune("abcxyzABC019 _\"\\'/\n\x01é€\u2028😀")

func (g *Generator) text(t *xtypes.Type) string {
	var text []rune
	for room := g.length(t); room > 0; {
		r := pick(g, alphabet...)
		size := utf8.RuneLen(r)
		if t.Kind == xtypes.WString {
			size = utf16.RuneLen(r)
		}
		if size <= room {
			text, room = append(text, r), room-size
		}
	}
	return string(text)
}

// SameJSON reports whether two texts hold the same JSON with members in the same
// order, however they space it and spell its numbers and strings. It tells -0 from 0.
func SameJSON(a, b []byte) bool {
	return json.Valid(a) && json.Valid(b) && slices.Equal(jsonTokens(a), jsonTokens(b))
}

func jsonTokens(text []byte) []json.Token {
	var tokens []json.Token
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	for t, err := d.Token(); err == nil; t, err = d.Token() {
		if n, isNumber := t.(json.Number); isNumber {
			exact, _ := new(big.Rat).SetString(n.String())
			t = json.Number(strconv.FormatBool(n[0] == '-') + exact.String())
		}
		tokens = append(tokens, t)
	}
	return tokens
}
