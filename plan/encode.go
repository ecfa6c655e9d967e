package plan

import (
	"sync"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/unsafe"
)

// encoder is the state of one call.
type encoder struct {
	wire.Output
	root    *compiled
	options *Options
	user    *userState
	path    fieldpath.Path
	ancestry
}

// Append appends v's payload to dst. On an error it returns dst as given.
func (c *Codec) Append(dst []byte, v unsafe.Pointer) (payload []byte, err error) {
	payload, _, err = c.encode(dst, v, wire.Grow)
	return
}

// MarshalTo writes v's payload at the start of buf and returns its length.
func (c *Codec) MarshalTo(buf []byte, v unsafe.Pointer) (int, error) {
	written, _, err := c.encode(buf[:0:len(buf)], v, wire.Refuse)
	return len(written), err
}

// scratch is where a value is encoded to learn its size. It grows with the payloads, up to
// wire.MaxScratch. What does not fit is only counted, and so is bulk data, so measuring takes
// the same checks as encoding and none of its long copies.
type scratch struct{ bytes []byte }

var scratches = sync.Pool{New: func() any { return &scratch{make([]byte, 0, wire.MinScratch)} }}

// release gives s back, with the buffer that it has grown into.
func (s *scratch) release(written []byte) {
	if cap(written) > cap(s.bytes) && cap(written) <= 2*wire.MaxScratch {
		s.bytes = written[:0]
	}
	scratches.Put(s)
}

// Size returns the length of v's payload.
func (c *Codec) Size(v unsafe.Pointer) (int, error) {
	if r := c.usual; r.copySize > 0 && r.encodeErr == nil && v != nil && c.options.flags&rtpsPadding == 0 {
		return r.headerSize + r.copySize, nil
	}
	space := scratches.Get().(*scratch)
	written, dropped, err := c.encode(space.bytes, v, wire.Drop)
	space.release(written)
	return dropped + len(written), err
}

// Marshal returns v's payload in one new allocation.
func (c *Codec) Marshal(v unsafe.Pointer) ([]byte, error) {
	var size int
	if estimate := &c.usual.estimate; estimate.base > 0 && v != nil {
		size = estimate.of(v)
	} else {
		space, whenFull := scratches.Get().(*scratch), wire.Drop
		if c.usual.encodesOnce {
			whenFull = wire.Grow
		}
		written, dropped, err := c.encode(space.bytes, v, whenFull)
		var payload []byte
		if err == nil && dropped == 0 {
			payload = make([]byte, len(written)) // with the copy, the compiler skips the zeroing
			copy(payload, written)
		}
		space.release(written)
		if dropped == 0 {
			return payload, err
		}
		size = dropped + len(written)
	}
	payload, _, err := c.encode(unsafe.Bytes(unsafe.Unzeroed(size), size)[:0], v, wire.Grow)
	if err != nil {
		return nil, err
	}
	return payload[:len(payload):len(payload)], nil // which hides what was not written
}

// encode appends v's payload to dst, and also returns how many bytes it only counted. On an
// error it returns dst as given. A small message spends much of its time getting to its first
// op, so the usual call goes straight there, and one that needs no op does without a state.
func (c *Codec) encode(dst []byte, v unsafe.Pointer, whenFull wire.Overflow) (payload []byte, dropped int, err error) {
	inline.Frame(func() {
		r := c.usual
		if cap(dst)-len(dst) < c.minRoom || v == nil {
			payload, dropped, err = c.encodeChecked(dst, v, whenFull)
			return
		}
		// minRoom leaves a byte after the header, so both addresses are inside dst's memory.
		start, origin := unsafe.Base(dst), len(dst)+r.headerSize
		if r.headerSize > 0 {
			unsafe.Store32(unsafe.Shift(start, len(dst)), r.header)
		}
		if r.copySize > 0 {
			unsafe.CopyShort(unsafe.Shift(start, origin), v, uintptr(r.copySize))
			payload = unsafe.Extend(dst, r.headerSize+r.copySize)
			return
		}
		if r.fixed != nil && r.fixed.write(unsafe.Shift(start, origin), v, 1) {
			payload = unsafe.Extend(dst, r.headerSize+r.fixed.Size)
			return
		}
		var e encoder
		e.Buf, e.Origin = unsafe.Extend(dst, cap(dst)-len(dst)), origin
		e.Format, e.Overflow, e.root, e.options = r.format, whenFull, r, unsafe.HideOf(&c.options)
		at := cursor{unsafe.Hide(v), unsafe.Shift(start, origin&7), uintptr(origin &^ 7), uintptr(cap(dst) - origin&7)}
		at = unsafe.HideOf(&e).execute(r.start, at)
		e.user.release()
		if e.Err != nil {
			payload, err = dst, r.plan.fault("encode", e.path, e.Offset()-len(dst), e.Err)
			return
		}
		payload, dropped = unsafe.Extend(e.Buf, int(at.pos-at.end)), e.Dropped
	})
	return payload, dropped, err
}

// encodeChecked is encode for any call.
func (c *Codec) encodeChecked(dst []byte, v unsafe.Pointer, whenFull wire.Overflow) ([]byte, int, error) {
	r := c.usual
	if r.encodeErr != nil {
		return dst, 0, r.encodeErr
	}
	if v == nil {
		return dst, 0, r.plan.nilPointer("encode")
	}
	unsafe.MayStayOnStack(v) // see Pointers, in the package's doc
	if r.node.HoldsReceiver {
		v = c.forMethods(v)
	}
	payload, dropped, err := r.encodeAny(dst, v, &c.options, whenFull)
	if r.Tie != "" && err == nil && dropped == 0 && !r.readsBack(payload[len(dst):], &c.options) {
		return dst, 0, r.plan.fault("encode", fieldpath.Path{}, -1, needsDialect(r.Tie))
	}
	return payload, dropped, err
}

// encodeAny is encodeChecked once the call is accepted.
func (r *compiled) encodeAny(dst []byte, v unsafe.Pointer, o *Options, whenFull wire.Overflow) ([]byte, int, error) {
	var e encoder
	unsafe.ContentEscapes(unsafe.Of(&e))
	start := len(dst)
	e.Buf, e.Pos, e.Origin = dst[:cap(dst)], start, start+r.headerSize
	e.Format, e.Overflow, e.root, e.options = r.format, whenFull, r, unsafe.HideOf(o)
	if header := e.Reserve(r.headerSize); len(header) == wire.HeaderSize {
		unsafe.Store32(unsafe.Base(header), r.header)
	}
	if e.Err == nil && e.run(r.start, v) && o.flags&rtpsPadding != 0 {
		padding := wire.Padding(e.Offset()-start, 4)
		e.Zeros(padding)
		if r.headerSize > 0 && e.Err == nil && e.Dropped == 0 {
			wire.AnnouncePadding(e.Buf[start:], padding)
		}
	}
	e.user.release()
	if e.Err != nil {
		return dst, 0, r.plan.fault("encode", e.path, e.Offset()-start, e.Err)
	}
	return e.Written(), e.Dropped, nil
}

func (p *Plan) nilPointer(op string) error {
	return p.fault(op, fieldpath.Path{}, -1, wire.Errorf(wire.ErrInvalid, "pointer is nil"))
}
