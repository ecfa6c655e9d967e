package plaingen

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Scalar is a value of one or more words of one size. In its expressions $v is the
// Go value, and $0 and $1 are the words as unsigned integers.
type Scalar struct {
	Go   string
	Tag  string
	Size int      // of a word
	Put  []string // each word
	Get  string
	// The conditions on which encoding and decoding fail, if any.
	BadValue, BadWords string
	Class              Class
	Random             func(Source) any // convertible to the Go type
}

// Class is how XCDR2 frames a Scalar.
type Class int

// The classes.
const (
	Primitive  Class = iota
	Wide             // a primitive of two words, low one first in little endian
	Enumerated       // a collection of it has a DHEADER
	Composite        // a member of it also has a length
)

func isPrimitive(t Type) bool {
	s, ok := t.(Scalar)
	return ok && (s.Class == Primitive || s.Class == Wide)
}

// scalarSize returns the size that an EMHEADER can imply, or 0.
func scalarSize(t Type) int {
	switch t := t.(type) {
	case Scalar:
		if t.Class == Primitive || t.Class == Enumerated {
			return t.Size
		}
	case Pointer:
		return scalarSize(t.To)
	}
	return 0
}

// Fill implements [Type].
func (t Scalar) Fill(s Source, v reflect.Value) {
	v.Set(reflect.ValueOf(t.Random(s)).Convert(v.Type()))
}

func (t Scalar) goType(*emitter) string { return t.Go }

func (t Scalar) tags() []string { return strings.Fields(t.Tag) }

func (t Scalar) write(e *emitter, v string) {
	value := strings.NewReplacer("$v", v)
	if t.BadValue != "" {
		e.refuse("ErrInvalid", "%s", value.Replace(t.BadValue))
	}
	for _, word := range t.inWireOrder(e, t.Put) {
		e.put(t.Size, value.Replace(word))
	}
}

func (t Scalar) inWireOrder(e *emitter, words []string) []string {
	words = slices.Clone(words)
	if t.Class == Wide && e.BigEndian {
		slices.Reverse(words)
	}
	return words
}

func (t Scalar) read(e *emitter, v string) {
	t.assign(e, v, func(int) string { return e.get(t.Size) })
}

// assign sets v from the words that word reads.
func (t Scalar) assign(e *emitter, v string, word func(i int) string) {
	var pairs []string
	for i, name := range t.inWireOrder(e, []string{"$0", "$1"}[:len(t.Put)]) {
		pairs = append(pairs, name, word(i))
	}
	words := strings.NewReplacer(pairs...)
	if t.BadWords != "" {
		e.refuse("ErrInvalid", "%s", words.Replace(t.BadWords))
	}
	e.line("%s = %s", v, words.Replace(t.Get))
}

// Blank is a field _ [N]byte.
type Blank int

// Fill implements [Type].
func (Blank) Fill(Source, reflect.Value) {}

func (t Blank) goType(*emitter) string { return fmt.Sprintf("[%d]byte", t) }

func (Blank) tags() []string { return nil }

func (t Blank) write(e *emitter, _ string) { e.zeros(int(t)) }

func (t Blank) read(e *emitter, _ string) { e.advance(int(t)) }
