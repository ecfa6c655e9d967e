package plan

import "github.com/cdr/cdr/unsafe"

// The ops here go straight to a user's code, past the walker's search for what a node is.

// userOp takes a value that has methods for its bytes, or a Conversion.
type userOp struct {
	op
	content *op // of what a Conversion leads to
	node    *node
	path    *step
}

func matchUserCode(c *compiler, leaves []leaf, _ phase) match {
	l := &leaves[0]
	var write writeFunc
	var read readFunc
	switch {
	case l.is(kindCustom), l.is(kindMarshaledText), l.is(kindMarshaledBytes):
		write, read = writeByMethod, readByMethod
	case l.is(kindConverted) && l.node.levels == 0:
		write, read = writeConverted, readConverted
	default:
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		a := &userOp{op: o.running(write, read), node: l.node, path: l.path}
		if l.node.elem != nil {
			c.need(l.node.elem, &a.content)
		}
		return &a.op
	}}
}

func writeByMethod(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a, c := o.as[userOp](), cursor{value, base, pos, end}
	e.moveTo(c)
	if a.node.kind == kindCustom {
		e.custom(a.node, c.field(o))
	} else {
		e.marshaled(a.node, c.field(o))
	}
	if e.Err != nil {
		return e.path.failedIn(a.path)
	}
	return o.next, e.cursor(value)
}

func readByMethod(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[userOp](), cursor{value, base, pos, end}
	d.moveTo(c)
	if a.node.kind == kindCustom {
		d.custom(a.node, c.field(o))
	} else {
		d.marshaled(a.node, c.field(o))
	}
	if d.Err != nil {
		return d.path.failedIn(a.path)
	}
	return o.next, d.cursor(value)
}

func writeConverted(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a, c := o.as[userOp](), cursor{value, base, pos, end}
	refusal := a.node.withWireForm(c.field(o), func(wireForm unsafe.Pointer) bool {
		c = e.execute(a.content, c.on(wireForm))
		return true
	})
	if refusal != nil {
		e.moveTo(c)
		e.Fail(refusal)
	}
	if e.Err != nil {
		return e.path.failedIn(a.path)
	}
	return o.next, c.on(value)
}

func readConverted(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[userOp](), cursor{value, base, pos, end}
	refusal := a.node.fromWireForm(c.field(o), func(wireForm unsafe.Pointer) bool {
		c = d.execute(a.content, c.on(wireForm))
		return d.Err == nil
	})
	if refusal != nil {
		d.Fail(d.offset(pos), refusal)
	}
	if d.Err != nil {
		return d.path.failedIn(a.path)
	}
	return o.next, c.on(value)
}
