package plan

import (
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
)

// userOp takes a value that has methods for its bytes, or a Conversion. It goes straight to the
// user's code, past the walker's search for what a node is, and never falls back.
type userOp struct {
	op
	content *op // of what a Conversion leads to
	node    *graph.Node
	path    *fieldpath.Step
}

func matchUserCode(c *compiler, leaves []leaf, _ phase) match {
	l := &leaves[0]
	var write writeFunc
	var read readFunc
	switch {
	case l.is(graph.Custom), l.is(graph.MarshaledText), l.is(graph.MarshaledBytes):
		write, read = writeByMethod, readByMethod
	case l.is(graph.Converted) && l.node.Levels == 0: // else the walker counts the depth
		write, read = writeConverted, readConverted
	default:
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		a := &userOp{op: o.running(write, read), node: l.node, path: l.path}
		if l.node.Elem != nil {
			c.need(l.node.Elem, &a.content)
		}
		return &a.op
	}}
}

func writeByMethod(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a, c := o.as[userOp](), cursor{value, base, pos, end}
	e.moveTo(c)
	if a.node.Kind == graph.Custom {
		e.custom(a.node, c.field(o))
	} else {
		e.marshaled(a.node, c.field(o))
	}
	if e.Err != nil {
		return failedIn(&e.path, a.path)
	}
	return o.next, e.cursor(value)
}

func readByMethod(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[userOp](), cursor{value, base, pos, end}
	d.moveTo(c)
	if a.node.Kind == graph.Custom {
		d.custom(a.node, c.field(o))
	} else {
		d.marshaled(a.node, c.field(o))
	}
	if d.Err != nil {
		return failedIn(&d.path, a.path)
	}
	return o.next, d.cursor(value)
}

func writeConverted(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a, c := o.as[userOp](), cursor{value, base, pos, end}
	refusal := a.node.WithWireForm(c.field(o), func(wireForm unsafe.Pointer) bool {
		c = e.execute(a.content, c.on(wireForm))
		return true
	})
	if refusal != nil {
		e.moveTo(c)
		e.Fail(refusal)
	}
	if e.Err != nil {
		return failedIn(&e.path, a.path)
	}
	return o.next, c.on(value)
}

func readConverted(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[userOp](), cursor{value, base, pos, end}
	start := d.offset(pos) // now, since the content may move the origin that pos counts from
	refusal := a.node.FromWireForm(c.field(o), func(wireForm unsafe.Pointer) bool {
		c = d.execute(a.content, c.on(wireForm))
		return d.Err == nil
	})
	if refusal != nil {
		d.Fail(start, refusal)
	}
	if d.Err != nil {
		return failedIn(&d.path, a.path)
	}
	return o.next, c.on(value)
}
