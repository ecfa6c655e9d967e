package peer

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

//go:embed *.hpp
var headers embed.FS

// MissingError says that a peer is not installed.
type MissingError struct {
	Peer    string
	Install string // the command that installs it
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("%s is missing; install it with `%s`", e.Peer, e.Install)
}

// Program is a compiled peer.
type Program struct {
	path  string
	types []string // the program's argument is an index in this list
}

// Start runs the peer on payloads of one of the types that it was built for.
func (p *Program) Start(t *xtypes.Type, payloads [][]byte, check Check) (*Process, error) {
	return start(exec.Command(p.path, fmt.Sprint(slices.Index(p.types, t.Name))), payloads, check)
}

// cacheDir holds compiled peers and the packages that the scripts need.
func cacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "cdr-bench")
	return dir, os.MkdirAll(dir, 0o755)
}

// hasHeader reports whether the C++ compiler is there and finds a header.
func hasHeader(name string) bool {
	cmd := exec.Command("g++", "-E", "-x", "c++", "-")
	cmd.Stdin = strings.NewReader(fmt.Sprintf("#if !__has_include(<%s>)\n#error\n#endif\n", name))
	return cmd.Run() == nil
}

// mainFunction returns C++ that makes, for the type its argument selects, the
// call that serve gives.
func mainFunction(types []*xtypes.Type, serve func(*xtypes.Type) string) string {
	var out strings.Builder
	out.WriteString("int main(int, char **argv) {\n  std::ios::sync_with_stdio(false);\n  switch (std::stoi(argv[1])) {\n")
	for i, t := range types {
		fmt.Fprintf(&out, "  case %d: return %s;\n", i, serve(t))
	}
	out.WriteString("  }\n  throw std::runtime_error(\"unknown type\");\n}\n")
	return out.String()
}

// build runs steps that make the program "peer" from the files and the headers,
// unless the cache holds the result.
func build(types []*xtypes.Type, files map[string]string, steps ...string) (*Program, error) {
	entries, err := headers.ReadDir(".")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		text, err := headers.ReadFile(entry.Name())
		if err != nil {
			return nil, err
		}
		files[entry.Name()] = string(text)
	}
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(fmt.Append(nil, files, steps))
	program := &Program{path: filepath.Join(cache, fmt.Sprintf("peer-%x", sum[:8]))}
	for _, t := range types {
		program.types = append(program.types, t.Name)
	}
	if _, err := os.Stat(program.path); err == nil {
		return program, nil
	}

	dir, err := os.MkdirTemp(cache, "build")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return nil, err
		}
	}
	for _, step := range steps {
		words := strings.Fields(step)
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%s: %w\n%s", step, err, out)
		}
	}
	return program, os.Rename(filepath.Join(dir, "peer"), program.path)
}

// flatName is a scoped name as one identifier, the way idlc writes it.
func flatName(t *xtypes.Type) string { return strings.ReplaceAll(t.Name, "::", "_") }
