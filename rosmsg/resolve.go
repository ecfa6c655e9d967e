package rosmsg

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// resolver links messages into types. It takes each from the given text, the
// search folders or the standard definitions, in that order.
type resolver struct {
	dirs        []string // from SearchDirs
	prefixes    []string // of the sourced installation
	homeDir     string   // the folder of the root's file
	homePackage string   // the folder of that file's package
	beside      []string // folders of that file's neighbours

	manifests  map[string]string              // package names by folder
	workspaces map[string]map[string][]string // see packagesBelow
	listings   map[string]map[string][]string // see filesBelow

	files       map[typeName]string // those of a workspace, which come before any folder
	idlOptions  []idl.Option
	idlSections map[string][]byte // of the texts read so far, by idlPath
	unreadIDL   []byte            // includes those that are not yet parsed

	maxSize  int
	rootPkg  string
	unnamed  bool // the root's name is a guess from its file's
	messages map[typeName]*message
	byBase   map[string][]typeName // of messages, for text that is in no package
	built    map[typeName]*xtypes.Type
	schema   Schema
}

func newResolver(opts []Option) *resolver {
	r := &resolver{
		maxSize: DefaultMaxSize, idlSections: map[string][]byte{},
		manifests: map[string]string{}, workspaces: map[string]map[string][]string{}, listings: map[string]map[string][]string{},
		messages: map[typeName]*message{}, byBase: map[string][]typeName{}, built: map[typeName]*xtypes.Type{},
	}
	for _, opt := range opts {
		opt(r)
	}
	return r
}

func (r *resolver) parse(root typeName, file, text string) (*Schema, error) {
	r.rootPkg = root.pkg
	owner, err := r.load(root, file, text)
	if err != nil {
		return nil, err
	}
	if r.unnamed {
		root, r.unnamed = owner, false
	} else if owner.pkg != "" {
		root.pkg, root.folder = owner.pkg, owner.folder
	}
	if r.messages[root] == nil {
		return nil, fmt.Errorf("rosmsg: %s does not define %v", file, root)
	}
	return r.finish(root, owner)
}

// load reads a text that is meant to define name, and returns the message,
// service or action that does.
func (r *resolver) load(name typeName, file, text string) (owner typeName, err error) {
	if err := r.checkSize(file, int64(len(text))); err != nil {
		return owner, err
	}
	sections, err := splitSections(file, text)
	if err != nil {
		return owner, err
	}
	owners, err := r.addHeaded(sections[1:])
	if err != nil {
		return owner, err
	}
	first, err := parseMessages(&sections[0])
	if err != nil {
		return owner, err
	}
	// A section that has the name is the definition, whatever precedes it.
	blank := len(first) == 1 && first[0].isEmpty()
	for _, o := range owners {
		guess := typeName{o.pkg, o.folder, name.base}
		if guess.owner() == o && (guess == name || blank && (name.pkg == "" || name.pkg == o.pkg)) {
			return o, nil
		}
	}
	if blank && r.idlSections[idlPath(name)] != nil {
		return name, r.loadIDLSection(name)
	}
	if blank && len(owners) == 0 && len(sections) > 1 {
		return owner, sections[1].heading.errorf("the text defines %s, not %v", sections[1].name, name)
	}
	if blank && len(owners) > 0 && r.unnamed {
		return owners[0], nil
	}
	if blank && len(owners) > 0 && owners[0].folder != "msg" && owners[0].pkg != "" {
		return owner, sections[1].heading.errorf("the text defines %v, not %v", owners[0], name)
	}
	return r.add(name, first, sections[0].heading)
}

func (r *resolver) checkSize(file string, size int64) error {
	if size > int64(r.maxSize) {
		return wire.Errorf(xtypes.ErrLimit, "rosmsg: %q is larger than the limit of %d bytes; raise rosmsg.MaxSize", file, r.maxSize)
	}
	return nil
}

func (r *resolver) addHeaded(sections []section) (owners []typeName, err error) {
	names := make([]typeName, len(sections))
	for i, s := range sections {
		names[i], err = s.typeName()
		if err != nil {
			return nil, err
		}
		if s.isIDL {
			r.idlSections[idlPath(names[i])] = []byte(s.body)
			r.unreadIDL = fmt.Appendf(r.unreadIDL, "#include %q\n", idlPath(names[i]))
		}
	}
	for i, s := range sections {
		// For a message that exists only as IDL, rosbag2 leaves an empty MSG section too.
		name := names[i]
		if s.isIDL || r.idlSections[idlPath(name)] != nil && strings.TrimSpace(s.body) == "" {
			continue
		}
		parts, err := parseMessages(&s)
		if err != nil {
			return nil, err
		}
		owner, err := r.add(name, parts, s.heading)
		if err != nil {
			return nil, err
		}
		owners = append(owners, owner)
	}
	return owners, nil
}

func (r *resolver) add(name typeName, parts []*message, at cursor) (owner typeName, err error) {
	// A few bytes of action text define a dozen types, so size alone is a loose bound.
	if most := max(r.maxSize, DefaultMaxSize) / bytesPerType; len(r.messages) >= most {
		return owner, at.fault(xtypes.ErrLimit, "more types than the limit of %d; raise rosmsg.MaxSize", most)
	}
	for _, d := range expand(name, parts) {
		owner = d.name
		if known := r.messages[d.name]; known == nil {
			r.messages[d.name] = d.message
			r.byBase[d.name.base] = append(r.byBase[d.name.base], d.name)
		} else if !known.sameFields(d.message, d.name.pkg) {
			return owner, at.errorf("%v is defined twice, with different fields", d.name)
		}
		if err := r.addIndented(d); err != nil {
			return owner, err
		}
	}
	return owner, nil
}

// addIndented defines the messages that are spelled out below the fields of d.
func (r *resolver) addIndented(d definition) error {
	for _, f := range d.fields {
		if !f.isSpelledOut() {
			continue
		}
		name := f.ref.in(d.name.pkg)
		if _, err := r.add(name, []*message{f.indented}, f.at); err != nil {
			return err
		}
	}
	return nil
}

// finish builds owner and returns the schema with root, which is part of it.
func (r *resolver) finish(root, owner typeName) (s *Schema, err error) {
	_, err = r.build(owner, r.messages[owner], 1)
	if err != nil {
		return nil, err
	}
	r.schema.Root, err = r.build(root, r.messages[root], 1)
	if err != nil {
		return nil, err
	}
	if err := xtypes.ValidateAll(r.schema.Types); err != nil {
		return nil, r.locate(err)
	}
	return &Schema{r.schema.Schema, r.schema.Root}, nil
}

// locate gives a validation error the position of the type that it is about.
func (r *resolver) locate(err error) error {
	if typeErr, ok := errors.AsType[*xtypes.TypeError](err); ok {
		name, _ := parseName(typeErr.Type.Name) // no message has the zero name
		if m := r.messages[name]; m != nil && len(m.fields) > 0 && m.fields[0].at.number > 0 {
			return m.fields[0].at.fault(err, "%v", err)
		}
	}
	return fmt.Errorf("rosmsg: %w", err)
}

func (r *resolver) build(name typeName, m *message, depth int) (*xtypes.Type, error) {
	if t := r.built[name]; t != nil {
		return t, nil
	}
	t := &xtypes.Type{Kind: xtypes.Struct, Name: name.scoped(), Doc: docOf(m.comments)}
	if m.fromIDL != nil {
		*t = *m.fromIDL
		t.Members = nil
	}
	r.built[name] = t
	for i, f := range m.fields {
		typ, err := r.typeOf(f, name.pkg, depth)
		if err != nil {
			delete(r.built, name)
			return nil, err
		}
		member := xtypes.Member{Name: f.name, ID: uint32(i), Default: copyValue(f.value), Doc: docOf(f.comments)}
		if m.fromIDL != nil {
			member = m.fromIDL.Members[i]
		}
		member.Type = typ
		t.Members = append(t.Members, member)
	}
	if len(t.Members) == 0 {
		t.Members = []xtypes.Member{xtypes.Placeholder()}
	}
	r.schema.Constants = append(r.schema.Constants, m.constantsOf(t)...)
	r.schema.Types = append(r.schema.Types, t)
	return t, nil
}

// constantsOf returns the constants of m, in the scope of the type built from it.
func (m *message) constantsOf(t *xtypes.Type) (constants []xtypes.Constant) {
	for _, c := range m.constants {
		constants = append(constants, xtypes.Constant{Name: t.Name + "_Constants::" + c.name, Type: copyType(c.typ), Value: *c.value, Doc: docOf(c.comments)})
	}
	return constants
}

func (r *resolver) typeOf(f declaration, pkg string, depth int) (*xtypes.Type, error) {
	if f.ref.base == "" {
		return copyType(f.typ), nil
	}
	if depth >= xtypes.MaxDepth {
		return nil, f.at.fault(xtypes.ErrLimit, "types nest deeper than the limit of %d", xtypes.MaxDepth)
	}
	name := f.ref.in(pkg)
	if same := r.byBase[name.base]; name.pkg == "" && r.messages[name] == nil && len(same) > 0 {
		if len(same) > 1 {
			return nil, f.at.errorf("%s may be %v or %v; name the root type with its package", name.base, same[0], same[1])
		}
		name = same[0]
	}
	// A package tells its service or action from a message of the same name.
	if own := r.messages[name]; name.pkg == "" && f.at.number > 0 && own != nil && own.isDerived() {
		return nil, f.at.errorf("%v is also this service or action; name the root type with its package", name)
	}
	t := r.built[name]
	if t == nil {
		if f.isSpelledOut() && r.contradicts(name, f.indented) {
			return nil, f.at.errorf("the lines indented below %s are not the fields of %v; remove their indentation", f.name, name)
		}
		m, err := r.find(name)
		if err != nil {
			return nil, err
		}
		if m == nil {
			return nil, f.at.errorf("unknown type %v%s", name, suggest(name))
		}
		t, err = r.build(name, m, depth+1)
		if err != nil {
			return nil, err
		}
	}
	if f.typ == nil {
		return t, nil
	}
	collection := copyType(f.typ)
	collection.Elem = t
	return collection, nil
}

// copyType keeps a caller from the standard definitions, which all calls share. A
// declared type comes from this call's IDL.
func copyType(t *xtypes.Type) *xtypes.Type {
	if t == nil || t.Name != "" {
		return t
	}
	t = new(*t)
	t.Elem, t.Dims = copyType(t.Elem), slices.Clone(t.Dims)
	return t
}

func copyValue(v *xtypes.Value) *xtypes.Value {
	if v != nil {
		v = new(*v)
		v.Elems = slices.Clone(v.Elems)
	}
	return v
}

// foreignTypes are spellings from C++ and IDL.
var foreignTypes = map[string]string{
	"float": "float32", "double": "float64", "int": "int32", "boolean": "bool", "octet": "byte",
}

// suggest returns the end of the error for an unknown type.
func suggest(name typeName) string {
	return cmp.Or(didYouMean(name), ": append its definition, or name a folder to search")
}

func didYouMean(name typeName) string {
	var similar []string
	if word := strings.TrimSuffix(name.base, "_t"); kindsByName[word] != 0 {
		similar = []string{word}
	} else if word, ok := foreignTypes[word]; ok {
		similar = []string{word}
	}
	for known := range standardMessages() {
		if known.base == name.base {
			similar = append(similar, known.pkg+"/"+known.base)
		}
	}
	if len(similar) == 0 {
		return ""
	}
	slices.Sort(similar)
	return "; did you mean " + strings.Join(similar, " or ") + "?"
}
