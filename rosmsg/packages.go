package rosmsg

import (
	"cmp"
	"encoding/xml"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxWorkspaceDepth is how many folders below a search folder a package may lie.
const maxWorkspaceDepth = 6

// folders yields the folders that may hold the file of name, best first.
func (r *resolver) folders(name typeName) iter.Seq[string] {
	return func(yield func(string) bool) {
		if name.pkg == r.rootPkg && r.homeDir != "" {
			if !yield(r.homeDir) || r.homePackage != "" && !yield(filepath.Join(r.homePackage, name.folder)) {
				return
			}
		}
		for _, dir := range r.searchPath() {
			for _, folder := range r.foldersIn(dir, name) {
				if !yield(folder) {
					return
				}
			}
		}
	}
}

// foldersIn lists the places for name in one search folder.
func (r *resolver) foldersIn(dir string, name typeName) []string {
	folders := []string{filepath.Join(dir, name.pkg, name.folder), filepath.Join(dir, "share", name.pkg, name.folder)}
	// Definitions that are in no named package can only be the root's.
	if pkg := r.packageOf(dir); pkg == name.pkg || name.pkg == "" || pkg == "" && name.pkg == r.rootPkg {
		folders = append(folders, filepath.Join(dir, name.folder), dir)
	}
	if slices.Contains(r.dirs, dir) {
		for _, pkgDir := range r.packagesBelow(dir)[name.pkg] {
			folders = append(folders, filepath.Join(pkgDir, name.folder))
		}
	}
	return folders
}

// settle records where the root's file lies. It returns the package and the folder
// that ROS 2 would name it by, if the path tells.
func (r *resolver) settle(path string) (pkg, folder string) {
	r.homeDir = filepath.Dir(path)
	r.homePackage, folder = r.enclosingPackage(r.homeDir)
	r.beside = []string{r.homeDir}
	if r.homePackage == "" {
		return "", ""
	}
	r.beside = append(r.beside, filepath.Dir(r.homePackage))
	pkg = r.packageOf(r.homeDir)
	if pkg == "" {
		return "", ""
	}
	return pkg, folder
}

// enclosingPackage returns the package that has dir as its msg, srv or action folder,
// or by its package.xml below one, and that folder's name.
func (r *resolver) enclosingPackage(dir string) (pkgDir, folder string) {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if parent := filepath.Dir(at); isFolder(filepath.Base(at)) && (at == dir || r.manifestName(parent) != "") {
			return parent, filepath.Base(at)
		}
	}
	return "", ""
}

// packageOf returns the name of the package that dir is, or holds the definitions of, or "".
func (r *resolver) packageOf(dir string) string {
	if pkgDir, _ := r.enclosingPackage(dir); pkgDir != "" {
		dir = pkgDir
	} else if r.manifestName(dir) == "" && !slices.ContainsFunc(interfaceFolders, hasFolder(dir)) {
		return ""
	}
	// A checkout's folder often has another name than its package.
	if name := cmp.Or(r.manifestName(dir), filepath.Base(dir)); isIdentifier(name) {
		return name
	}
	return ""
}

// manifestName returns the name in the package.xml of dir, or "".
func (r *resolver) manifestName(dir string) string {
	name, known := r.manifests[dir]
	if !known {
		var manifest struct {
			Name string `xml:"name"`
		}
		if text, err := r.read(filepath.Join(dir, "package.xml")); err == nil {
			_ = xml.Unmarshal([]byte(text), &manifest) // without a name, the folder's will do
			name = cmp.Or(strings.TrimSpace(manifest.Name), filepath.Base(dir))
		}
		r.manifests[dir] = name
	}
	return name
}

// packagesBelow returns the folders of a workspace's packages by name.
func (r *resolver) packagesBelow(root string) map[string][]string {
	if r.workspaces[root] == nil {
		r.workspaces[root] = map[string][]string{}
		r.findPackages(r.workspaces[root], root, 0)
	}
	return r.workspaces[root]
}

func (r *resolver) findPackages(found map[string][]string, dir string, depth int) {
	if name := r.manifestName(dir); name != "" {
		found[name] = append(found[name], dir)
		return
	}
	_, err := os.Stat(filepath.Join(dir, "COLCON_IGNORE"))
	if ignored := depth > 0 && err == nil; ignored || depth == maxWorkspaceDepth {
		return
	}
	// An install prefix has its packages in share, and thousands of other folders.
	if hasFolder(dir)("share/ament_index") {
		dir = filepath.Join(dir, "share")
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed holds no package
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			r.findPackages(found, filepath.Join(dir, entry.Name()), depth+1)
		}
	}
}

func hasFolder(dir string) func(name string) bool {
	return func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err == nil && info.IsDir()
	}
}

// absolute returns dirs as absolute paths, which show the names of their packages.
func absolute(dirs []string) (paths []string) {
	for _, dir := range dirs {
		abs, _ := filepath.Abs(dir) // fails only without a working directory
		paths = append(paths, cmp.Or(abs, dir))
	}
	return paths
}
