package plan

import (
	"sync"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

// encoder is the state of one call.
type encoder struct {
	wire.Output
	options *Options
	path    errorPath
	ancestry
}

// Append appends v's payload to dst. On an error it returns dst as given.
func (p *Plan) Append(dst []byte, v unsafe.Pointer, o *Options) ([]byte, error) {
	payload, _, err := p.encode(dst, v, o, wire.Grow)
	return payload, err
}

// MarshalTo writes v's payload at the start of buf and returns its length.
func (p *Plan) MarshalTo(buf []byte, v unsafe.Pointer, o *Options) (int, error) {
	written, _, err := p.encode(buf[:0:len(buf)], v, o, wire.Refuse)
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
func (p *Plan) Size(v unsafe.Pointer, o *Options) (int, error) {
	if r := p.in(o.flags); r.copySize > 0 && r.encodeErr == nil && v != nil && o.flags&rtpsPadding == 0 {
		return r.exactSize, nil
	}
	space := scratches.Get().(*scratch)
	written, dropped, err := p.encode(space.bytes, v, o, wire.Drop)
	space.release(written)
	return dropped + len(written), err
}

// Marshal returns v's payload in one new allocation.
func (p *Plan) Marshal(v unsafe.Pointer, o *Options) ([]byte, error) {
	r := p.loaded(o.flags & formatBits)
	if r == nil {
		r = p.in(o.flags)
	}
	size := r.exactSize
	if size == 0 || o.flags&rtpsPadding != 0 {
		space, whenFull := scratches.Get().(*scratch), wire.Drop
		if r.encodesOnce {
			whenFull = wire.Grow
		}
		written, dropped, err := r.encode(space.bytes, v, o, whenFull)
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
	payload, err := p.Append(unsafe.Bytes(unsafe.Unzeroed(size), size)[:0], v, o)
	if err != nil {
		return nil, err
	}
	return payload[:len(payload):len(payload)], nil
}

// encode appends v's payload to dst, and also returns how many bytes it only counted. On an
// error it returns dst as given.
func (p *Plan) encode(dst []byte, v unsafe.Pointer, o *Options, whenFull wire.Overflow) (payload []byte, dropped int, err error) {
	inline.Entry(func() {
		r := p.loaded(o.flags & formatBits)
		if r == nil {
			r = p.in(o.flags)
		}
		payload, dropped, err = r.encode(dst, v, o, whenFull)
	})
	return payload, dropped, err
}

// encode takes the usual call straight to its first op. A small message spends much of its
// time getting there, so this inlines into each entry point.
func (r *compiled) encode(dst []byte, v unsafe.Pointer, o *Options, whenFull wire.Overflow) (payload []byte, dropped int, err error) {
	inline.Frame(func() {
		if cap(dst)-len(dst) < r.minRoom || v == nil || o.flags&rtpsPadding != 0 {
			payload, dropped, err = r.encodeChecked(dst, v, o, whenFull)
			return
		}
		// minRoom leaves a byte after the header, so both addresses are inside dst's memory.
		start, origin := unsafe.Base(dst), len(dst)+r.headerSize
		if r.headerSize > 0 {
			unsafe.Store32(unsafe.Shift(start, len(dst)), r.header)
		}
		if r.copySize > 0 {
			unsafe.CopyShort(unsafe.Shift(start, origin), v, uintptr(r.copySize))
			payload = unsafe.Extend(dst, r.exactSize)
			return
		}
		var e encoder
		e.Buf, e.Origin = unsafe.Extend(dst, cap(dst)-len(dst)), origin
		e.Format, e.Overflow, e.options = r.format, whenFull, unsafe.HideOf(o)
		c := cursor{unsafe.Hide(v), unsafe.Shift(start, origin&7), uintptr(origin &^ 7), uintptr(cap(dst) - origin&7)}
		c = unsafe.HideOf(&e).execute(r.start, c)
		if e.Err != nil {
			payload, err = dst, r.plan.fault("encode", e.path, e.Offset()-len(dst), e.Err)
			return
		}
		payload, dropped = unsafe.Extend(e.Buf, int(c.pos-c.end)), e.Dropped
	})
	return payload, dropped, err
}

// encodeChecked is encode for any call.
func (r *compiled) encodeChecked(dst []byte, v unsafe.Pointer, o *Options, whenFull wire.Overflow) ([]byte, int, error) {
	if r.encodeErr != nil {
		return dst, 0, r.encodeErr
	}
	if v == nil {
		return dst, 0, r.plan.nilPointer("encode")
	}
	payload, dropped, err := r.encodeAny(dst, v, o, whenFull)
	if r.tie != "" && err == nil && dropped == 0 && !r.readsBack(payload[len(dst):], o) {
		return dst, 0, r.plan.fault("encode", errorPath{}, -1, needsDialect(r.tie))
	}
	return payload, dropped, err
}

// encodeAny is encodeChecked once the call is accepted.
func (r *compiled) encodeAny(dst []byte, v unsafe.Pointer, o *Options, whenFull wire.Overflow) ([]byte, int, error) {
	var e encoder
	unsafe.MayStayOnStack(v) // see Pointers, in the package's doc
	unsafe.ContentEscapes(unsafe.Of(&e))
	start := len(dst)
	e.Buf, e.Pos, e.Origin = dst[:cap(dst)], start, start+r.headerSize
	e.Format, e.Overflow, e.options = r.format, whenFull, unsafe.HideOf(o)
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
	if e.Err != nil {
		return dst, 0, r.plan.fault("encode", e.path, e.Offset()-start, e.Err)
	}
	return e.Written(), e.Dropped, nil
}

func (p *Plan) nilPointer(op string) error {
	return p.fault(op, errorPath{}, -1, wire.Errorf(wire.ErrInvalid, "pointer is nil"))
}
