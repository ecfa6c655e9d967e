package rosmsg

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// find returns the definition of name, or nil.
func (r *resolver) find(name typeName) (*message, error) {
	if m := r.messages[name]; m != nil {
		return m, nil
	}
	if r.idlSections[idlPath(name)] != nil {
		err := r.loadIDLSection(name)
		return r.messages[name], err
	}
	path, err := r.locateFile(name)
	switch {
	case err != nil:
		return nil, err
	case path == "":
		return standardMessages()[name], nil
	}
	err = r.loadFile(name, path)
	return r.messages[name], err
}

// locateFile returns the file that defines name, or "".
func (r *resolver) locateFile(name typeName) (string, error) {
	owner := name.owner()
	owner.folder = cmp.Or(owner.folder, "msg")
	if path := r.files[owner]; path != "" {
		return path, nil
	}
	for folder := range r.folders(owner) {
		if path, err := r.fileIn(folder, owner); path != "" || err != nil {
			return path, err
		}
	}
	return "", nil
}

// contradicts reports whether the folders or the standard definitions have a message
// of this name that is nothing like m. One changes between releases, but not in every field.
func (r *resolver) contradicts(name typeName, m *message) bool {
	apart := *r
	apart.messages, apart.byBase = map[typeName]*message{}, map[string][]typeName{}
	apart.idlSections, apart.unreadIDL = map[string][]byte{}, nil
	known, _ := apart.find(name) // a broken file is no evidence
	return known != nil && !known.overlaps(m)
}

func (r *resolver) loadFile(name typeName, path string) error {
	if filepath.Ext(path) == ".idl" {
		return r.loadIDLFile(name, path)
	}
	text, err := r.read(path)
	if err != nil {
		return err
	}
	_, err = r.load(name, path, text)
	return err
}

// fileIn returns the file in folder that defines name, or "". Below a package's msg,
// srv or action folder, it may lie at any depth.
func (r *resolver) fileIn(folder string, name typeName) (string, error) {
	files := []string{name.base + "." + name.folder}
	if name.pkg != "" {
		files = append(files, name.base+".idl")
	}
	for _, file := range files {
		path := filepath.Join(folder, file)
		_, err := os.Stat(path)
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return path, err
		}
	}
	if filepath.Base(folder) != name.folder {
		return "", nil
	}
	below := r.filesBelow(folder)
	for _, file := range files {
		if paths := below[file]; len(paths) > 1 {
			return "", fmt.Errorf("rosmsg: %v may be %s or %s", name, paths[0], paths[1])
		} else if len(paths) == 1 {
			return paths[0], nil
		}
	}
	return "", nil
}

// filesBelow returns the paths under folder by file name.
func (r *resolver) filesBelow(folder string) map[string][]string {
	if r.listings[folder] == nil {
		paths := map[string][]string{}
		_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() { // what cannot be listed defines nothing
				paths[entry.Name()] = append(paths[entry.Name()], filepath.Join(folder, path))
			}
			return nil
		})
		r.listings[folder] = paths
	}
	return r.listings[folder]
}

// searchPath lists the folders to search, best first.
func (r *resolver) searchPath() []string { return slices.Concat(r.dirs, r.beside, r.prefixes) }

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
