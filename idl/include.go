package idl

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// source names a text.
type source struct {
	name   string
	onDisk bool
}

// inclusion is a source read into a scope, or with a nil scope, one that has
// #pragma once.
type inclusion struct {
	source source
	scope  *symbol
}

// identity is the same for all the paths that lead to one file.
func (s source) identity() source {
	if s.onDisk {
		if abs, err := filepath.Abs(s.name); err == nil {
			s.name = abs
		}
		if target, err := filepath.EvalSymlinks(s.name); err == nil {
			s.name = target
		}
	}
	return s
}

// isNew marks s as read in this scope. A scope reads a source once, guarded or
// not, since ROS 2 writes no include guards.
func (p *parser) isNew(s source) bool {
	s = s.identity()
	seen := p.included[inclusion{s, p.scope}] || p.included[inclusion{source: s}]
	p.included[inclusion{s, p.scope}] = true
	return !seen
}

func (p *parser) open(pos Position, s source, text []byte) {
	if len(p.inputs) > p.maxDepth {
		p.tooDeep(pos)
	}
	p.spend(pos, len(text))
	in := &input{source: s, lexer: newLexer(s.name, string(text))}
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
	name := path.Clean(strings.ReplaceAll(spelled[1:last], `\`, "/"))
	p.spend(pos, includeCost+len(from.name))

	for _, key := range []string{path.Join(path.Dir(from.name), name), name} {
		if text, found := p.sources[key]; found {
			if s := (source{name: key}); p.isNew(s) {
				p.open(pos, s, text)
			}
			return
		}
	}
	for _, file := range p.candidates(from.source, pos, filepath.FromSlash(name)) {
		info, err := os.Stat(file)
		if err != nil {
			continue
		}
		// A device or a pipe could block or never end.
		if !info.Mode().IsRegular() {
			p.failAt(pos, "cannot include %q: not a regular file", file)
		}
		if s := (source{name: file, onDisk: true}); p.isNew(s) && info.Size() > 0 {
			text, err := readUpTo(file, min(info.Size(), int64(p.budget)))
			if err != nil {
				p.failAt(pos, "cannot include %q: %w", name, err)
			}
			p.open(pos, s, text)
		}
		return
	}
	p.failAt(pos, "cannot find %q; add its folder with idl.IncludeDirs (-I)", name)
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
		if slices.Contains([]string{"msg", "srv", "action"}, filepath.Base(filepath.Dir(from.identity().name))) {
			dirs = append(dirs, filepath.Join(dir, "..", ".."))
		}
	}
	files := make([]string, len(dirs))
	for i, dir := range dirs {
		files[i] = filepath.Join(dir, name)
	}
	return files
}
