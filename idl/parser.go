package idl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// What counts against MaxSize besides the text, in bytes. These make the limit
// bound the work of everything that a few bytes can repeat.
const (
	tokenCost   = 256  // a token that a macro yields or that waits in a run, or an item of a list
	memberCost  = 32   // a member, declared or inherited
	linkCost    = 8    // a typedef or collection on the way to an element
	includeCost = 2048 // a search for a file
	// literalsPerByte prices the search of an enum for each value of it.
	literalsPerByte = 16
	keptCost        = 128 // a token that a #define or a key list keeps
)

// parser is a recursive-descent parser. It reports a fault by panicking with an
// *Error, which parse recovers.
type parser struct {
	config
	cursor
	budget, depth int
	warned        map[string]bool

	disk      *disk
	included  map[inclusion]bool
	files     map[request]*file
	crosstalk *crosstalk
	macros    map[string]*macro

	root        *symbol
	annotations map[string]bool // declared with @annotation
	keylists    []keylist
	forward     []*symbol
	standIns    []unreadable
	primitives  [xtypes.WChar + 1]*xtypes.Type
	symbols     map[*xtypes.Type]*symbol
	positions   map[*xtypes.Type]Position
	schema      xtypes.Schema

	constantPositions map[string]Position
}

// cursor is a place in the text.
type cursor struct {
	inputs   []*input
	tok      token
	remark   string  // of the token before tok
	queue    []token // what follows tok
	buffer   []token // storage for queue
	detached bool    // queue is all there is; see within

	scope    *symbol
	defaults moduleDefaults
}

func newParser(opts []Option) *parser {
	p := &parser{
		config:      config{defines: map[string]string{}, maxSize: DefaultMaxSize, maxDepth: DefaultMaxDepth},
		warned:      map[string]bool{},
		disk:        newDisk(),
		included:    map[inclusion]bool{},
		files:       map[request]*file{},
		macros:      map[string]*macro{},
		root:        &symbol{kind: moduleSymbol},
		annotations: map[string]bool{},
		symbols:     map[*xtypes.Type]*symbol{},
		positions:   map[*xtypes.Type]Position{},

		constantPositions: map[string]Position{},
	}
	for _, opt := range opts {
		opt(&p.config)
	}
	for name, value := range p.defines {
		p.macros[name] = &macro{body: slices.Collect(tokensAt(Position{}, value))}
	}
	p.budget, p.scope = p.maxSize, p.root
	return p
}

func (p *parser) parseFile(path string) (*xtypes.Schema, error) {
	text, err := p.disk.read(path, p.maxSize)
	if err != nil {
		return nil, err
	}
	return p.parseMain(&file{source: source{name: path, onDisk: true}, id: p.disk.identity(path), text: text, loaded: true})
}

func (p *parser) parseMain(main *file) (*xtypes.Schema, error) {
	p.isNew(main)
	return p.parse(func() { p.definitions(Position{main.name, 1, 1}, main) })
}

// parse returns the schema that read declares.
func (p *parser) parse(read func()) (schema *xtypes.Schema, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			err = fault
		default:
			panic(fault)
		}
	}()
	read()
	for _, s := range p.forward {
		if s.used && !s.defined {
			p.failAt(s.pos, "%v %s is declared and used, but never defined", s.typ.Kind, s.name)
		}
	}
	p.applyKeylists()
	p.dropUnreadable()
	if fault, ok := errors.AsType[*xtypes.TypeError](xtypes.ValidateAll(p.schema.Types)); ok {
		return nil, &Error{p.positions[fault.Type], fault}
	}
	return &xtypes.Schema{Types: dependencyOrder(p.schema.Types), Constants: p.schema.Constants}, nil
}

// definitions reads a whole file.
func (p *parser) definitions(pos Position, f *file) {
	p.open(pos, f)
	for p.next(); p.tok.kind != endToken; {
		p.definition()
	}
}

// dependencyOrder moves types that were used ahead of their definition forward.
func dependencyOrder(types []*xtypes.Type) []*xtypes.Type {
	var ordered []*xtypes.Type
	seen := map[*xtypes.Type]bool{}
	var visit func(*xtypes.Type)
	visit = func(t *xtypes.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		for c := range t.Children() {
			visit(c)
		}
		if t.Name != "" {
			ordered = append(ordered, t)
		}
	}
	for _, t := range types {
		visit(t)
	}
	return ordered
}

func (p *parser) failAt(pos Position, format string, args ...any) {
	panic(&Error{pos, fmt.Errorf(format, args...)})
}

func (p *parser) fail(format string, args ...any) { p.failAt(p.tok.pos, format, args...) }

func (p *parser) warn(pos Position, format string, args ...any) {
	if p.onWarning == nil {
		return
	}
	if err := fmt.Errorf(format, args...); !p.warned[err.Error()] {
		p.warned[err.Error()] = true
		p.onWarning(&Error{pos, err})
	}
}

func (p *parser) spend(pos Position, bytes int) {
	if bytes > p.budget {
		p.tooLarge(pos)
	}
	p.budget -= bytes
}

// hold appends t to tokens that are read later. They take far more memory than their text.
func (p *parser) hold(tokens []token, t token) []token {
	if len(tokens) >= max(p.maxSize, DefaultMaxSize)/tokenCost {
		p.tooLarge(t.pos)
	}
	return append(tokens, t)
}

// split returns the tokens of text that stands inside a token, all of them at pos.
func (p *parser) split(pos Position, text string) (tokens []token) {
	for t := range tokensAt(pos, text) {
		tokens = p.hold(tokens, t)
	}
	return tokens
}

func (p *parser) pastLimit(pos Position, format string, args ...any) {
	panic(&Error{pos, wire.Errorf(xtypes.ErrLimit, format, args...)})
}

func (p *parser) tooLarge(pos Position) {
	p.pastLimit(pos, "the text and what it expands to exceed %d bytes; raise idl.MaxSize", p.maxSize)
}

// nest enters a level of recursion, and returns the function that leaves it.
func (p *parser) nest(pos Position) (leave func()) {
	p.depth++
	if p.depth > p.maxDepth {
		p.tooDeep(pos)
	}
	return func() { p.depth-- }
}

func (p *parser) tooDeep(pos Position) {
	p.pastLimit(pos, "nesting is deeper than %d levels; raise idl.MaxDepth", p.maxDepth)
}

// here is a call so that it is evaluated before a later call that moves on.
func (p *parser) here() Position { return p.tok.pos }

// next returns the current token and moves on.
func (p *parser) next() token {
	current := p.tok
	if !p.detached {
		p.remark = current.remark
	}
	if len(p.queue) == 0 && p.detached {
		p.tok = token{pos: current.pos}
		return current
	}
	if len(p.queue) == 0 {
		p.buffer = p.preprocess(p.buffer)
		p.queue = p.buffer
	}
	p.tok, p.queue = p.queue[0], p.queue[1:]
	if p.tok.kind == invalidToken {
		p.fail("%s", p.tok.text)
	}
	return current
}

// within has read consume exactly the given tokens, in place of the text.
func (p *parser) within(pos Position, tokens []token, read func()) {
	defer p.nest(pos)()
	tok, queue, detached := p.tok, p.queue, p.detached
	p.tok, p.queue, p.detached = token{pos: pos}, tokens, true
	p.next()
	read()
	if p.tok.kind != endToken {
		p.fail("unexpected %v", p.tok)
	}
	p.tok, p.queue, p.detached = tok, queue, detached
}

func (p *parser) accept(text string) bool {
	found := p.tok.text == text
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.fail("expected %q, found %v", text, p.tok)
	}
}

// identifier reads a name. Keywords pass, since ROS 2 does not escape them.
func (p *parser) identifier() string {
	name := strings.TrimPrefix(p.tok.text, "_")
	if p.tok.kind != wordToken || name == "" || isDigit(name[0]) {
		p.fail("expected a name, found %v", p.tok)
	}
	p.next()
	return name
}

// until returns the tokens before the first of stops that is outside brackets.
func (p *parser) until(stops ...string) []token {
	var tokens []token
	for open := 0; ; tokens = p.hold(tokens, p.next()) {
		for _, stop := range stops {
			if open == 0 && p.tok.text == stop {
				return tokens
			}
		}
		switch p.tok.text {
		case "(", "[", "{":
			open++
		case ")", "]", "}":
			open--
		}
		if open < 0 || p.tok.kind == endToken {
			p.expect(stops[0])
		}
	}
}
