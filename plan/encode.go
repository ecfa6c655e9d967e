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

// ancestry sums up the recursive values that enclose the one being written.
type ancestry struct {
	depth, hops int32
	checkpoint  visit
}

// Append appends v's payload to dst. On an error it returns dst as given.
func (p *Plan) Append(dst []byte, v unsafe.Pointer, o *Options) ([]byte, error) {
	// Small messages spend much of their time getting here, so the usual case skips encode.
	r, start := p.roots[o.variant%variants].Load(), len(dst)
	body := start + wire.HeaderSize
	if r == nil || !r.direct || o.flags&framingFlags != 0 || cap(dst)-start < wire.HeaderSize+r.flat {
		return p.appendAny(dst, v, o)
	}
	buf := dst[:cap(dst)]
	*(*[wire.HeaderSize]byte)(buf[start:]) = r.header
	if size := uintptr(r.flat); size-16 <= shortBlock-16 {
		copyShort(unsafe.Add(unsafe.Base(buf), uintptr(body)), v, size)
		return buf[:body+r.flat], nil
	}
	var e encoder
	e.Buf, e.Pos, e.Origin, e.Format, e.maxDepth = buf, body, body, r.format, o.maxDepth
	if e.run(&r.ops[0], v, 1, 0) > 0 {
		return dst, e.failure(p, start)
	}
	return e.Written(), nil
}

func (p *Plan) appendAny(dst []byte, v unsafe.Pointer, o *Options) ([]byte, error) {
	var e encoder
	e.Buf, e.Pos = dst[:cap(dst)], len(dst)
	if err := p.encode(&e, v, o); err != nil {
		return dst, err
	}
	return e.Written(), nil
}

// MarshalTo writes v's payload at the start of buf and returns its length.
func (p *Plan) MarshalTo(buf []byte, v unsafe.Pointer, o *Options) (int, error) {
	var e encoder
	e.Buf, e.Overflow = buf, wire.Refuse
	if err := p.encode(&e, v, o); err != nil {
		return 0, err
	}
	return e.Pos, nil
}

// scratch is where a value is encoded to learn its size. What does not fit is only
// counted, so measuring takes the same checks as encoding and none of its bulk copies.
type scratch [128 << 10]byte

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// measure encodes v in scratch space, which the caller must give back.
func (p *Plan) measure(e *encoder, v unsafe.Pointer, o *Options) (*scratch, error) {
	space := scratches.Get().(*scratch)
	e.Buf, e.Overflow = space[:], wire.Drop
	return space, p.encode(e, v, o)
}

// Size returns the length of v's payload.
func (p *Plan) Size(v unsafe.Pointer, o *Options) (int, error) {
	var e encoder
	space, err := p.measure(&e, v, o)
	if scratches.Put(space); err != nil {
		return 0, err
	}
	return e.Offset(), nil
}

// Marshal returns v's payload in one new allocation.
func (p *Plan) Marshal(v unsafe.Pointer, o *Options) (payload []byte, err error) {
	var e encoder
	space, err := p.measure(&e, v, o)
	switch {
	case err != nil:
	case e.Dropped == 0:
		written := e.Written()
		payload = make([]byte, len(written)) // with the copy, the compiler skips the zeroing
		copy(payload, written)
	default:
		if payload, err = p.Append(make([]byte, 0, e.Offset()), v, o); err != nil {
			payload = nil
		}
	}
	scratches.Put(space)
	return payload, err
}

// encode writes a whole payload at e.Pos.
func (p *Plan) encode(e *encoder, v unsafe.Pointer, o *Options) error {
	r := p.root(o.variant)
	if r.err != nil {
		return r.err
	}
	start, headerSize := e.Pos, o.headerSize()
	e.maxDepth, e.Format, e.Origin = o.maxDepth, r.format, start+headerSize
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
		e.run(&r.ops[0], v, 1, 0)
	}
	if o.Has(RTPSPadding) {
		e.pad(start, headerSize)
	}
	if e.Err != nil {
		return e.failure(p, start)
	}
	return nil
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
	key.variant, key.flags = o.variant&fastDDSBit|keyEncoding|bigEndianBit, 1<<NoHeader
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
