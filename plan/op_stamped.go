package plan

import "github.com/cdr/cdr/unsafe"

// stampedOp takes 8 bytes and then a string, as the header of nearly every ROS 2 message is.
type stampedOp struct {
	op
	placement
	textOffset uintptr
	text       stringRun
	// rest takes the string alone, if it is not short: it is the fallback of that string's own op.
	rest *op
}

func matchStamped(c *compiler, leaves []leaf, at phase) match {
	stamp, count, after := c.copyAt(leaves, at)
	text := c.stringsAt(leaves[count:])
	if b := stamp.block; b.size != 8 || b.swapWidth > 0 || stamp.afterBools > 0 || text.count != 1 {
		return match{}
	}
	return match{count + 1, anywhere, func(o op) *op {
		rest := c.link(leaves[count:count+1], after, o.next).fallback
		return &(&stampedOp{o.running(writeStamped, readStamped), placed(8, stamp.block.align), leaves[count].offset, text, rest}).op
	}}
}

func writeStamped(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	a, c := o.as[stampedOp](), cursor{value, base, pos, end}
	at, after := a.place(pos)
	if after > end {
		return o.fallback, c
	}
	*(*unsafe.Bytes8)(c.wire(pos)) = unsafe.Bytes8{} // the padding
	*(*unsafe.Bytes8)(c.wire(at)) = *(*unsafe.Bytes8)(c.field(o))
	next, ok := a.text.writeShort(*(*string)(unsafe.Add(value, a.textOffset)), c.movedTo(after))
	if !ok {
		return a.rest, c.movedTo(after)
	}
	return o.next, c.movedTo(next)
}

func readStamped(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[stampedOp](), cursor{value, base, pos, end}
	at, after := a.place(pos)
	if after > end {
		return o.fallback, c
	}
	*(*unsafe.Bytes8)(c.field(o)) = *(*unsafe.Bytes8)(c.wire(at))
	next := a.text.readShort((*string)(unsafe.Add(value, a.textOffset)), c.movedTo(after), d)
	if next == 0 {
		return a.rest, c.movedTo(after)
	}
	return o.next, c.movedTo(next)
}
