package plan

import (
	std "unsafe"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

// Shortcut is a plan in one format whose payload is just a header and what the ops make of the
// value. Small messages spend much of their time getting to their first op, so the usual steps
// are methods that inline, and a caller that has a Shortcut at hand pays for no other call.
type Shortcut struct {
	start *op
	// flat is the size of a body that is a copy of the value's first bytes, or else 0.
	flat int
	// headerWord is header, if the ops alone can decode too; else it is no 32-bit word.
	headerWord uint64
	header     [wire.HeaderSize]byte
	format     wire.Format
	isFlat     bool // and copyFlat can move it
	plan       *Plan
	root       *root
}

// Encoding and Decoding are the state of one call, which the caller keeps on its stack.
type (
	Encoding = encoder
	Decoding = decoder
)

// Shortcut returns the plan's shortcut for these options, or nil.
func (p *Plan) Shortcut(o *Options) *Shortcut {
	p.root(o.variant)
	return p.shortcuts[o.shortcut%shortcuts].Load()
}

// Plan returns the plan that s is for.
func (s *Shortcut) Plan() *Plan { return s.plan }

// IsFlat reports whether to use AppendFlat and DecodeFlat.
func (s *Shortcut) IsFlat() bool { return s.isFlat }

// Fits reports whether dst has the capacity that Encode and AppendFlat need.
func (s *Shortcut) Fits(dst []byte) bool { return cap(dst)-len(dst)-wire.HeaderSize > s.flat }

// begin writes the header after dst, which fits, and returns the body's address.
func (s *Shortcut) begin(dst []byte) unsafe.Pointer {
	header := std.Add(unsafe.Base(dst), len(dst))
	*(*bytes4)(header) = s.header
	return std.Add(header, wire.HeaderSize)
}

// AppendFlat appends the payload of v.
func (s *Shortcut) AppendFlat(dst []byte, v unsafe.Pointer) []byte {
	inline(func() { copyFlat(s.begin(dst), v, uintptr(s.flat)) })
	return unsafe.Extend(dst, wire.HeaderSize+s.flat)
}

// Encode appends the payload of v, given a zero e. The result only holds if e.Err is nil.
func (s *Shortcut) Encode(e *Encoding, dst []byte, v unsafe.Pointer, o *Options, full wire.Overflow) []byte {
	return inlineValue(func() []byte {
		e.Buf, e.Origin = unsafe.Extend(dst, cap(dst)-len(dst)), len(dst)+wire.HeaderSize
		e.Format, e.Overflow, e.maxDepth = s.format, full, o.maxDepth
		s.begin(dst)
		shift := e.Origin & 7 // as in window, whose checks Fits has made
		c := cursor{unsafe.Hide(v), std.Add(unsafe.Base(dst), shift), uintptr(e.Origin - shift), uintptr(cap(dst) - shift)}
		c = unsafe.HideOf(e).execute(s.start, c)
		return unsafe.Extend(e.Buf, int(c.pos-c.end))
	})
}

// Failure returns the error of an Encode after start bytes.
func (s *Shortcut) Failure(e *Encoding, start int) error { return e.failure(s.plan, start) }

// Leads reports whether data has a body, under exactly the header that s writes.
func (s *Shortcut) Leads(data []byte) bool {
	return len(data) > wire.HeaderSize && s.headerWord == uint64(unsafe.Load32(unsafe.Base(data)))
}

// IsWhole reports whether data, which s leads, is for DecodeFlat.
func (s *Shortcut) IsWhole(data []byte) bool { return s.isFlat && len(data)-wire.HeaderSize == s.flat }

// DecodeFlat decodes data into v.
func (s *Shortcut) DecodeFlat(data []byte, v unsafe.Pointer) {
	inline(func() { copyFlat(v, std.Add(unsafe.Base(data), wire.HeaderSize), uintptr(s.flat)) })
}

// Decode decodes data, which s leads, into v, given a zero d. It returns how many bytes are left.
func (s *Shortcut) Decode(d *Decoding, data []byte, v unsafe.Pointer, o *Options) uintptr {
	return inlineValue(func() uintptr {
		d.start(data, o)
		d.Origin, d.Format = wire.HeaderSize, s.format
		body := std.Add(unsafe.Base(data), wire.HeaderSize)
		c := unsafe.HideOf(d).execute(s.start, cursor{unsafe.Hide(v), body, 0, uintptr(len(data) - wire.HeaderSize)})
		d.release()
		return c.end - c.pos
	})
}

// IsDone reports whether Decode has succeeded.
func (d *Decoding) IsDone(left uintptr) bool { return left <= 3 && d.Err == nil }

// Finish completes a Decode that is not done: it has failed, or left some bytes.
func (s *Shortcut) Finish(d *Decoding, left uintptr) error {
	if d.Err == nil {
		if d.Pos, d.End = len(d.Buf)-int(left), len(d.Buf); d.checkTrailing(s.root) {
			return nil
		}
	}
	return s.plan.decodeError(d, s.root)
}
