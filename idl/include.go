package idl

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// source names a text.
type source struct {
	name   string
	onDisk bool
}

// file is a source and its text.
type file struct {
	source
	id     source // see [disk.identity]
	text   string
	loaded bool
}

// request is an #include of a path, by the source that has it.
type request struct {
	from source
	path string
}

// inclusion is a source read into a scope, or with a nil scope, one that has
// #pragma once.
type inclusion struct {
	source source
	scope  *symbol
}

// isNew marks f as read in this scope. A scope reads a source once, guarded or
// not, since ROS 2 writes no include guards.
func (p *parser) isNew(f *file) bool {
	seen := p.included[inclusion{f.id, p.scope}] || p.included[inclusion{source: f.id}]
	p.included[inclusion{f.id, p.scope}] = true
	return !seen
}

func (p *parser) open(pos Position, f *file) {
	if len(p.inputs) > p.maxDepth {
		p.tooDeep(pos)
	}
	p.spend(pos, len(f.text))
	in := &input{file: f, lexer: newLexer(f.name, f.text)}
	in.take()
	p.inputs = append(p.inputs, in)
}

func (p *parser) include(from *input, pos Position, args []token) {
	spelled := spell(args)
	last := len(spelled) - 1
	if last < 2 || !slices.Contains([]string{`""`, "<>"}, spelled[:1]+spelled[last:]) ||
		strings.ContainsFunc(spelled, func(r rune) bool { return r < ' ' || r >= 0x7f && r < 0xa0 }) {
		p.failAt(pos, `#include needs "a path" or <a path>`)
	}
	p.spend(pos, includeCost+len(from.name))
	// A few files can include each other without end, and the disk is slow to ask.
	r := request{from.source, path.Clean(strings.ReplaceAll(spelled[1:last], `\`, "/"))}
	if p.files[r] == nil {
		p.files[r] = p.find(pos, r)
	}
	if p.files[r] == nil {
		p.failAt(pos, "cannot find %q; add its folder with idl.IncludeDirs", r.path)
	}
	p.crosstalk.noteInclude(pos, p.files[r])
	if f := p.files[r]; p.isNew(f) {
		p.load(pos, f)
		p.open(pos, f)
	}
}

// includeImplied reads the file of a type pkg::msg::Name in the midst of a declaration, and
// reports whether there was one. ROS 2 finds types by name, so its files may lack an #include.
func (p *parser) includeImplied(n scopedName) bool {
	if !xtypes.IsROSName(strings.Join(n.parts, "::")) {
		return false
	}
	from := p.inputs[len(p.inputs)-1]
	p.spend(n.pos, includeCost+len(from.name))
	f := p.find(n.pos, request{from.source, path.Join(n.parts...) + ".idl"})
	if f == nil {
		return false
	}
	outer := p.cursor
	defer func() { p.cursor = outer }()
	p.cursor = cursor{scope: p.root}
	p.crosstalk.noteInclude(n.pos, f)
	if !p.isNew(f) {
		return false
	}
	p.load(n.pos, f)
	p.definitions(n.pos, f)
	return true
}

// find returns the file that r means, or nil. The text of one on disk is left to load.
func (p *parser) find(pos Position, r request) *file {
	for _, key := range []string{path.Join(path.Dir(r.from.name), r.path), r.path} {
		if text, found := p.sources[key]; found {
			return inMemory(key, text)
		}
	}
	for _, name := range p.candidates(r.from, pos, filepath.FromSlash(r.path)) {
		if f := p.onDisk(pos, name); f != nil {
			return f
		}
	}
	for _, fallback := range p.fallbacks {
		name, text, err := fallback(r.path)
		if err != nil {
			p.failAt(pos, "cannot include %q: %w", r.path, err)
		}
		if text != nil {
			return inMemory(name, text)
		}
		if f := p.onDisk(pos, name); f != nil {
			return f
		}
	}
	return nil
}

func inMemory(name string, text []byte) *file {
	s := source{name: name}
	return &file{source: s, id: s, text: string(text), loaded: true}
}

// onDisk returns the file at a path, or nil if there is none.
func (p *parser) onDisk(pos Position, name string) *file {
	info, err := os.Stat(name)
	if err != nil {
		return nil
	}
	// A device or a pipe could block or never end.
	if !info.Mode().IsRegular() {
		p.failAt(pos, "cannot include %q: not a regular file", name)
	}
	// So could a kernel's file, which claims to be empty.
	return &file{source: source{name: name, onDisk: true}, id: p.disk.identity(name), loaded: info.Size() == 0}
}

func (p *parser) load(pos Position, f *file) {
	if f.loaded {
		return
	}
	text, err := p.disk.read(f.name, p.budget)
	if err != nil {
		p.failAt(pos, "cannot include %q: %w", f.name, err)
	}
	f.text, f.loaded = text, true
}

// candidates lists the files that an #include may mean. Text that did not come
// from a file cannot name one outside the include folders.
func (p *parser) candidates(from source, pos Position, name string) []string {
	dirs := p.includeDirs
	switch {
	case !from.onDisk && !filepath.IsLocal(name):
		p.failAt(pos, "cannot include %q: it leaves the include folders", name)
	case filepath.IsAbs(name):
		return []string{name}
	case from.onDisk:
		dir := filepath.Dir(from.name)
		dirs = slices.Concat([]string{dir}, dirs)
		// ROS 2 keeps pkg/msg/X.idl, and includes from the folder above pkg.
		if slices.Contains([]string{"msg", "srv", "action"}, filepath.Base(filepath.Dir(p.disk.identity(from.name).name))) {
			dirs = append(dirs, filepath.Join(dir, "..", ".."))
		}
	}
	files := make([]string, len(dirs))
	for i, dir := range dirs {
		files[i] = filepath.Join(dir, name)
	}
	return files
}
