package idl

import "github.com/cdr/cdr/xtypes"

// crosstalk watches a parser that reads several files as one text, for signs that a file
// may mean something else than it does on its own. Its methods do nothing on nil.
type crosstalk struct {
	found     bool
	firstUser map[string]string // by macro, the first file to name it
	shared    map[string]bool   // macros that another file names too
	changed   map[string]bool   // macros that a file defines or undefines
}

func (c *crosstalk) noteMacro(name token, changes bool) {
	if c == nil {
		return
	}
	if c.firstUser[name.text] == "" {
		c.firstUser[name.text] = name.pos.File
	}
	c.shared[name.text] = c.shared[name.text] || c.firstUser[name.text] != name.pos.File
	c.changed[name.text] = c.changed[name.text] || changes
	c.found = c.found || c.shared[name.text] && c.changed[name.text]
}

// noteLookup hears that scope has a name. If one around it has another, the nearer may
// be from a file that was not included.
func (c *crosstalk) noteLookup(scope *symbol, parts []string, found *symbol) {
	for outer := scope.parent; c != nil && outer != nil; outer = outer.parent {
		s, matched := outer.descend(parts)
		c.found = c.found || matched == len(parts) && s != found
	}
}

// noteInclude hears of an #include. A file included in a module is not meant to stand alone.
func (c *crosstalk) noteInclude(scope *symbol) {
	if c != nil && scope.parent != nil {
		c.found = true
	}
}

// parseJointly reads each file once, however many include it, where reading each on its own
// takes time in proportion to their product. It returns nil if that is needed all the same:
// to tell faults apart, or for crosstalk.
func (p *parser) parseJointly(paths []string) *xtypes.Schema {
	p.crosstalk = &crosstalk{firstUser: map[string]string{}, shared: map[string]bool{}, changed: map[string]bool{}}
	schema, err := p.parse(func() {
		for _, path := range paths {
			pos := Position{path, 1, 1}
			f := p.onDisk(pos, path)
			if f == nil {
				p.failAt(pos, "no such file")
			}
			if p.isNew(f) {
				p.budget, p.cursor = p.maxSize, cursor{scope: p.root}
				p.load(pos, f)
				p.definitions(pos, f)
			}
		}
	})
	if err != nil || p.crosstalk.found {
		return nil
	}
	return schema
}
