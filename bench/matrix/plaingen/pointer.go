package plaingen

import (
	"fmt"
	"reflect"
)

// Pointer is a pointer that is never nil.
type Pointer struct{ To Type }

// Fill implements [Type].
func (t Pointer) Fill(s Source, v reflect.Value) {
	v.Set(reflect.New(v.Type().Elem()))
	t.To.Fill(s, v.Elem())
}

func (t Pointer) goType(e *emitter) string { return "*" + t.To.goType(e) }

func (t Pointer) tags() []string { return t.To.tags() }

func (t Pointer) write(e *emitter, v string) {
	if _, scalar := t.To.(Scalar); e.pass == reserving && !scalar {
		e.either(v+" != nil", func() { t.To.write(e, "(*"+v+")") }, nil)
		return
	}
	e.refuse("ErrInvalid", "%s == nil", v)
	t.To.write(e, "(*"+v+")")
}

func (t Pointer) read(e *emitter, v string) {
	e.line("if %s == nil { %[1]s = new(%s) }", v, t.To.goType(e))
	t.To.read(e, "(*"+v+")")
}

// Recursion stands for a struct within itself, and is a call where all else is
// written in place.
type Recursion struct{ To *Struct }

// Fill implements [Type].
func (t Recursion) Fill(s Source, v reflect.Value) {
	s.depth++
	t.To.Fill(s, v)
}

func (t Recursion) goType(e *emitter) string { return t.To.goType(e) }

func (Recursion) tags() []string { return nil }

func (t Recursion) function(outer *emitter, template string, body func(*emitter, string)) string {
	return Codec{outer.file, t.To, outer.Format}.function(fmt.Sprint("nested", outer.pass), outer.pass, template, func(e *emitter) {
		e.at = unknown
		e.refuse("ErrBound", "depth > plain.MaxDepth")
		body(e, "v")
	})
}

func (t Recursion) write(e *emitter, v string) {
	e.position()
	e.at = unknown
	if e.measuring() {
		name := t.function(e, "func %s(n, origin, depth int, v *%s) int {\n%s\nreturn n\n}", t.To.write)
		e.line("n = %s(n, %s, depth+1, &%s)", name, e.origin, v)
		e.refuse("ErrInvalid", "n < 0")
		return
	}
	name := t.function(e, "func %s(b []byte, origin, depth int, v *%s) ([]byte, error) {\n%s\nreturn b, nil\n}", t.To.write)
	e.line("if out, err := %s(b, %s, depth+1, &%s); err != nil { return nil, err } else { b = out }", name, e.origin, v)
}

func (t Recursion) read(e *emitter, v string) {
	e.position()
	e.at = unknown
	name := t.function(e, "func %s(b []byte, p, origin, depth int, v *%s) (int, error) {\n%s\nreturn p, nil\n}", t.To.read)
	e.line("if end, err := %s(b, p, %s, depth+1, &%s); err != nil { return 0, err } else { p = end }", name, e.origin, v)
}
