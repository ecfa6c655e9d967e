package rosmsg

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/xtypes"
)

// IDLOptions sets how the IDL files of ROS 2 packages are read. Their types stay final
// whatever the default extensibility, as ROS 2 has them.
func IDLOptions(opts ...idl.Option) Option {
	return func(r *resolver) { r.idlOptions = append(r.idlOptions, opts...) }
}

// IsInterface reports whether a file is one that ROS 2 generates types from: a .msg, .srv
// or .action file, or an .idl file in or below the msg, srv or action folder of a package
// that has a package.xml.
func IsInterface(path string) bool {
	if extension := extensionOf(path); extension != "idl" {
		return isFolder(extension)
	}
	r := newResolver(nil)
	pkgDir, _ := r.enclosingPackage(filepath.Dir(absolute([]string{path})[0]))
	return pkgDir != "" && r.manifestName(pkgDir) != ""
}

func extensionOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// ParseFiles returns what the interface files of a workspace define, with all that is derived
// from them and all that they depend on. A file belongs to the nearest package.xml above it.
// A dependency comes from the files, or else from where [Find] looks.
//
// The schema is never nil. It has the types that need no faulty file, and the error joins the faults.
func ParseFiles(paths []string, opts ...Option) (*xtypes.Schema, error) {
	w := workspace{resolver: newResolver(opts), reported: map[string]bool{}}
	w.files = map[typeName]string{}
	names := map[string]typeName{}
	paths = slices.DeleteFunc(slices.Clone(paths), isGenerated)
	for _, path := range paths {
		name, err := w.nameFile(path)
		if w.note(err) {
			names[path], w.files[name] = name, cmp.Or(w.files[name], path)
		}
	}
	for _, path := range paths {
		if name, ok := names[path]; ok {
			err := w.loadInterface(name, path)
			if first := w.files[name]; err != nil && first != path {
				err = fmt.Errorf("%w; %s defines it too", err, first)
			}
			w.note(err)
		}
	}
	byName := func(a, b typeName) int { return strings.Compare(a.String(), b.String()) }
	for _, name := range slices.SortedFunc(maps.Keys(w.messages), byName) {
		_, err := w.build(name, w.messages[name], 1)
		w.note(err)
	}
	if len(w.faults) > 0 || xtypes.ValidateAll(w.schema.Types) != nil {
		w.dropFaulty()
	}
	return &xtypes.Schema{
		Types:     slices.Concat(w.others.Types, w.schema.Types),
		Constants: slices.Concat(w.others.Constants, w.schema.Constants),
	}, errors.Join(w.faults...)
}

// workspace reads many files, and goes on past those with a fault.
type workspace struct {
	*resolver
	others   xtypes.Schema // what IDL files declare besides messages and their constants
	faults   []error
	reported map[string]bool // a fault comes again for each definition that needs the file
}

// note keeps an error, and reports whether there was none.
func (w *workspace) note(err error) bool {
	if err != nil && !w.reported[err.Error()] {
		w.reported[err.Error()] = true
		w.faults = append(w.faults, err)
	}
	return err == nil
}

// isGenerated reports whether ROS 2 made a file from one beside it, as it does in an install prefix.
func isGenerated(path string) bool {
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	var origins []string
	switch extensionOf(path) {
	case "idl":
		origins = []string{stem + ".msg", stem + ".srv", stem + ".action"}
	case "msg":
		for _, suffix := range partSuffixes["srv"] {
			if service, ok := strings.CutSuffix(stem, suffix); ok {
				origins = append(origins, service+".srv")
			}
		}
	}
	return slices.ContainsFunc(origins, func(origin string) bool {
		_, err := os.Stat(origin)
		return err == nil
	})
}

// nameFile returns the name that ROS 2 gives the definition in a file.
func (w *workspace) nameFile(path string) (typeName, error) {
	dir := filepath.Dir(absolute([]string{path})[0])
	name := typeName{folder: extensionOf(path), base: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	if name.folder == "idl" {
		_, name.folder = w.enclosingPackage(dir)
	}
	for at := dir; name.pkg == "" && at != filepath.Dir(at); at = filepath.Dir(at) {
		name.pkg = w.manifestName(at)
	}
	name.pkg = cmp.Or(name.pkg, w.packageOf(dir))
	if name.pkg == "" || !isFolder(name.folder) {
		return name, fmt.Errorf("rosmsg: %s is in no package; it needs a package.xml above it", path)
	}
	if !isIdentifier(name.pkg) || !isIdentifier(name.base) {
		return name, fmt.Errorf("rosmsg: %s would define %q, but a name has only letters, digits and underscores", path, name)
	}
	return name, nil
}

func (w *workspace) loadInterface(name typeName, path string) error {
	if extensionOf(path) != "idl" {
		return w.loadFile(name, path)
	}
	schema, err := w.parseIDLFile(path)
	if err != nil {
		return err
	}
	others, err := w.newOthers(path, schema)
	if err == nil {
		err = w.addIDL(name, path, schema)
	}
	if err != nil {
		return err
	}
	w.others.Types = append(w.others.Types, others.Types...)
	w.others.Constants = append(w.others.Constants, others.Constants...)
	return nil
}

// newOthers returns what the schema of a file adds to w.others.
func (w *workspace) newOthers(path string, schema *xtypes.Schema) (others xtypes.Schema, err error) {
	conflict := func(name string) error {
		return fmt.Errorf("rosmsg: %s has another %s than an earlier file", path, name)
	}
	useROSForms(schema)
	for _, t := range schema.Types {
		isMessage := t.Kind == xtypes.Struct && xtypes.IsROSName(t.Name)
		switch i := slices.IndexFunc(w.others.Types, func(known *xtypes.Type) bool { return known.Name == t.Name }); {
		case isMessage || t.Kind == xtypes.Alias:
		case i < 0:
			others.Types = append(others.Types, t)
		case !t.SameDefinition(w.others.Types[i]):
			return others, conflict(t.Name)
		}
	}
	for _, c := range schema.Constants {
		owner, _, _ := strings.Cut(c.Name, "_Constants::")
		switch i := slices.IndexFunc(w.others.Constants, func(known xtypes.Constant) bool { return known.Name == c.Name }); {
		case schema.Lookup(owner) != nil:
		case i < 0:
			others.Constants = append(others.Constants, c)
		case !c.SameDefinition(w.others.Constants[i]):
			return others, conflict(c.Name)
		}
	}
	return others, nil
}

// dropFaulty leaves out the types that are not valid, and those of a cycle that was left half built.
func (w *workspace) dropFaulty() {
	isUnfinished := func(t *xtypes.Type) bool {
		name, err := nameOf(t)
		return err == nil && w.messages[name] != nil && w.built[name] == nil
	}
	dropped := map[string]bool{}
	w.schema.Types = slices.DeleteFunc(w.schema.Types, func(t *xtypes.Type) bool {
		if slices.ContainsFunc(t.Reachable(), isUnfinished) {
			dropped[t.Name] = true
		} else if err := t.Validate(); err != nil {
			w.note(w.locate(err))
			dropped[t.Name] = true
		}
		return dropped[t.Name]
	})
	w.schema.Constants = slices.DeleteFunc(w.schema.Constants, func(c xtypes.Constant) bool {
		owner, _, _ := strings.Cut(c.Name, "_Constants::")
		return dropped[owner]
	})
}
