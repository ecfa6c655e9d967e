package plan

import (
	"fmt"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// decoder is the state of one call.
type decoder struct {
	wire.Input
	root    *compiled
	options *Options
	user    *userState
	tracer  *tracer
	path    fieldpath.Path
	memory
	depth int32
	// surplus counts the values for which ROS 2 may have appended 4 bytes.
	surplus int32
	// inexact is set once the input has shown slack, such as members that one side lacks. Another
	// vendor's bytes could hide in that.
	inexact bool
	claims  alloc.Claims
}

// start readies a zero d for data, up to an end.
func (d *decoder) start(data []byte, o *Options) {
	d.Buf, d.End, d.options = data, len(data), unsafe.HideOf(o)
	d.guardStart, d.guardSize = uintptr(unsafe.Base(data))-unsafe.MaxShort, uintptr(len(data))+unsafe.MaxShort
	if o.flags&(zeroCopy|noReuse) != 0 {
		d.guardSize = guardsAll
	}
}

// idByHeader gives the encoding and byte order for the low bits of a representation identifier.
// An unknown one gets a format whose header will not match.
var idByHeader = func() (table [16]flags) {
	for id := range table {
		f, _, _ := wire.ParseHeader([]byte{0, byte(id)})
		table[id] = idOf(f)
	}
	return table
}()

// Unmarshal decodes the payload data into v. Like encode, it takes the usual call straight to
// its first op.
func (c *Codec) Unmarshal(data []byte, v unsafe.Pointer) error {
	r, size := c.usual, len(data)
	if r.headerSize > 0 && size > wire.HeaderSize {
		header := wire.WithoutPadding(unsafe.Load32(unsafe.Base(data)))
		if header != r.header {
			r = r.plan.loaded(c.options.flags&formatBits&^(encodingBits|bigEndian) | idByHeader[data[1]%16])
		}
		if r == nil || header != r.header {
			return c.usual.plan.decodeAny(data, v, &c.options, nil)
		}
		size -= wire.AnnouncedPadding(data)
	}
	size -= r.headerSize
	if size <= 0 || v == nil || r.start == nil {
		return r.plan.decodeAny(data, v, &c.options, nil)
	}
	body := unsafe.Shift(unsafe.Base(data), r.headerSize)
	if size == r.copySize {
		unsafe.CopyShort(v, body, uintptr(size))
		return nil
	}
	if r.fixed != nil && size == r.fixed.Size && r.fixed.read(v, body, 1) {
		return nil
	}
	var d decoder
	d.start(data, &c.options)
	d.root, d.Format, d.Origin = r, r.format, r.headerSize
	at := unsafe.HideOf(&d).execute(r.start, cursor{v, body, 0, uintptr(size)})
	d.user.release()
	if d.Err == nil && at.pos == at.end && !d.inexact && !r.AlwaysAsk && d.claims.Empty() {
		return nil
	}
	if d.Err == nil {
		d.moveTo(at)
	}
	return d.finish(v)
}

// decodeAny is Unmarshal for any call, with a tracer or none.
func (p *Plan) decodeAny(data []byte, v unsafe.Pointer, o *Options, t *tracer) error {
	var d decoder
	d.tracer = t
	if err := d.read(p, data, v, o); err != nil {
		return err
	}
	return d.finish(v)
}

// read decodes up to the end of the value. It returns only a fault before the body.
func (d *decoder) read(p *Plan, data []byte, v unsafe.Pointer, o *Options) error {
	if v == nil {
		return p.nilPointer("decode")
	}
	unsafe.Escapes(v) // see Pointers, in the package's doc
	unsafe.ContentEscapes(unsafe.Of(d))
	d.start(data, o)
	padding, err := d.readHeader(p)
	if err != nil {
		return err
	}
	d.End -= padding
	if d.End < d.Pos {
		return p.fault("decode", fieldpath.Path{}, d.Pos-1, wire.Errorf(wire.ErrHeader, "header announces %d bytes of padding, more than follow it", padding))
	}
	d.run(d.root.start, v)
	d.user.release()
	return nil
}

// readHeader reads the header, if there is one, sets d.root, and returns the announced padding.
func (d *decoder) readHeader(p *Plan) (padding int, err error) {
	id := d.options.flags
	if !id.hasHeader() {
		d.root = p.in(id)
		d.Format = d.root.format
		return 0, d.root.err
	}
	header := d.Bytes(wire.HeaderSize)
	if header == nil {
		return 0, p.fault("decode", fieldpath.Path{}, d.Pos, d.Err)
	}
	format, framing, err := wire.ParseHeader(header)
	if err != nil {
		return 0, p.fault("decode", fieldpath.Path{}, 0, err)
	}
	d.root = p.in(id&^(encodingBits|bigEndian) | idOf(format))
	d.Format, d.Origin = d.root.format, d.Pos
	if d.root.err == nil && d.root.framing != framing {
		return 0, p.fault("decode", fieldpath.Path{}, 0, wrongFraming(d.root.node.Target().Type, format, framing))
	}
	return wire.AnnouncedPadding(header), d.root.err
}

func wrongFraming(reader *xtypes.Type, f wire.Format, framing wire.Framing) error {
	written := [...]xtypes.Extensibility{wire.Plain: xtypes.Final, wire.Delimited: xtypes.Appendable, wire.ParameterList: xtypes.Mutable}[framing].String()
	fix := fmt.Sprintf("add the field _ struct{} `cdr:%q` (in IDL, @%s)", written, written)
	if f.Encoding == wire.XCDR1 && framing == wire.Plain {
		written = "final or appendable"
	}
	if reader.Kind != xtypes.Struct && reader.Kind != xtypes.Union {
		return wire.Errorf(wire.ErrHeader, "the writer's type is %s, but the reader's is not a struct or union", written)
	}
	return wire.Errorf(wire.ErrHeader, "the writer's type is %s, but the reader's is %v; %s", written, reader.Extensibility, fix)
}

// finish ends a decode into v that has reached the end of the value, or failed.
func (d *decoder) finish(v unsafe.Pointer) error {
	if d.sharedMemory(v) {
		return d.root.plan.decodeAny(d.Buf, v, d.options.with(0, noReuse), nil)
	}
	if d.Err == nil && d.Pos < d.End {
		d.checkTrailing()
	}
	if d.Err == nil && (d.inexact || d.root.AlwaysAsk) {
		d.askVendors(d.Buf, v)
	}
	if d.Err != nil {
		return d.failure()
	}
	return nil
}

func (d *decoder) failure() error {
	return d.root.plan.fault("decode", d.path, d.Pos, d.withVendorHint())
}

// checkTrailing accepts what follows the value if it is ROS 2's surplus, and then up to 3
// zeros of unannounced padding.
func (d *decoder) checkTrailing() bool {
	d.inexact = true
	isPadding := func(surplus int) bool {
		rest := d.Buf[min(d.Pos+surplus, d.End):d.End]
		return len(rest) <= 3 && !slices.ContainsFunc(rest, func(b byte) bool { return b != 0 })
	}
	switch surplus := 4 * int(d.surplus); {
	case d.options.flags&allowTrailing != 0, d.IsCDR() && isPadding(0):
		return true
	case d.Encoding == wire.XCDR1 && surplus > 0 && (isPadding(surplus) || d.Left() <= 2*surplus+3 && isPadding(d.estimatedSurplus())):
		return true
	}
	return d.Fail(d.Pos, wire.Errorf(wire.ErrTrailing,
		"%d bytes left over, so the type is probably not the writer's; cdr.AllowTrailing reads only its first fields", d.Left()))
}

// estimatedSurplus returns by how much rmw_serialize overstates the payload that was just read.
// It gives its estimate as the length, and that aligns even an empty sequence's elements and
// ends each wstring with 4 bytes. Either may add padding before later members too.
func (d *decoder) estimatedSurplus() int {
	estimate := 0
	add := func(s Span) {
		if s.Role != RoleHeader {
			estimate += wire.Padding(estimate, max(s.align, 1)) + s.Len
		}
		if s.surplus && s.Role == RoleLength {
			estimate += wire.Padding(estimate, 8)
		} else if s.surplus {
			estimate += 4
		}
	}
	_ = d.root.plan.Trace(d.Buf, d.root.goType.New(1), d.options.with(zeroCopy, allowTrailing), add) // which reads what d has read
	return max(estimate-(d.Pos-d.root.headerSize), 0)
}
