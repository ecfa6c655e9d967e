package rosmsg

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/xtypes"
)

// idlPath returns the path by which ROS 2's IDL includes the definition of name.
func idlPath(name typeName) string { return name.owner().String() + ".idl" }

// loadIDLSection defines name from the IDL sections of a recorded text. They are all read
// at once, since each may include every other.
func (r *resolver) loadIDLSection(name typeName) error {
	if len(r.unreadIDL) > 0 {
		schema, err := idl.Parse(name.String(), r.unreadIDL, idl.Sources(r.idlSections), idl.Fallback(r.include), r.idlLimit())
		if err != nil {
			return err
		}
		r.unreadIDL = nil
		return r.addIDL(name, idlPath(name), schema)
	}
	return r.deriveIDL(name, idlPath(name))
}

// loadIDLFile defines name from a package that has it in IDL alone.
func (r *resolver) loadIDLFile(name typeName, path string) error {
	schema, err := r.parseIDLFile(path)
	if err != nil {
		return err
	}
	return r.addIDL(name, path, schema)
}

func (r *resolver) parseIDLFile(path string) (*xtypes.Schema, error) {
	opts := append([]idl.Option{r.idlLimit(), idl.Fallback(r.include)}, r.idlOptions...)
	for _, dir := range r.searchPath() {
		opts = append(opts, idl.IncludeDirs(dir, filepath.Join(dir, "share")))
	}
	return idl.ParseFile(path, append(opts, idl.DefaultExtensibility(xtypes.Final))...)
}

// addIDL defines the ROS 2 messages of schema, which must lead to name.
func (r *resolver) addIDL(name typeName, path string, schema *xtypes.Schema) error {
	useROSForms(schema)
	at, messages := cursor{file: path, number: 1}, map[string]*message{}
	for _, t := range schema.Types {
		if t.Kind == xtypes.Struct && xtypes.IsROSName(t.Name) {
			messages[t.Name] = messageOf(t, at)
		}
	}
	for _, c := range schema.Constants {
		if scope, base, ok := strings.Cut(c.Name, "_Constants::"); ok && messages[scope] != nil {
			constant := declaration{at: at, name: base, typ: c.Type, value: &c.Value, comments: commentsOf(c.Doc)}
			messages[scope].constants = append(messages[scope].constants, constant)
		}
	}
	for _, t := range schema.Types {
		if n, err := nameOf(t); err == nil && messages[t.Name] != nil {
			if _, err := r.add(n, []*message{messages[t.Name]}, at); err != nil {
				return err
			}
		}
	}
	return r.deriveIDL(name, path)
}

// deriveIDL defines what the service or action of name derives from its messages, and
// returns an error unless name is then defined.
func (r *resolver) deriveIDL(name typeName, path string) error {
	var parts []*message
	for _, suffix := range partSuffixes[name.folder] {
		if part := r.messages[name.owner().with(suffix)]; part != nil {
			parts = append(parts, part)
		}
	}
	if len(parts) > 1 && len(parts) == len(partSuffixes[name.folder]) {
		if _, err := r.add(name, parts, cursor{file: path}); err != nil {
			return err
		}
	}
	if r.messages[name] == nil {
		return fmt.Errorf("rosmsg: %s does not define %v", path, name)
	}
	return nil
}

// messageOf unlinks t from the messages that it uses, so that each is built once,
// whichever kind of text defines it.
func messageOf(t *xtypes.Type, at cursor) *message {
	m := &message{fromIDL: t}
	if t.IsPlaceholder() {
		return m
	}
	for _, member := range t.Members {
		f := declaration{at: at, name: member.Name, typ: member.Type}
		if ref, err := nameOf(member.Type); err == nil {
			f.ref, f.typ = ref, nil
		} else if ref, err := nameOf(member.Type.Elem); err == nil {
			collection := *member.Type
			collection.Elem = nil
			f.ref, f.typ = ref, &collection
		}
		m.fields = append(m.fields, f)
	}
	return m
}

// commentsOf is the inverse of docOf.
func commentsOf(doc string) (comments []string) {
	for line := range strings.SplitSeq(doc, "\n") {
		comments = append(comments, "# "+line)
	}
	return comments
}
