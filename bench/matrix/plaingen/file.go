// Package plaingen writes the peer of the matrix: for each type, the plain Go that a
// code generator would, with the checks that make it safe. It shares no code with
// the library.
package plaingen

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
)

// Type describes a Go type and its bytes. In its methods, v is a Go expression.
type Type interface {
	// Fill sets a zero value of the Go type to a random one.
	Fill(s Source, v reflect.Value)

	goType(e *emitter) string
	tags() []string
	write(e *emitter, v string) // also measures
	read(e *emitter, v string)
}

// Source draws values.
type Source struct {
	*rand.Rand
	depth int // of recursion
}

// Between returns a number from least to most.
func (s Source) Between(least, most int) int { return least + s.IntN(most-least+1) }

// Encoding is a family of layouts, by its name in a cell.
type Encoding string

// The encodings.
const (
	XCDR1  Encoding = "x1"
	XCDR2  Encoding = "x2"
	Packed Encoding = "packed"
)

// Extensibility is a struct's, by its tag word.
type Extensibility string

// The extensibilities.
const (
	Final      Extensibility = "final"
	Appendable Extensibility = "appendable"
	Mutable    Extensibility = "mutable"
)

// Format is what decides a Type's bytes.
type Format struct {
	Extensibility Extensibility // of each struct that has none of its own
	Encoding      Encoding
	BigEndian     bool
}

// String returns a name such as mutable.x2.le.
func (f Format) String() string {
	order := "le"
	if f.BigEndian {
		order = "be"
	}
	return fmt.Sprintf("%s.%s.%s", f.Extensibility, f.Encoding, order)
}

func (f Format) maxAlignment() int {
	return map[Encoding]int{XCDR1: 8, XCDR2: 4, Packed: 1}[f.Encoding]
}

// representation returns the second byte of the encapsulation header.
func (f Format) representation(top Extensibility) int {
	id := map[Extensibility]int{Final: 6, Appendable: 8, Mutable: 10}[top]
	if f.Encoding == XCDR1 {
		id = map[Extensibility]int{Mutable: 2}[top]
	}
	if !f.BigEndian {
		id++
	}
	return id
}

// File collects declarations, each once. They may use the packages binary, math,
// md5, slices, strings, utf16, utf8, cdr and plain, and those that the Types name.
type File struct {
	strings.Builder
	names map[string]string
}

// Declare returns the name of the declaration with the given key. The first time,
// it adds what source returns for that name.
func (f *File) Declare(key string, source func(name string) string) string {
	if name, ok := f.names[key]; ok {
		return name
	}
	if f.names == nil {
		f.names = map[string]string{}
	}
	name := "D" + strings.NewReplacer(" ", "_", ".", "_", "-", "_", "/", "_").Replace(key)
	f.names[key] = name
	text := source(name)
	f.WriteString(text + "\n\n")
	return name
}

// Codec names the declarations for one struct in one format, and adds them to a
// File as they are asked for.
type Codec struct {
	File   *File
	Struct *Struct
	Format Format
}

func (c Codec) emitter(p pass) *emitter {
	return &emitter{file: c.File, Format: c.Format, pass: p, at: aligned, origin: "origin"}
}

// function declares a function. Its template has the verbs for name, type and body.
func (c Codec) function(job string, p pass, template string, body func(*emitter)) string {
	return c.File.Declare(fmt.Sprint(job, " ", c.Struct.Name, " ", c.Format), func(name string) string {
		e := c.emitter(p)
		body(e)
		e.position()
		return fmt.Sprintf(template, name, c.Type(), strings.Join(e.lines, "\n"))
	})
}

// Type names the tagged Go type, T.
func (c Codec) Type() string { return c.Struct.goType(c.emitter(appending)) }

// encapsulate handles the header, from whose end alignment counts.
func (c Codec) encapsulate(e *emitter) {
	id := c.Format.representation(c.Struct.extensibility(e))
	switch {
	case c.Format.Encoding == Packed:
	case e.pass == appending:
		e.line("b = append(b, 0, %d, 0, 0)", id)
	case e.pass == reading:
		e.refuse("ErrShort", "len(b) < 4")
		e.refuse("ErrInvalid", "b[0] != 0 || b[1] != %d", id)
		e.line("p = 4")
	default:
		e.line("n = 4")
	}
	e.origin = e.declare("%s", e.position())
	e.line("const depth = 0")
}

func (c Codec) write(e *emitter) {
	c.encapsulate(e)
	c.Struct.write(e, "v")
}

const sizeTemplate = "func %s(v *%s) (n int) {\n%s\nreturn n\n}"

// Size names a func(*T) int, which returns -1 for a value that Append refuses.
func (c Codec) Size() string { return c.function("size", sizing, sizeTemplate, c.write) }

// Append names a func([]byte, *T) ([]byte, error).
func (c Codec) Append() string {
	return c.function("append", appending, "func %s(b []byte, v *%s) ([]byte, error) {\n%s\nreturn b, nil\n}", c.write)
}

// Marshal names a func(*T) ([]byte, error).
func (c Codec) Marshal() string {
	return c.function("marshal", appending, "func %s(v *%s) ([]byte, error) {\n%s\n}", func(e *emitter) {
		e.line("return %s(make([]byte, 0, %s(v)), v)", c.Append(), c.function("reserve", reserving, sizeTemplate, c.write))
	})
}

// Read names a func([]byte, *T) (int, error), which returns the payload's length.
func (c Codec) Read() string {
	return c.function("read", reading, "func %s(b []byte, v *%s) (p int, _ error) {\n%s\nreturn p, nil\n}", func(e *emitter) {
		c.encapsulate(e)
		c.Struct.read(e, "v")
	})
}

// Unmarshal names a func([]byte, *T) error, which reuses what the value holds.
func (c Codec) Unmarshal() string {
	return c.function("unmarshal", reading, "func %s(b []byte, v *%s) error {\n%s\n}", func(e *emitter) {
		e.line("p, err := %s(b, v)\nif err == nil && len(b)-p > 3 { return plain.ErrInvalid }\nreturn err", c.Read())
	})
}

// KeyHash names a func(*T) ([16]byte, error), for keys that are numbers or strings.
func (c Codec) KeyHash() string {
	fits := true
	key := c.function("key", appending, "func %s(b []byte, v *%s) ([]byte, error) {\n%s\nreturn b, nil\n}", func(e *emitter) {
		e.Format, e.origin = Format{Final, XCDR2, true}, "0"
		for _, m := range c.Struct.Members {
			if m.Key {
				m.Type.write(e, "v."+m.Name)
				fits = fits && scalarSize(m.Type) > 0 && e.run <= 16
			}
		}
	})
	return c.function("hash", appending, "func %s(v *%s) (hash [16]byte, err error) {\n%s\n}", func(e *emitter) {
		if fits {
			e.line("_, err = %s(hash[:0], v)\nreturn hash, err", key)
		} else {
			e.line("key, err := %s(make([]byte, 0, 128), v)\nreturn md5.Sum(key), err", key)
		}
	})
}
