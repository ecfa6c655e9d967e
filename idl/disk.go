package idl

import (
	"io"
	"os"
	"path/filepath"
)

// disk remembers the answers of the file system, which a tree of files asks the same again and again.
type disk struct {
	identities map[string]source
	texts      map[string]string
}

func newDisk() *disk { return &disk{map[string]source{}, map[string]string{}} }

// identity is the same for all the paths that lead to one file.
func (d *disk) identity(path string) source {
	if id, known := d.identities[path]; known {
		return id
	}
	id := source{name: path, onDisk: true}
	if abs, err := filepath.Abs(id.name); err == nil {
		id.name = abs
	}
	if target, err := filepath.EvalSymlinks(id.name); err == nil {
		id.name = target
	}
	d.identities[path] = id
	return id
}

// read returns the text of a file, or more than limit bytes of it.
func (d *disk) read(path string, limit int) (string, error) {
	if text, known := d.texts[path]; known {
		return text, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, max(int64(limit), int64(limit)+1)))
	text := string(data)
	if err == nil && len(text) <= limit {
		d.texts[path] = text
	}
	return text, err
}
