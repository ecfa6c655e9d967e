package gen

import (
	"cmp"
	"math"
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// breakCycles moves the types of packages that would import each other to one that they
// share, and leaves aliases behind. IDL allows such cycles, since a module can be reopened.
func (g *generator) breakCycles() {
	for _, cycle := range g.importCycles() {
		importPath := cycle[0].path + "_shared"
		for g.files[importPath] != nil {
			importPath += "_"
		}
		shared := g.file(importPath)
		shared.shared = true
		for _, f := range cycle {
			for _, d := range f.types {
				if d.aliasOf == nil {
					d.aliasOf = shared.add(d.Type)
				}
			}
		}
	}
	g.redirect()
}

// importCycles returns each largest set of files that all lead to each other, sorted by path.
func (g *generator) importCycles() (cycles [][]*file) {
	files, imports := g.sortedFiles(), map[*file][]*file{}
	for _, f := range files {
		imports[f] = f.dependencies()
	}
	// This is Tarjan's algorithm, with a file's place on the stack as its index.
	var stack []*file
	lowest := map[*file]int{}
	var visit func(f *file)
	visit = func(f *file) {
		place := len(stack)
		stack, lowest[f] = append(stack, f), place
		for _, next := range imports[f] {
			if _, seen := lowest[next]; !seen {
				visit(next)
			}
			lowest[f] = min(lowest[f], lowest[next])
		}
		if lowest[f] < place {
			return
		}
		component := stack[place:]
		stack = stack[:place]
		for _, member := range component {
			lowest[member] = math.MaxInt
		}
		if len(component) > 1 {
			cycles = append(cycles, slices.SortedFunc(slices.Values(component), func(a, b *file) int { return cmp.Compare(a.path, b.path) }))
		}
	}
	for _, f := range files {
		if _, seen := lowest[f]; !seen {
			visit(f)
		}
	}
	return cycles
}

// dependencies returns the files whose types f may name, some of them repeatedly.
func (f *file) dependencies() (files []*file) {
	var used []*declared
	for _, d := range f.types {
		used = append(used, f.uses(d.Type)...)
	}
	for _, c := range f.constants {
		used = append(used, f.uses(&xtypes.Type{Elem: c.Type})...)
	}
	for _, d := range used {
		files = append(files, d.file)
	}
	return files
}
