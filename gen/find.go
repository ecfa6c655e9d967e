package gen

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	definitionExtensions = []string{".msg", ".srv", ".action", ".idl"}
	// ignoreMarkers are the files that make ROS 2's build tools pass over a folder.
	ignoreMarkers = []string{"COLCON_IGNORE", "AMENT_IGNORE", "CATKIN_IGNORE"}
)

// finder lists definition files. Unlike filepath.WalkDir it follows links, of which
// workspaces are often made.
type finder struct {
	files   []string
	visited map[string]bool // folders, by their real paths
}

// findDefinitions returns the definition files in dirs, in an order that depends on their paths alone.
func findDefinitions(dirs []string) ([]string, error) {
	if len(dirs) == 0 {
		return nil, errors.New("no folder is given")
	}
	var all []string
	for _, dir := range dirs {
		f := finder{visited: map[string]bool{}}
		if err := f.walk(dir); err != nil {
			return nil, err
		}
		if len(f.files) == 0 {
			return nil, fmt.Errorf("%s has no .msg, .srv, .action or .idl file", dir)
		}
		all = append(all, f.files...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func (f *finder) walk(dir string) error {
	entries, err := f.list(dir)
	if err != nil {
		return err
	}
	// An install prefix has its definitions in share, and thousands of other files.
	if _, err := os.Stat(filepath.Join(dir, "share", "ament_index")); err == nil && entries != nil {
		return f.walk(filepath.Join(dir, "share"))
	}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case isFolder(name, entry):
			if err := f.walk(name); err != nil {
				return err
			}
		case slices.Contains(definitionExtensions, strings.ToLower(filepath.Ext(name))):
			f.files = append(f.files, name)
		}
	}
	return nil
}

// list returns the entries of dir, or none if it was listed before or is marked to be ignored.
// The first folder is never ignored: colcon marks install prefixes too.
func (f *finder) list(dir string) ([]fs.DirEntry, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(abs)
	if err != nil || f.visited[resolved] {
		return nil, err
	}
	f.visited[resolved] = true
	entries, err := os.ReadDir(dir)
	isMarker := func(entry fs.DirEntry) bool { return slices.Contains(ignoreMarkers, entry.Name()) }
	if len(f.visited) > 1 && slices.ContainsFunc(entries, isMarker) {
		return nil, nil
	}
	return entries, err
}

func isFolder(name string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.IsDir()
	}
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
