package rosmsg

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/cdr/cdr/idl"
)

// find returns the definition of name, or nil.
func (r *resolver) find(name typeName) (*message, error) {
	if m := r.messages[name]; m != nil {
		return m, nil
	}
	owner := name.owner()
	owner.folder = cmp.Or(owner.folder, "msg")
	for _, stem := range r.candidates(owner) {
		path := stem + "." + owner.folder
		text, err := r.read(path)
		if isMissing(err) && name.pkg != "" && owner.folder == "msg" {
			path = stem + ".idl"
			text, err = r.readIDL(path, name)
		}
		if isMissing(err) {
			continue
		}
		if err == nil {
			_, err = r.load(name, path, text)
		}
		return r.messages[name], err
	}
	return standardMessages()[name], nil
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// candidates lists the files that may define name, best first, without their extension.
func (r *resolver) candidates(name typeName) (stems []string) {
	folder, file := name.folder, name.base
	for _, dir := range r.dirs {
		stems = append(stems, filepath.Join(dir, name.pkg, folder, file), filepath.Join(dir, "share", name.pkg, folder, file))
		if abs, err := filepath.Abs(dir); err == nil {
			dir = abs
		}
		// A folder that does not bear a package's name can only be the root's.
		if name.pkg == r.rootPkg || r.packageIn(dir) == name.pkg {
			stems = append(stems, filepath.Join(dir, folder, file), filepath.Join(dir, file))
		} else if filepath.Base(dir) == folder && r.packageIn(filepath.Dir(dir)) == name.pkg {
			stems = append(stems, filepath.Join(dir, file))
		}
	}
	return stems
}

// packageIn returns the name of the package in dir. A checkout's folder often has another.
func (r *resolver) packageIn(dir string) string {
	if r.packages[dir] == "" {
		var manifest struct {
			Name string `xml:"name"`
		}
		if text, err := r.read(filepath.Join(dir, "package.xml")); err == nil {
			_ = xml.Unmarshal([]byte(text), &manifest) // without a name, the folder's will do
		}
		r.packages[dir] = cmp.Or(strings.TrimSpace(manifest.Name), filepath.Base(dir))
	}
	return r.packages[dir]
}

func (r *resolver) read(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if err := r.checkSize(path, info.Size()); err != nil {
		return "", err
	}
	text, err := os.ReadFile(path)
	return string(text), err
}

// readIDL returns the .msg text of a message that its package defines in IDL.
func (r *resolver) readIDL(path string, name typeName) (string, error) {
	opts := []idl.Option{r.idlLimit()}
	for _, dir := range r.dirs {
		opts = append(opts, idl.IncludeDirs(dir, filepath.Join(dir, "share")))
	}
	schema, err := idl.ParseFile(path, opts...)
	if err != nil {
		return "", err
	}
	t := schema.Lookup(name.scoped())
	if t == nil {
		return "", fmt.Errorf("rosmsg: %s does not define %v", path, name)
	}
	useROSForms(schema)
	text, err := format(t, schema.Constants)
	if err != nil {
		return "", fmt.Errorf("rosmsg: %s: %w", path, err)
	}
	return text, nil
}
