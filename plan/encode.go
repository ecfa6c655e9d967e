package plan

import (
	"crypto/md5"
	"sync"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

// encoder is the state of one call.
type encoder struct {
	wire.Output
	maxDepth int32
	path     trail
	ancestry
}

// Append appends v's payload to dst. On an error it returns dst as given.
func (p *Plan) Append(dst []byte, v unsafe.Pointer, o *Options) (payload []byte, err error) {
	payload, _, err = p.encode(dst, v, o, wire.Grow)
	return
}

// MarshalTo writes v's payload at the start of buf and returns its length.
func (p *Plan) MarshalTo(buf []byte, v unsafe.Pointer, o *Options) (int, error) {
	written, _, err := p.encode(buf[:0:len(buf)], v, o, wire.Refuse)
	return len(written), err
}

// scratch is where a value is encoded to learn its size. What does not fit is only
// counted, so measuring takes the same checks as encoding and none of its bulk copies.
type scratch [128 << 10]byte

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Size returns the length of v's payload.
func (p *Plan) Size(v unsafe.Pointer, o *Options) (int, error) {
	if s := p.shortcuts[o.shortcut%shortcuts].Load(); s != nil && s.flat > 0 {
		return wire.HeaderSize + s.flat, nil
	}
	space := scratches.Get().(*scratch)
	written, dropped, err := p.encode(space[:0], v, o, wire.Drop)
	scratches.Put(space)
	return dropped + len(written), err
}

// Marshal returns v's payload in one new allocation.
func (p *Plan) Marshal(v unsafe.Pointer, o *Options) (payload []byte, err error) {
	space := scratches.Get().(*scratch)
	written, dropped, err := p.encode(space[:0], v, o, wire.Drop)
	switch {
	case err != nil:
	case dropped == 0:
		payload = make([]byte, len(written)) // with the copy, the compiler skips the zeroing
		copy(payload, written)
	default:
		if payload, err = p.Append(make([]byte, 0, dropped+len(written)), v, o); err != nil {
			payload = nil
		}
	}
	scratches.Put(space)
	return payload, err
}

// encode appends v's payload to dst, and also returns how many bytes it only counted. On an
// error it returns dst as given.
func (p *Plan) encode(dst []byte, v unsafe.Pointer, o *Options, full wire.Overflow) (_ []byte, dropped int, _ error) {
	s := p.shortcuts[o.shortcut%shortcuts].Load()
	if s == nil || !s.Fits(dst) {
		return p.encodeAny(dst, v, o, full)
	}
	if s.IsFlat() {
		return s.AppendFlat(dst, v), 0, nil
	}
	var e encoder
	if payload := s.Encode(&e, dst, v, o, full); e.Err == nil {
		return payload, e.Dropped, nil
	}
	return dst, 0, e.failure(p, len(dst))
}

func (p *Plan) encodeAny(dst []byte, v unsafe.Pointer, o *Options, full wire.Overflow) (_ []byte, dropped int, _ error) {
	r := p.root(o.variant)
	if r.err != nil {
		return dst, 0, r.err
	}
	var e encoder
	unsafe.ContentEscapes(v) // see Pointers, in the package's doc
	unsafe.ContentEscapes(unsafe.Of(&e))
	start, headerSize := len(dst), o.headerSize()
	e.Buf, e.Pos, e.Origin = dst[:cap(dst)], start, start+headerSize
	e.Format, e.Overflow, e.maxDepth = r.format, full, o.maxDepth
	if header := e.Reserve(headerSize); len(header) == wire.HeaderSize {
		*(*[wire.HeaderSize]byte)(header) = r.header
	}
	switch {
	case e.Err != nil:
	case r.fixed != nil:
		if body := e.Reserve(r.fixed.Size); body != nil {
			r.fixed.Encode.Move(unsafe.Base(body), v, 1)
		}
	default:
		e.run(r.start, v, 1, 0)
	}
	if o.Has(RTPSPadding) {
		e.pad(start, headerSize)
	}
	if e.Err != nil {
		return dst, 0, e.failure(p, start)
	}
	return e.Written(), e.Dropped, nil
}

// failure returns the error of the payload at start.
func (e *encoder) failure(p *Plan, start int) error {
	return &Error{Op: "encode", Path: e.path.under(p.Name), Offset: e.Offset() - start, Err: e.Err}
}

// pad fills the payload at start up to a multiple of 4 bytes, and says so in its header.
func (e *encoder) pad(start, headerSize int) {
	size := wire.Padding(e.Offset()-start, 4)
	if e.Zeros(size); headerSize > 0 && e.Err == nil && e.Dropped == 0 {
		wire.AnnouncePadding(e.Buf[start:], size)
	}
}

// keyOptions returns the options that serialize a key: big-endian XCDR2 and no header.
func keyOptions(o *Options) Options {
	key := *o
	key.variant, key.shortcut, key.flags = o.variant&fastDDSBit|keyEncoding|bigEndianBit, noShortcut, 1<<NoHeader
	return key
}

// Key returns v's serialized key (DDS-XTypes 1.3, 7.6.8).
func (p *Plan) Key(v unsafe.Pointer, o *Options) ([]byte, error) {
	key := keyOptions(o)
	return p.Marshal(v, &key)
}

// KeyHash returns v's key, zero-filled if every key of the type fits 16 bytes, or else
// its MD5 sum.
func (p *Plan) KeyHash(v unsafe.Pointer, o *Options) (hash [16]byte, err error) {
	key := keyOptions(o)
	space := scratches.Get().(*scratch)
	serialized, err := p.Append(space[:0], v, &key)
	switch {
	case err != nil:
	case p.root(key.variant).shortKey:
		copy(hash[:], serialized)
	default:
		hash = md5.Sum(serialized)
	}
	scratches.Put(space)
	return hash, err
}
