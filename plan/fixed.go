package plan

import (
	"math"

	"github.com/cdr/cdr/unsafe"
)

// Fixed converts values that are only scalars and headers, at offsets known in advance, with
// the vector kernels.
type Fixed struct {
	// Size is a value's wire size, with any padding before it.
	Size           int
	Encode, Decode *unsafe.Mover // nil if no memory is touched

	headers   []headerWord
	clocks    []clockColumn
	hasChecks bool // so encoding may fail
	at        phase
}

// headerWord is a word of a DHEADER or a member's header, as it lies on the wire.
type headerWord struct {
	at         uintptr
	word, mask uint32 // the bits outside mask are the writer's choice
}

// clockColumn is a time or a duration in each value, which no kernel converts.
type clockColumn struct {
	clock
	at, offset, stride uintptr
}

// Fixed returns the form of a value in a C layout, which also holds for values in a row, if
// it has one.
func (c *Codec) Fixed() (*Fixed, bool) {
	r, p := c.usual, c.usual.plan
	if r.err != nil {
		return nil, false
	}
	m, ok := (&compiler{compiled: r}).mapRow(r.node, 0)
	if !ok || len(m.moves) == 0 {
		return nil, false
	}
	return m.fixed(0, p.layout.Size, r.node.HasUnserialized), true
}

// write converts count values, and reports whether they were valid.
func (f *Fixed) write(dst, src unsafe.Pointer, count int) bool {
	if f.Encode == nil {
		clear(unsafe.Bytes(dst, count*f.Size))
	} else if !f.Encode.Move(dst, src, count) {
		return false
	}
	for _, h := range f.headers {
		for i, at := 0, h.at; i < count; i, at = i+1, at+uintptr(f.Size) {
			unsafe.Store32(unsafe.Add(dst, at), h.word)
		}
	}
	for i := range f.clocks {
		if !f.clocks[i].writeAll(dst, src, count, uintptr(f.Size)) {
			return false
		}
	}
	return true
}

// read converts count values, and reports whether they were valid and had the reader's headers.
func (f *Fixed) read(dst, src unsafe.Pointer, count int) bool {
	for _, h := range f.headers {
		var differ uint32
		for i, at := 0, h.at; i < count; i, at = i+1, at+uintptr(f.Size) {
			differ |= unsafe.Load32(unsafe.Add(src, at)) ^ h.word
		}
		if differ&h.mask != 0 {
			return false
		}
	}
	ok := f.Decode == nil || f.Decode.Move(dst, src, count)
	for i := 0; ok && i < len(f.clocks); i++ {
		ok = f.clocks[i].readAll(dst, src, count, uintptr(f.Size))
	}
	return ok
}

func (c *clockColumn) writeAll(dst, src unsafe.Pointer, count int, size uintptr) bool {
	for i := range uintptr(count) {
		if !c.write(unsafe.Add(dst, c.at+i*size), unsafe.Add(src, c.offset+i*c.stride)) {
			return false
		}
	}
	return true
}

func (c *clockColumn) readAll(dst, src unsafe.Pointer, count int, size uintptr) bool {
	for i := range uintptr(count) {
		if !c.read(unsafe.Add(dst, c.offset+i*c.stride), unsafe.Add(src, c.at+i*size)) {
			return false
		}
	}
	return true
}

func (f *Fixed) startsAt(pos uintptr) bool { return int(pos)&f.at.mask == f.at.remainder }

// sizeOf returns the wire size of count values, or math.MaxInt if it is larger.
func (f *Fixed) sizeOf(count int) int { return int(min(uint64(count)*uint64(f.Size), math.MaxInt)) }

// fitting returns how many of count values fit before the cursor's end.
func (f *Fixed) fitting(count int, c cursor) int {
	if room := int(c.end - c.pos); f.sizeOf(count) > room {
		return room / f.Size
	}
	return count
}
