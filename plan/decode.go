package plan

import (
	"fmt"
	"math"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// decoder is the state of one call.
type decoder struct {
	wire.Input
	options *Options     // hidden, since it may be on the stack
	slab    *unsafe.Slab // taken from the pool when first needed
	// A slice that starts up to guardedSize bytes after guarded is not for the quick ops to
	// write: it may overlap the input, or should borrow instead.
	guarded, guardedSize uintptr
	zeroCopy             bool
	tracer               *tracer
	stream               *wire.Stream // unlike Input.Stream, also set inside a scope
	path                 trail
	spent                uint64 // bytes allocated
	empties              int32  // elements that took no input
	depth                int32
}

// Unmarshal decodes the payload data into v.
func (p *Plan) Unmarshal(data []byte, v unsafe.Pointer, o *Options) error {
	var s *Shortcut
	if len(data) > wire.HeaderSize {
		s = p.shortcuts[(variantByID[data[1]%16]|o.shortcut&(fastDDSBit|noShortcut))%shortcuts].Load()
	}
	if s == nil || !s.Leads(data) {
		return p.unmarshalAny(data, v, o)
	}
	if s.IsWhole(data) {
		s.DecodeFlat(data, v)
		return nil
	}
	var d decoder
	if left := s.Decode(&d, data, v, o); !d.IsDone(left) {
		return s.Finish(&d, left)
	}
	return nil
}

func (d *decoder) start(data []byte, o *Options) {
	d.Buf, d.End, d.options, d.zeroCopy = data, len(data), unsafe.HideOf(o), o.Has(ZeroCopy)
	if d.guarded, d.guardedSize = uintptr(unsafe.Base(data))-longBlock, uintptr(len(data))+longBlock; d.zeroCopy {
		d.guardedSize = math.MaxUint
	}
}

func (p *Plan) unmarshalAny(data []byte, v unsafe.Pointer, o *Options) error {
	var d decoder
	d.start(data, o)
	return p.unmarshal(&d, v)
}

func (p *Plan) unmarshal(d *decoder, v unsafe.Pointer) error {
	r, padding := p.readHeader(d)
	if r == nil || r.err != nil {
		return p.decodeError(d, r)
	}
	if d.End -= padding; d.End < d.Pos {
		d.Fail(d.Pos-1, wire.Errorf(wire.ErrHeader, "header announces %d bytes of padding, more than follow it", padding))
		return p.decodeError(d, nil)
	}
	if !d.payload(r, v) || d.Pos < d.End && !d.checkTrailing(r) {
		return p.decodeError(d, r)
	}
	return nil
}

// readHeader reads the header, if there is one, and returns the root to decode with and
// the announced padding. The root is nil after an error in the header.
func (p *Plan) readHeader(d *decoder) (r *root, padding int) {
	v := d.options.variant
	if d.options.headerSize() == 0 {
		return p.rootFor(d, v), 0
	}
	header := d.Bytes(wire.HeaderSize)
	if header == nil {
		return nil, 0
	}
	format, framing, err := wire.ParseHeader(header)
	if err != nil {
		d.Fail(0, err)
		return nil, 0
	}
	d.Origin = d.Pos
	if r = p.rootFor(d, variantOf(format)|v&fastDDSBit); r.framing != framing && r.err == nil {
		d.Fail(0, wrongFraming(r, format, framing))
		return nil, 0
	}
	return r, wire.AnnouncedPadding(header)
}

func wrongFraming(r *root, f wire.Format, framing wire.Framing) error {
	written := xtypes.Extensibility(framing).String() // the two count alike
	fix := fmt.Sprintf("add the field _ struct{} `cdr:%q` (in IDL, @%s)", written, written)
	if f.Encoding == wire.XCDR1 && framing == wire.Plain {
		written = "final or appendable"
	}
	outer := r.node.target()
	if outer.kind != kindStruct && outer.kind != kindUnion {
		return wire.Errorf(wire.ErrHeader, "the writer's type is %s, but the reader's is not a struct or union", written)
	}
	return wire.Errorf(wire.ErrHeader, "the writer's type is %s, but the reader's is %v; %s", written, outer.extensibility, fix)
}

// payload decodes the body into v.
func (d *decoder) payload(r *root, v unsafe.Pointer) (ok bool) {
	unsafe.ContentEscapes(v) // see Pointers, in the package's doc
	unsafe.ContentEscapes(unsafe.Of(d))
	d.Format = r.format
	switch {
	case r.openEnded && d.Stream != nil:
		ok = d.unterminated(r.node, v)
	case r.openEnded:
		ok = d.bounded(r.node, v)
	case r.fixed != nil && r.fixed.Size <= d.Left() && r.fixed.Decode.Move(v, unsafe.Base(d.Buf[d.Pos:]), 1):
		d.Pos, ok = d.Pos+r.fixed.Size, true
	default:
		ok = d.run(r.start, v, 1, 0) == 0
	}
	d.release()
	return ok
}

// checkTrailing accepts what follows the value: up to 3 bytes of unannounced padding.
func (d *decoder) checkTrailing(r *root) bool {
	if d.options.Has(AllowTrailing) || d.Left() <= 3 && r.format.IsCDR() {
		return true
	}
	return d.Fail(d.Pos, wire.Errorf(wire.ErrTrailing,
		"%d bytes left over, so the type is probably not the writer's; cdr.AllowTrailing reads only its first fields", d.Left()))
}

func (p *Plan) decodeError(d *decoder, r *root) error {
	if r != nil && r.err != nil {
		return r.err
	}
	err := d.Err
	if r != nil {
		err = p.withDialectHint(err, r.format)
	}
	return &Error{Op: "decode", Path: d.path.under(p.Name), Offset: d.Pos, Err: err}
}
