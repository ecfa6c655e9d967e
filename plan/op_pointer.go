package plan

import (
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// An op that runs another program must go on with the cursor that it gets back, since that
// program may have moved the buffer.

// pointerOp takes what a pointer points to.
type pointerOp struct {
	op
	content *op
	node    *graph.Node
	path    *fieldpath.Step
}

func matchPointer(c *compiler, leaves []leaf, _ phase) match {
	l := &leaves[0]
	if !l.is(graph.Pointer) {
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		a := &pointerOp{op: o.running(writePointer, readPointer), node: l.node, path: l.path}
		c.need(l.node.Elem, &a.content)
		return &a.op
	}}
}

func writePointer(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a, c := o.as[pointerOp](), cursor{value, base, pos, end}
	target := *(*unsafe.Pointer)(c.field(o))
	if target == nil || a.node.Levels > 0 && !e.descend(a.node, target, 1) {
		return o.fallback, c
	}
	c = e.execute(a.content, c.on(target))
	if e.Err != nil {
		return failedIn(&e.path, a.path)
	}
	e.depth -= int32(a.node.Levels)
	return o.next, c.on(value)
}

func readPointer(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[pointerOp](), cursor{value, base, pos, end}
	n, pointer := a.node, (*unsafe.Pointer)(c.field(o))
	if !d.mayDescend(n) {
		return o.fallback, c
	}
	if *pointer == nil || n.Account.MayHoldPacket() || !d.claim(*pointer, n.Stride) {
		if !d.tryCharge(cost(1, n.Stride)) {
			return o.fallback, c
		}
		d.newTarget(n, pointer, d.offset(pos))
	}
	d.depth += int32(n.Levels)
	c = d.execute(a.content, c.on(*pointer))
	d.depth -= int32(n.Levels)
	if d.Err != nil {
		return failedIn(&d.path, a.path)
	}
	return o.next, c.on(value)
}

// shortPointerOp takes a pointer to a few bytes that are the same in memory and on the wire.
// They are all of the target and hold no pointer, so a new target may be a piece of a block.
type shortPointerOp struct {
	op
	placement
	account *alloc.Account
}

func matchShortPointer(c *compiler, leaves []leaf, at phase) match {
	if !leaves[0].is(graph.Pointer) {
		return match{}
	}
	b := c.wholeBlock(leaves[0].node.Elem)
	if b.size == 0 || b.size > alloc.MaxPiece || b.swapWidth > 0 {
		return match{}
	}
	return match{1, at.after(b.size, b.align), func(o op) *op {
		o.fallback = matchPointer(c, leaves, at).build(o)
		return &(&shortPointerOp{o.running(writeShortPointer, readShortPointer), placed(b.size, b.align), leaves[0].node.Account}).op
	}}
}

func writeShortPointer(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	a, c := o.as[shortPointerOp](), cursor{value, base, pos, end}
	target := *(*unsafe.Pointer)(c.field(o))
	at, next := a.place(pos)
	if target == nil || next > end {
		return o.fallback, c
	}
	c.pad(at, next)
	unsafe.CopyShort(c.wire(at), target, a.size)
	return o.next, c.movedTo(next)
}

func readShortPointer(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[shortPointerOp](), cursor{value, base, pos, end}
	pointer := (*unsafe.Pointer)(c.field(o))
	at, next := a.place(pos)
	if next > end {
		return o.fallback, c
	}
	if *pointer == nil {
		if a.size > d.block.Room || !d.tryCharge(cost(1, a.size)) {
			return o.fallback, c
		}
		*pointer = d.block.Cut(a.size, sliceMask)
	} else if a.account.MayHoldPacket() || !d.tryReuse(*pointer, a.size) {
		return o.fallback, c
	}
	unsafe.CopyShort(*pointer, c.wire(at), a.size)
	return o.next, c.movedTo(next)
}

// callOp takes a value in place that has a program of its own: one too heavy to flatten, or
// an XCDR1 struct whose program may end early.
type callOp struct {
	op
	content   *op
	skipsRest bool // of the scope, which holds members that the reader lacks
	path      *fieldpath.Step
}

func matchCall(c *compiler, leaves []leaf, _ phase) match {
	l := &leaves[0]
	if l.node == nil || l.guarded {
		return match{}
	}
	n, need := l.node, c.needBody
	switch {
	case l.shared:
		need = c.need
	case n.Kind == graph.Tail && n.Elem.Kind == graph.Struct && !n.Elem.SkipsCycle():
		n = n.Elem
	case n.Kind != graph.Struct || n.Extensibility != xtypes.Mutable || n.Delimited || n.SkipsCycle():
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		a := &callOp{op: o.running(writeCall, readCall), skipsRest: n != l.node && n.Extensibility == xtypes.Appendable, path: l.path}
		need(n, &a.content)
		return &a.op
	}}
}

func writeCall(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a := o.as[callOp]()
	c := e.execute(a.content, cursor{unsafe.Add(value, o.offset), base, pos, end})
	if e.Err != nil {
		return failedIn(&e.path, a.path)
	}
	return o.next, c.on(value)
}

func readCall(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a := o.as[callOp]()
	c := d.execute(a.content, cursor{unsafe.Add(value, o.offset), base, pos, end})
	if d.Err != nil {
		return failedIn(&d.path, a.path)
	}
	if a.skipsRest && c.pos < c.end {
		c.pos, d.inexact = c.end, true
	}
	return o.next, c.on(value)
}
