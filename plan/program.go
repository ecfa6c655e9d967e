package plan

import (
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/xtypes"
)

// This file turns nodes into programs. It flattens a value into leaves, has the kinds of op
// match runs of those, and links the ops that they build.

// opKind is one way to speed up the walker.
type opKind struct {
	name string
	// match says whether the kind takes the first of some leaves, and how many with it.
	match func(c *compiler, leaves []leaf, at phase) match
}

// opKinds lists every kind. The first that matches is taken, and the walker takes a leaf that none does.
func opKinds() []opKind {
	return []opKind{
		{"guard", matchGuard},
		{"scalar members", matchScalarMembers},
		{"member", matchMember},
		{"end of members", matchMembersEnd},
		{"skip", matchSkip},
		{"skip string", matchSkipString},
		{"fixed", matchFixed},
		{"call", matchCall},
		{"stamped", matchStamped},
		{"copy", matchCopy},
		{"scalar", matchScalar},
		{"widen", matchWiden},
		{"time", matchTime},
		{"string", matchString},
		{"delimited", matchDelimited},
		{"copy rows", matchCopyRows},
		{"sequence", matchSequence},
		{"array", matchArray},
		{"short pointer", matchShortPointer},
		{"pointer", matchPointer},
		{"optional", matchOptional},
		{"union", matchUnion},
		{"user code", matchUserCode},
	}
}

// match is an opKind's answer. The zero match is a no.
type match struct {
	leaves int   // how many it takes
	after  phase // of the position where they end
	// build completes o, which has its offset, its next op, and the walker as its fallback.
	build func(o op) *op
}

// leaf is a value that a program does not look into.
type leaf struct {
	node   *graph.Node
	offset uintptr
	path   *fieldpath.Step // outward, up to the program's node
	// record and member are set on the first leaf of each member of an appendable struct,
	// before which the input may end. For a mutable struct they stand in for node and offset,
	// and one past the last member stands for the end of the list.
	record *graph.Node
	member int

	amongOthers bool // the memory between it and its neighbours may be in use
	shared      bool // too heavy to flatten, so it runs its node's program
	guarded     bool // a whole member, whose ops could not tell that the input has ended
	unmatched   bool // the input's headers were not those of its fixed form
}

// phase is what is known of a position at compile time: its remainder by mask+1.
type phase struct{ remainder, mask int }

var (
	anywhere  = phase{}
	afterWord = phase{0, 3}
	atOrigin  = phase{0, 7}
)

// after returns the phase that follows size bytes with an alignment.
func (p phase) after(size, align int) phase {
	if align-1 > p.mask {
		return phase{size & (align - 1), align - 1}
	}
	return phase{(p.remainder + wire.Padding(p.remainder, align) + size&7) & p.mask, p.mask}
}

// isAligned reports whether no padding is needed, whatever the position.
func (p phase) isAligned(align int) bool { return align-1 <= p.mask && p.remainder%align == 0 }

// code holds what was compiled for each node of a graph, by its index. The nodes that the compiler
// makes for itself all have index 0, which stays empty. A body's node shares the index, and so the
// rows, of the one that it was copied from.
type code []nodeCode

type nodeCode struct {
	program *op   // of a whole value, if anything needs one
	rows    *rows // of a collection
}

func (c code) of(n *graph.Node) *nodeCode { return &c[n.Index] }

// compiler makes the programs of one plan in one format. They are built from a list of requests,
// since a recursive type's lead to each other.
type compiler struct {
	*compiled
	kinds    []opKind
	built    map[programKey]*op
	requests []request
	// lastShortRows is the copyRowsOp for short rows that was built last. Ops are built backward.
	lastShortRows *op
}

// programKey names the program of a whole value, or of its body: what lies in the scope that
// it fills, after any DHEADER.
type programKey struct {
	node *graph.Node
	body bool
}

type request struct {
	programKey
	first **op
}

// onOp lets tests watch the ops that are built.
var onOp = func(kind string, o *op) {}

// programs builds the programs and rows of all nodes, and returns the root's first op.
func (c *compiler) programs() *op {
	root := c.node
	if c.id&walkerOnly != 0 {
		return newWalkOp([]leaf{{node: tailOf(root)}}, nil)
	}
	c.kinds, c.built = opKinds(), map[programKey]*op{}
	for _, n := range c.graph.Nodes[1:] {
		switch {
		case n.Kind == graph.Converted || n.Kind == graph.Lenient:
			c.need(n.Elem, &c.code.of(n.Elem).program)
		case n.Elem != nil && n.Kind != graph.Pointer:
			c.findRows(n)
		case n.Kind == graph.Union && n.Extensibility == xtypes.Mutable:
			for _, m := range n.Members[1:] {
				c.need(m.Node, &c.code.of(m.Node).program)
			}
		}
	}
	start := c.program(c.ownLeaves(tailOf(root)), atOrigin)
	for len(c.requests) > 0 {
		r := c.requests[0]
		c.requests = c.requests[1:]
		if c.built[r.programKey] == nil {
			c.built[r.programKey] = c.buildProgram(r.programKey)
		}
		*r.first = c.built[r.programKey]
	}
	return start
}

// need sets *first to the program of a whole n, before the compiler is done.
func (c *compiler) need(n *graph.Node, first **op) {
	c.requests = append(c.requests, request{programKey{n, false}, first})
}

// needBody is need for n's body.
func (c *compiler) needBody(n *graph.Node, first **op) {
	c.requests = append(c.requests, request{programKey{n, true}, first})
}

func (c *compiler) buildProgram(key programKey) *op {
	n, at := key.node, anywhere
	if !key.body {
		program := c.program(c.ownLeaves(n), at)
		if n.Index > 0 {
			c.code.of(n).program = program
		}
		return program
	}
	if n.Delimited {
		at = afterWord
	}
	return c.program(c.bodyLeaves(n), at)
}

// tailOf returns n as it is read where its scope ends.
func tailOf(n *graph.Node) *graph.Node {
	if !n.OpenEnded {
		return n
	}
	return &graph.Node{Kind: graph.Tail, Elem: n}
}

// ownLeaves returns the leaves of n's own program.
func (c *compiler) ownLeaves(n *graph.Node) []leaf {
	if !n.IsFlat() {
		return []leaf{{node: n}}
	}
	return flattenMembers(nil, leaf{node: n})
}

// flatten appends what a leaf amounts to within another's program.
func flatten(leaves []leaf, l leaf) []leaf {
	switch {
	case l.node.IsNothing():
		return leaves
	case l.node.IsHeavy():
		l.shared = true
	case l.node.IsFlat():
		return flattenMembers(leaves, l)
	}
	return append(leaves, l)
}

func flattenMembers(leaves []leaf, record leaf) []leaf {
	leaves = record.appendAbsent(leaves)
	for i := range record.node.Members {
		leaves = flatten(leaves, record.within(&record.node.Members[i]))
	}
	return leaves
}

// within returns the leaf for a member of the record l.
func (l leaf) within(m *graph.Member) leaf {
	return leaf{
		node: m.Inline, offset: l.offset + m.InlineOffset(), path: &fieldpath.Step{Name: m.Name, Next: l.path},
		amongOthers: l.amongOthers || l.node.HasUnserialized,
	}
}

// appendAbsent appends a leaf that sets what the writer's type does not give the record l, if anything.
func (l leaf) appendAbsent(leaves []leaf) []leaf {
	if !l.node.HasAbsent {
		return leaves
	}
	return append(leaves, leaf{node: &graph.Node{Kind: graph.Absent, Elem: l.node}, offset: l.offset, path: l.path})
}

// bodyLeaves returns the leaves of n's body.
func (c *compiler) bodyLeaves(n *graph.Node) []leaf {
	if n.Kind != graph.Struct {
		content := *n
		content.Delimited = false
		return []leaf{{node: &content}}
	}
	whole := leaf{node: n}
	leaves := whole.appendAbsent(nil)
	for i := range n.Members {
		if n.Extensibility == xtypes.Mutable {
			leaves = append(leaves, leaf{record: n, member: i})
			continue
		}
		l, first := whole.within(&n.Members[i]), len(leaves)
		if i == len(n.Members)-1 {
			l.node = tailOf(l.node)
		}
		leaves = flatten(leaves, l)
		if n.Extensibility == xtypes.Final || len(leaves) == first {
			continue
		}
		if c.needsGuard(leaves[first:]) {
			l.guarded = true
			leaves = append(leaves[:first], l)
		}
		leaves[first].record, leaves[first].member = n, i
	}
	if n.Extensibility == xtypes.Mutable {
		leaves = append(leaves, leaf{record: n, member: len(n.Members)})
	}
	return leaves
}

// program returns the first op of a program of its own, which is never nil.
func (c *compiler) program(leaves []leaf, at phase) *op {
	if len(leaves) == 0 {
		return newWalkOp(nil, nil)
	}
	return c.link(leaves, at, nil)
}

// link returns ops that do leaves and then go on with next.
func (c *compiler) link(leaves []leaf, at phase, next *op) *op {
	type choice struct {
		match
		kind  string
		taken []leaf
	}
	var choices []choice
	for len(leaves) > 0 {
		chosen := choice{match: match{leaves: 1}}
		for _, kind := range c.kinds {
			if m := kind.match(c, leaves, at); m.leaves > 0 {
				chosen = choice{match: m, kind: kind.name}
				break
			}
		}
		chosen.taken, leaves, at = leaves[:chosen.leaves], leaves[chosen.leaves:], chosen.after
		choices = append(choices, chosen)
	}
	for _, chosen := range slices.Backward(choices) {
		o := newWalkOp(chosen.taken, next)
		if chosen.build != nil {
			o = chosen.build(op{next: next, fallback: o, offset: chosen.taken[0].offset})
			onOp(chosen.kind, o)
		}
		next = o
	}
	return next
}

// is reports whether l is a value of this kind, with a place in memory, that an op may take.
func (l *leaf) is(k graph.Kind) bool { return l.isPlain() && l.node.Kind == k && !l.node.Skipped }

// isPlain reports whether l is a value that needs no treatment of its own.
func (l *leaf) isPlain() bool { return l.node != nil && !l.guarded && !l.shared }

// swaps reports whether the wire's byte order is not the host's.
func (c *compiler) swaps() bool { return c.format.BigEndian != cpu.IsBigEndian }
