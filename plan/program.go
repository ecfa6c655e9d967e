package plan

import (
	"slices"

	"github.com/cdr/cdr/internal/wire"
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

// opKinds lists them all. The first that matches is taken, and the walker takes the rest.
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
		{"copy", matchCopy},
		{"scalar", matchScalar},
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
	leaves int
	after  phase
	// build completes o, which has its offset, its next op, and the walker as its fallback.
	build func(o op) *op
}

// leaf is a value that a program does not look into.
type leaf struct {
	node   *node
	offset uintptr
	path   *step // outward, up to the program's node
	// record and member are set on the first leaf of each member of an appendable struct,
	// before which the input may end. For a mutable struct they stand in for node and offset,
	// and one past the last member stands for the end of the list.
	record *node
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

// isHeavy reports whether a value has too many leaves to bring into its parent's program.
// That keeps programs linear in the size of the type graph.
func (n *node) isHeavy() bool { return n.weight > 96 }

// linker is the compiler's state for programs. They are built from a list of requests, since a
// recursive type's lead to each other.
type linker struct {
	kinds    []opKind
	built    map[programKey]*op
	requests []request
}

// programKey names the program of a whole value, or of its body: what lies in the scope that
// it fills, after any DHEADER.
type programKey struct {
	node *node
	body bool
}

type request struct {
	programKey
	first **op
}

// onOp lets tests watch the ops that are built.
var onOp = func(kind string, o *op) {}

// programs builds those of all nodes, and returns the root's first op.
func (c *compiler) programs(root *node) *op {
	if c.id&walkerOnly != 0 {
		return newWalkOp([]leaf{{node: tailOf(root)}}, nil)
	}
	c.kinds, c.built = opKinds(), map[programKey]*op{}
	for _, n := range c.all {
		switch {
		case n.kind == kindConverted || n.kind == kindLenient:
			c.need(n.elem, &n.elem.program)
		case n.elem != nil && n.kind != kindPointer:
			c.findRows(n)
		case n.kind == kindUnion && n.extensibility == xtypes.Mutable:
			for _, m := range n.members[1:] {
				c.need(m.node, &m.node.program)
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
func (c *compiler) need(n *node, first **op) {
	c.requests = append(c.requests, request{programKey{n, false}, first})
}

// needBody is need for n's body.
func (c *compiler) needBody(n *node, first **op) {
	c.requests = append(c.requests, request{programKey{n, true}, first})
}

func (c *compiler) buildProgram(key programKey) *op {
	n, at := key.node, anywhere
	if !key.body {
		n.program = c.program(c.ownLeaves(n), at)
		return n.program
	}
	if n.delimited {
		at = afterWord
	}
	return c.program(c.bodyLeaves(n), at)
}

// tailOf returns n as it is read where its scope ends.
func tailOf(n *node) *node {
	if !n.openEnded {
		return n
	}
	return &node{kind: kindTail, elem: n}
}

// isFlat reports whether a value is just its members, one after the other.
func (n *node) isFlat() bool {
	return n.kind == kindStruct && !n.delimited && n.extensibility != xtypes.Mutable && !n.skipsCycle()
}

// skipsCycle reports whether n passes over a recursive type. No pointer stands between its
// levels then, so only the walker can count them.
func (n *node) skipsCycle() bool { return n.skipped && n.reachesCycle }

// ownLeaves returns the leaves of n's own program.
func (c *compiler) ownLeaves(n *node) []leaf {
	if !n.isFlat() {
		return []leaf{{node: n}}
	}
	return flattenMembers(nil, leaf{node: n})
}

// flatten appends what a leaf amounts to within another's program.
func flatten(leaves []leaf, l leaf) []leaf {
	switch {
	case l.node.isNothing():
		return leaves
	case l.node.isHeavy():
		l.shared = true
	case l.node.isFlat():
		return flattenMembers(leaves, l)
	}
	return append(leaves, l)
}

func flattenMembers(leaves []leaf, record leaf) []leaf {
	leaves = record.appendAbsent(leaves)
	for i := range record.node.members {
		leaves = flatten(leaves, record.within(&record.node.members[i]))
	}
	return leaves
}

// within returns the leaf for a member of the record l.
func (l leaf) within(m *member) leaf {
	return leaf{
		node: m.inline, offset: l.offset + m.inlineOffset(), path: &step{m.Name, l.path},
		amongOthers: l.amongOthers || l.node.hasUnserialized,
	}
}

func (l leaf) appendAbsent(leaves []leaf) []leaf {
	if !l.node.hasAbsent {
		return leaves
	}
	return append(leaves, leaf{node: &node{kind: kindAbsent, elem: l.node}, offset: l.offset, path: l.path})
}

// bodyLeaves returns the leaves of n's body.
func (c *compiler) bodyLeaves(n *node) []leaf {
	if n.kind != kindStruct {
		content := *n
		content.delimited = false
		return []leaf{{node: &content}}
	}
	whole := leaf{node: n}
	leaves := whole.appendAbsent(nil)
	for i := range n.members {
		if n.extensibility == xtypes.Mutable {
			leaves = append(leaves, leaf{record: n, member: i})
			continue
		}
		l, first := whole.within(&n.members[i]), len(leaves)
		if i == len(n.members)-1 {
			l.node = tailOf(l.node)
		}
		leaves = flatten(leaves, l)
		if n.extensibility == xtypes.Final || len(leaves) == first {
			continue
		}
		if c.needsGuard(leaves[first:]) {
			l.guarded = true
			leaves = append(leaves[:first], l)
		}
		leaves[first].record, leaves[first].member = n, i
	}
	if n.extensibility == xtypes.Mutable {
		leaves = append(leaves, leaf{record: n, member: len(n.members)})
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
func (l *leaf) is(k kind) bool { return l.isPlain() && l.node.kind == k && !l.node.skipped }

// isPlain reports whether l is a value that needs no treatment of its own.
func (l *leaf) isPlain() bool { return l.node != nil && !l.guarded && !l.shared }
