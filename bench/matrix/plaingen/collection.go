package plaingen

import (
	"fmt"
	"reflect"
)

// prefixed aims the tag words of t one level down.
func prefixed(prefix string, t Type) (words []string) {
	for _, word := range t.tags() {
		words = append(words, prefix+word)
	}
	return words
}

func isByte(t Type) bool {
	s, ok := t.(Scalar)
	return ok && s.Go == "uint8" && s.Size == 1
}

// each loops over a slice.
func (e *emitter) each(slice string, body func(element string)) {
	i := e.name()
	e.loop(i+" := range "+slice, func() { body("(*" + e.declare("&%s[%s]", slice, i) + ")") })
}

// writeElements writes the elements of a slice.
func (e *emitter) writeElements(elem Type, slice string) {
	if isByte(elem) {
		e.raw(slice)
		return
	}
	first := func() { elem.write(e, slice+"[0]") }
	if e.measuring() && e.multiply(slice, first) {
		return
	}
	all := func() { e.each(slice, func(v string) { elem.write(e, v) }) }
	if s, ok := elem.(Scalar); ok {
		e.either("len("+slice+") > 0", func() {
			e.align(s.Size)
			all()
		}, nil)
		return
	}
	all()
}

// multiply measures a collection without a loop, if each element after the first
// takes the same bytes.
func (e *emitter) multiply(collection string, element func()) (done bool) {
	before := *e
	e.either("len("+collection+") > 0", func() {
		element()
		var stride int
		stride, done = e.stride(element)
		e.skip("(len("+collection+")-1)", stride)
	}, nil)
	if !done {
		*e = before
	}
	return done
}

// readElements fills a slice. Scalars take one check for all.
func (e *emitter) readElements(elem Type, slice string) {
	s, ok := elem.(Scalar)
	if !ok {
		e.each(slice, func(v string) { elem.read(e, v) })
		return
	}
	e.either("len("+slice+") > 0", func() {
		e.align(s.Size)
		size := s.Size * len(s.Put)
		data := e.take("len("+slice+")", size)
		if isByte(s) {
			e.line("copy(%s, %s)", slice, data)
			return
		}
		e.block("for i := range "+slice, func() {
			s.assign(e, slice+"[i]", func(word int) string {
				return e.declare("%s", e.load(s.Size, data, fmt.Sprintf("i*%d+%d", size, word*s.Size)))
			})
		})
	}, nil)
}

// count reads the length of a collection, which the input must have room for.
func (e *emitter) count(bound int) string {
	count := e.get(4)
	e.bound(count, bound)
	e.refuse("ErrShort", "uint64(%s) > uint64(len(b)-%s)", count, e.position())
	return count
}

// Sequence is a slice, filled with Least to Most elements.
type Sequence struct {
	Elem        Type
	Bound       int
	Least, Most int
}

// Fill implements [Type].
func (t Sequence) Fill(s Source, v reflect.Value) {
	const deepest = 4
	if s.depth >= deepest {
		return
	}
	n := s.Between(t.Least, t.Most)
	v.Grow(n)
	v.SetLen(n)
	Array{t.Elem, n}.Fill(s, v)
}

func (t Sequence) goType(e *emitter) string { return "[]" + t.Elem.goType(e) }

func (t Sequence) tags() []string {
	return append(word("bound", t.Bound), prefixed("elem.", t.Elem)...)
}

func (t Sequence) write(e *emitter, v string) {
	e.delimited(!isPrimitive(t.Elem), func() {
		slice := e.declare("%s", v)
		e.bound("len("+slice+")", t.Bound)
		e.put(4, "len("+slice+")")
		e.writeElements(t.Elem, slice)
	})
}

func (t Sequence) read(e *emitter, v string) {
	e.delimited(!isPrimitive(t.Elem), func() {
		count := e.count(t.Bound)
		e.line("if int(%s) <= cap(%s) { %[2]s = %[2]s[:%[1]s] } else { %[2]s = make(%[3]s, %[1]s) }", count, v, t.goType(e))
		e.readElements(t.Elem, e.declare("%s", v))
	})
}

// Array is an array. One of arrays has several dimensions.
type Array struct {
	Elem Type
	Len  int
}

// Fill implements [Type].
func (t Array) Fill(s Source, v reflect.Value) {
	for i := range t.Len {
		t.Elem.Fill(s, v.Index(i))
	}
}

func (t Array) goType(e *emitter) string { return fmt.Sprintf("[%d]%s", t.Len, t.Elem.goType(e)) }

func (t Array) tags() []string { return prefixed("elem.", t.innermost()) }

func (t Array) innermost() Type {
	if inner, ok := t.Elem.(Array); ok {
		return inner.innermost()
	}
	return t.Elem
}

// unroll calls body for each element, for the arrays here are short. Bytes go together.
func (t Array) unroll(v string, body func(t Type, v string)) {
	for i := range t.Len {
		element := fmt.Sprintf("%s[%d]", v, i)
		if inner, ok := t.Elem.(Array); ok {
			inner.unroll(element, body)
		} else {
			body(t.Elem, element)
		}
	}
}

func (t Array) write(e *emitter, v string) {
	if isByte(t.Elem) {
		if e.pass == appending {
			e.line("b = append(b, %s[:]...)", v)
		}
		e.advance(t.Len)
		return
	}
	e.delimited(!isPrimitive(t.innermost()), func() { t.unroll(v, func(t Type, v string) { t.write(e, v) }) })
}

func (t Array) read(e *emitter, v string) {
	if isByte(t.Elem) {
		offset := e.advance(t.Len)
		e.line("%s = %s(%s[%d:])", v, t.goType(e), e.window, offset)
		return
	}
	e.delimited(!isPrimitive(t.innermost()), func() { t.unroll(v, func(t Type, v string) { t.read(e, v) }) })
}

// Map is a map, filled with Least to Most draws of a key.
type Map struct {
	Key, Elem   Type
	Least, Most int
}

// Fill implements [Type].
func (t Map) Fill(s Source, v reflect.Value) {
	v.Set(reflect.MakeMap(v.Type()))
	for range s.Between(t.Least, t.Most) {
		key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		t.Key.Fill(s, key)
		t.Elem.Fill(s, elem)
		v.SetMapIndex(key, elem)
	}
}

func (t Map) goType(e *emitter) string { return "map[" + t.Key.goType(e) + "]" + t.Elem.goType(e) }

func (t Map) tags() []string { return append(prefixed("key.", t.Key), prefixed("elem.", t.Elem)...) }

func (t Map) isDelimited() bool { return !isPrimitive(t.Key) || !isPrimitive(t.Elem) }

func (t Map) write(e *emitter, v string) {
	key, elem := e.name(), e.name()
	pair := func() {
		t.Key.write(e, key)
		t.Elem.write(e, elem)
	}
	e.delimited(t.isDelimited(), func() {
		e.put(4, "len("+v+")")
		switch {
		case e.measuring() && scalarSize(t.Key) > 0 && scalarSize(t.Elem) > 0 && e.multiply(v, pair):
		case e.pass == reserving: // padding depends on the order, which is not worth a sort
			outer := e.loose
			e.loose = true
			e.loop(fmt.Sprintf("%s, %s := range %s", key, elem, v), func() {
				e.line("_, _ = %s, %s", key, elem)
				pair()
			})
			e.loose, e.at = outer, unknown
		default:
			keys := e.declare("slices.Grow(make([]%s, 0, 32), len(%s))", t.Key.goType(e), v)
			e.line("for key := range %s { %s = append(%[2]s, key) }\nslices.Sort(%[2]s)", v, keys)
			e.loop(fmt.Sprintf("_, %s := range %s", key, keys), func() {
				e.line("%s := %s[%s]; _ = %[1]s", elem, v, key)
				pair()
			})
		}
	})
}

func (t Map) read(e *emitter, v string) {
	e.delimited(t.isDelimited(), func() {
		count, key, elem := e.count(0), e.name(), e.name()
		e.line("if %s == nil { %[1]s = make(%s, %s) } else { clear(%[1]s) }", v, t.goType(e), count)
		e.loop("range "+count, func() {
			e.line("var %s %s\nvar %s %s", key, t.Key.goType(e), elem, t.Elem.goType(e))
			t.Key.read(e, key)
			t.Elem.read(e, elem)
			e.line("%s[%s] = %s", v, key, elem)
		})
		e.refuse("ErrInvalid", "len(%s) != int(%s)", v, count)
	})
}
