package gen

import (
	"errors"
	"fmt"
	"go/token"
	"strconv"
	"strings"
	"unicode"

	"github.com/cdr/cdr/xtypes"
)

// namespace counts how often each name has been asked for.
type namespace map[string]int

// claim returns name, with a number after it if it is taken.
func (n namespace) claim(name string) string {
	free := name
	for n[free] > 0 {
		n[name]++
		free = name + "_" + strconv.Itoa(n[name])
	}
	n[free] = 1
	return free
}

var initialisms = map[string]bool{
	"API": true, "CPU": true, "DDS": true, "GID": true, "GPS": true, "GUID": true, "HTTP": true, "ID": true,
	"IP": true, "JSON": true, "RGB": true, "RGBA": true, "TCP": true, "UDP": true, "URI": true, "URL": true,
	"UUID": true, "XML": true,
}

// camel joins the words of a name as Go does: frame_id and FRAME_ID are FrameID.
func camel(name string) string {
	if strings.ToUpper(name) == name {
		name = strings.ToLower(name)
	}
	return capitalize(name)
}

// capitalize is camel for a type's name, whose capitals stay.
func capitalize(name string) string {
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == ':' }) {
		if upper := strings.ToUpper(word); initialisms[upper] && word == strings.ToLower(word) {
			word = upper
		}
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		out.WriteString(string(letters))
	}
	return out.String()
}

func exported(name string) string {
	if !token.IsExported(name) {
		return "X" + name
	}
	return name
}

// splitScope cuts a scoped name before its last part.
func splitScope(name string) (scope, last string) {
	i := strings.LastIndex(name, "::")
	if i < 0 {
		return "", name
	}
	return name[:i], name[i+2:]
}

// prefix returns what tells a scope's names from those of other scopes.
func (f *file) prefix(scope string) string {
	scope = strings.TrimSuffix(scope, "::msg")
	if f.byTopModule && !f.shared {
		_, scope, _ = strings.Cut(scope, "::")
	}
	return capitalize(scope)
}

// topModule returns the outermost scope of a name, or "" if it has none.
func topModule(name string) string {
	scope, _ := splitScope(name)
	top, _, _ := strings.Cut(scope, "::")
	return top
}

// assignNames names the types first, so that they keep the plainest names. Types
// that would share a name all get their scope before it.
func (f *file) assignNames() {
	uses := map[string]int{}
	for _, d := range f.types {
		_, last := splitScope(d.Type.Name)
		d.Name = capitalize(last)
		uses[d.Name]++
	}
	for _, d := range f.types {
		if scope, _ := splitScope(d.Type.Name); uses[d.Name] > 1 {
			d.Name = f.prefix(scope) + d.Name
		}
		d.Name = f.names.claim(exported(d.Name))
	}
	for _, d := range f.types {
		d.literals = map[int32]string{}
		for _, l := range d.Type.Literals {
			name := camel(l.Name)
			if !strings.HasPrefix(name, d.Name) || name == d.Name {
				name = d.Name + name
			}
			d.literals[l.Value] = f.names.claim(name)
		}
	}
}

// discriminatorField is the name of a union's first field.
const discriminatorField = "Discriminator"

// fieldNames returns the Go names of the members of d.
func (d *declared) fieldNames() []string {
	if d.selector != nil {
		return d.fields
	}
	taken := namespace{"CDRType": 1} // the method of a typedef of d
	d.selector = taken
	if d.Type.Kind == xtypes.Union {
		taken.claim(discriminatorField)
	} else if d.Type.Base != nil {
		taken.claim(d.file.declared[d.Type.Base].Name)
	}
	for _, m := range d.Type.Members {
		d.fields = append(d.fields, taken.claim(exported(camel(m.Name))))
	}
	return d.fields
}

// checkType refuses what Go source cannot say. Names that pass are safe to write
// into comments and tags as they are.
func checkType(t *xtypes.Type) error {
	if t.Kind == xtypes.Opaque {
		return errors.New("it writes its own bytes, so it cannot be generated")
	}
	if !isDeclared(t) {
		return nil
	}
	errs := []error{checkName(t.Name)}
	for _, m := range t.Members {
		errs = append(errs, checkName(m.Name))
	}
	for _, l := range t.Literals {
		errs = append(errs, checkName(l.Name))
	}
	for _, b := range t.Bitfields {
		if b.Name != "" {
			errs = append(errs, checkName(b.Name))
		}
	}
	return errors.Join(errs...)
}

func checkName(name string) error {
	for part := range strings.SplitSeq(name, "::") {
		if part == "" || !token.IsIdentifier("_"+part) {
			return fmt.Errorf("%q is not a name of letters, digits and underscores", name)
		}
	}
	return nil
}
