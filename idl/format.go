package idl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// Format returns IDL text that declares t and the types that it needs. Every type
// states its extensibility, so the text means the same to every vendor's compiler.
//
// [Parse] reads the text back as the same type, except where IDL needs a name that
// t lacks: an array inside a sequence or map gets a typedef, and an unnamed struct
// is named after the member that holds it. A type that IDL cannot express is an
// error.
func Format(t *xtypes.Type) (string, error) { return FormatAll([]*xtypes.Type{t}) }

// FormatAll is [Format] for several types, declaring shared ones once.
func FormatAll(types []*xtypes.Type) (string, error) {
	if err := xtypes.ValidateAll(types); err != nil {
		return "", err
	}
	ordered := dependencyOrder(xtypes.WithNames(types))
	advice, err := checkExpressible(ordered)
	if err != nil {
		return "", err
	}
	f := formatter{printer: printer{}, started: map[*xtypes.Type]bool{}, texts: map[string]string{}}
	f.out.WriteString(advice)
	for _, t := range ordered {
		f.define(t)
	}
	f.enter(nil)
	if f.err != nil {
		return "", f.err
	}
	return f.out.String(), nil
}

// FormatFile is [Format] for t alone, as ROS 2 writes its files: it includes "a/b/C.idl" for
// each type a::b::C that a member uses, and declares the constants first.
func FormatFile(t *xtypes.Type, constants ...xtypes.Constant) (string, error) {
	if err := t.Validate(); err != nil {
		return "", err
	}
	f := formatter{printer: printer{}}
	f.include(t)
	for _, c := range constants {
		_, name := splitName(c.Name)
		f.write(c.Name, fmt.Sprintf("const %s = %s;\n", declarator(c.Type, escape(name)), f.literal(c.Type, c.Value)))
	}
	f.write(t.Name, f.declaration(t))
	f.enter(nil)
	return f.out.String(), nil
}

func (f *formatter) include(t *xtypes.Type) {
	for part := range t.Children() {
		if part.Name == "" {
			f.include(part)
		} else {
			fmt.Fprintf(&f.out, "#include %q\n", strings.ReplaceAll(part.Name, "::", "/")+".idl")
		}
	}
}

const indent = "  "

// formatter puts declarations in an order that compilers accept, inside their modules.
type formatter struct {
	printer
	out     strings.Builder
	modules []string // open ones
	spaced  bool     // the next declaration follows another
	started map[*xtypes.Type]bool
	texts   map[string]string // by name; empty after a forward declaration
	err     error
}

func (f *formatter) define(t *xtypes.Type) {
	if f.started[t] {
		return
	}
	f.started[t] = true
	for _, part := range []*xtypes.Type{t.Base, t.Discriminator} {
		if part != nil {
			f.complete(part)
		}
	}
	for _, m := range t.Members {
		if !m.Optional && !m.External {
			f.complete(m.Type)
		}
	}
	for c := range t.Children() {
		f.declare(c)
	}
	// Distinct Type values may describe one declaration.
	switch text, earlier := f.declaration(t), f.texts[t.Name]; earlier {
	case "":
		f.texts[t.Name] = text
		f.write(t.Name, text)
	case text:
	default:
		f.err = &xtypes.TypeError{Type: t, Err: errors.New("another type has the same name; give one of them a different name or module")}
	}
}

// complete defines what a value of t holds in place.
func (f *formatter) complete(t *xtypes.Type) {
	if t.Kind == xtypes.Alias || t.Kind == xtypes.Array {
		f.complete(t.Elem)
	}
	if t.Name != "" {
		f.define(t)
	}
}

// declare makes the names in t's spelling known.
func (f *formatter) declare(t *xtypes.Type) {
	_, known := f.texts[t.Name]
	switch {
	case t.Name == "":
		for c := range t.Children() {
			f.declare(c)
		}
	case known:
	case t.Kind == xtypes.Struct || t.Kind == xtypes.Union:
		f.texts[t.Name] = ""
		f.write(t.Name, fmt.Sprintf("%v %s;\n", t.Kind, localName(t)))
	default:
		f.define(t)
	}
}

func (f *formatter) write(name, text string) {
	path := strings.Split(name, "::")
	f.enter(path[:len(path)-1])
	f.separate()
	for line := range strings.Lines(text) {
		f.line(line)
	}
	f.spaced = true
}

// enter closes and opens modules until the given ones are open.
func (f *formatter) enter(modules []string) {
	for len(f.modules) > len(modules) || !slices.Equal(f.modules, modules[:len(f.modules)]) {
		f.modules = f.modules[:len(f.modules)-1]
		f.line("};\n")
	}
	for _, name := range modules[len(f.modules):] {
		f.separate()
		f.line("module " + escape(name) + " {\n")
		f.modules = append(f.modules, name)
	}
}

func (f *formatter) separate() {
	if f.spaced {
		f.out.WriteByte('\n')
	}
	f.spaced = false
}

func (f *formatter) line(text string) {
	f.out.WriteString(strings.Repeat(indent, len(f.modules)))
	f.out.WriteString(text)
}
