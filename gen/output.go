package gen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// WriteFile writes generated source to a file, unless that would replace one which this
// package did not generate. A file that has the source already is not touched.
func WriteFile(name string, source []byte) error {
	old, err := readGenerated(name)
	if err != nil || bytes.Equal(old, source) {
		return err
	}
	return os.WriteFile(name, source, 0o666)
}

// readGenerated returns the content of a file that may be replaced.
func readGenerated(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil // a device or a pipe has nothing to lose, and reading it could block
	}
	old, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	// Editors and version control may change line endings, or add a byte order mark.
	firstLine, _, _ := strings.Cut(string(old), "\n")
	if len(old) > 0 && strings.Trim(firstLine, "\uFEFF\r")+"\n" != Header {
		return nil, fmt.Errorf("gen: will not overwrite %s, which cdr gen did not write; move it, or choose another output", name)
	}
	return old, nil
}
