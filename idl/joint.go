package idl

import "github.com/cdr/cdr/xtypes"

// parseJointly reads each file once, however many include it, where reading each on its own
// takes time in proportion to their product. Its error says only that the files need reading apart.
func (p *parser) parseJointly(paths []string) (*xtypes.Schema, error) {
	p.crosstalk = &crosstalk{parser: p, includes: map[source][]source{}, reaches: map[[2]source]bool{}, macros: map[string]*macroUse{}}
	return p.parse(func() {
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
}

// crosstalk stops a parser that reads several files as one text, once a file may mean
// something else than it does on its own. Its note methods do nothing on nil.
type crosstalk struct {
	parser   *parser
	includes map[source][]source
	reaches  map[[2]source]bool // pairs of which the first is known to include the second, at any depth
	macros   map[string]*macroUse
}

// macroUse tells which files have named a macro.
type macroUse struct {
	first, definer string
	shared         bool // a file other than the first has
}

func (c *crosstalk) stop(pos Position) { c.parser.failAt(pos, "the text may depend on another file") }

// noteInclude hears of an #include. A file included in a module is not meant to stand alone.
func (c *crosstalk) noteInclude(pos Position, included *file) {
	if c == nil {
		return
	}
	if c.parser.scope != c.parser.root {
		c.stop(pos)
	}
	from := c.parser.disk.identity(pos.File)
	c.includes[from] = append(c.includes[from], c.parser.disk.identity(included.name))
}

// noteUse hears that the text at pos uses what a file declares, which it must then include.
func (c *crosstalk) noteUse(pos Position, declarer string) {
	if c == nil || pos.File == declarer {
		return
	}
	pair := [2]source{c.parser.disk.identity(pos.File), c.parser.disk.identity(declarer)}
	if !c.reaches[pair] && !c.leads(pair[0], pair[1]) {
		c.stop(pos)
	}
	c.reaches[pair] = true
}

// leads searches the includes breadth first, since most files include what they use themselves.
func (c *crosstalk) leads(from, to source) bool {
	seen := map[source]bool{}
	for queue := []source{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range c.includes[queue[0]] {
			if next == to {
				return true
			}
			if !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return false
}

// noteMacro hears that a macro is used or tested, or changed by #define or #undef.
func (c *crosstalk) noteMacro(name token, changes bool) {
	if c == nil {
		return
	}
	if c.macros[name.text] == nil {
		c.macros[name.text] = &macroUse{first: name.pos.File}
	}
	use := c.macros[name.text]
	use.shared = use.shared || use.first != name.pos.File
	switch {
	case changes && use.shared:
		c.stop(name.pos)
	case changes:
		use.definer = name.pos.File
	case use.definer != "":
		c.noteUse(name.pos, use.definer)
	}
}
