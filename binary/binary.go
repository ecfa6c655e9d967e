// Package binary is a faster drop-in replacement for [encoding/binary]. Change the
// import and nothing else: the names, bytes, counts and errors are the same.
//
// The first use of a type compiles a plan, which later calls find in a cache and
// run as a few copies or vector shuffles. Struct tags are ignored. Calls that
// have no plan, such as those with an unsupported type or a [ByteOrder] of your
// own, go to encoding/binary itself.
//
// Three things differ. A signalling float32 NaN keeps its bits, where
// encoding/binary may make it quiet. [Decode] into a []bool or []int8 accepts a
// longer buffer, where encoding/binary panics. And the slice given to an
// [io.Reader] or [io.Writer] is used again afterwards, so they must not keep it,
// as package io requires.
package binary

import (
	std "encoding/binary"
	"slices"

	"github.com/cdr/cdr/plan/direct"
	"github.com/cdr/cdr/unsafe"
)

// Append appends the bytes of data, as [Write] gives them, to buf.
func Append(buf []byte, order ByteOrder, data any) ([]byte, error) {
	c, o := cached(data), orderOf(order)
	if c == nil || !c.CanEncode(o) || direct.IsNil(data) {
		return appendUnplanned(buf, order, data)
	}
	d, start := c.Data(data), len(buf)
	buf = slices.Grow(buf, d.Size)[:start+d.Size]
	c.Encode(buf[start:], d, o)
	return buf, nil
}

// Encode puts the bytes of data, as [Write] gives them, at the start of buf and
// returns their number. It fails, and changes nothing, if buf is too short.
func Encode(buf []byte, order ByteOrder, data any) (int, error) {
	c, o := cached(data), orderOf(order)
	if c == nil || !c.CanEncode(o) || direct.IsNil(data) {
		return encodeUnplanned(buf, order, data)
	}
	d := c.Data(data)
	if d.Size > len(buf) {
		return 0, errShortBuffer
	}
	c.Encode(buf, d, o)
	return d.Size, nil
}

// Decode fills data, as [Read] does, from the start of buf and returns the number
// of bytes used. It fails, and changes nothing, if buf is too short.
func Decode(buf []byte, order ByteOrder, data any) (int, error) {
	c, o := cached(data), orderOf(order)
	if c == nil || !c.CanDecode(o) || direct.IsNil(data) {
		return decodeUnplanned(buf, order, data)
	}
	d := c.Data(data)
	if d.Size > len(buf) {
		return 0, errShortBuffer
	}
	c.Decode(buf, d, o)
	return d.Size, nil
}

// errShortBuffer is the very error of encoding/binary, which does not export it.
var _, errShortBuffer = std.Encode(nil, LittleEndian, true)

// orderOf returns 0 for a ByteOrder that encoding/binary does not define.
func orderOf(order ByteOrder) (o direct.Order) {
	// Comparing the interfaces themselves would call into the runtime, and a switch
	// would jump where these compile to conditional moves.
	key := unsafe.TypeKey(order)
	if key == littleKey {
		o = direct.LittleOrder
	}
	if key == bigKey {
		o = direct.BigOrder
	}
	if key == nativeKey {
		o = direct.HostOrder
	}
	return o
}

var littleKey, bigKey, nativeKey = unsafe.TypeKey(LittleEndian), unsafe.TypeKey(BigEndian), unsafe.TypeKey(NativeEndian)
