package plan

import (
	"bytes"
	"errors"
	"io"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Stream reads payloads that follow each other with nothing to frame them.
type Stream struct {
	source  wire.Stream
	options Options
	// gap is how far the last payload ended before a multiple of 4 bytes: the padding
	// that its writer may have added without saying so.
	gap int
	// afterZeroID is set if the last payload's representation identifier was 0.
	afterZeroID bool
}

// NewStream returns a Stream that reads from r.
func NewStream(r io.Reader, o *Options) *Stream {
	return &Stream{source: wire.Stream{Reader: r, Limit: o.maxMessageSize}, options: *o.with(zeroCopy, 0)}
}

// Buffered returns the bytes that were read and are not part of a decoded payload.
func (s *Stream) Buffered() []byte { return s.source.Buffered() }

// Decode reads the next payload into v. After an error that payload is still the next.
func (s *Stream) Decode(c *Codec, v unsafe.Pointer) error {
	p := c.usual.plan
	if err := s.skipGap(p); err != nil {
		return err
	}
	// A type of no bytes would otherwise decode for ever.
	if err := s.source.Fill(1); err != nil {
		return err
	}
	if v == nil {
		return p.nilPointer("decode")
	}
	return s.decode(p, v, &s.options)
}

func (s *Stream) decode(p *Plan, v unsafe.Pointer, o *Options) error {
	unsafe.Escapes(v) // see Pointers, in the package's doc
	var d decoder
	d.start(nil, o)
	s.source.Attach(&d.Input)
	padding, err := d.readHeader(p)
	if err != nil {
		return err
	}
	r := d.root
	switch {
	case r.node.EndsFlexible():
		d.Fail(0, wire.Errorf(wire.ErrType, "a stream cannot tell where a flexible array member ends; use Unmarshal"))
	case r.StreamTie != "" && r.headerSize == 0:
		return r.streamError()
	case r.node.OpenEnded:
		d.unterminated(r.node, v)
	default:
		d.run(r.start, v)
	}
	d.user.release()
	if d.sharedMemory(v) {
		return s.decode(p, v, o.with(0, noReuse))
	}
	size := d.Pos + padding
	if d.Err == nil && d.Need(uint64(padding)) && (d.inexact || r.AlwaysAsk || r.StreamTie != "") {
		if endsElsewhere := d.askVendors(d.Buf[:size], v); endsElsewhere && r.StreamTie != "" {
			s.confirmEnd(&d, size)
		}
	}
	if d.Err != nil {
		return d.failure()
	}
	s.gap = 0
	if padding == 0 && r.format.IsCDR() && o.flags&exactStream == 0 {
		s.gap, s.afterZeroID = wire.Padding(size, 4), r.format.Header(r.framing)[1] == 0
	}
	s.source.Consume(size)
	return nil
}

// CheckStream returns why a Stream could not read back what these options encode, or nil.
func (c *Codec) CheckStream() error {
	if r := c.usual; r.StreamTie != "" && r.headerSize == 0 { // else the next header shows where a payload has ended
		return r.streamError()
	}
	return nil
}

func (r *compiled) streamError() error {
	return r.plan.fault("compile", fieldpath.Path{}, -1, needsDialect(r.StreamTie))
}

// confirmEnd fails unless the payload that d has read, of size bytes, is followed by the end
// of the stream or by a header like its own. It is for one that another vendor would end elsewhere.
func (s *Stream) confirmEnd(d *decoder, size int) {
	if d.options.flags&rtpsPadding != 0 {
		size += wire.Padding(size, 4)
	}
	if err := s.source.Fill(size + wire.HeaderSize); err != nil && !errors.Is(err, io.EOF) {
		d.Fail(d.Pos, err)
		return
	}
	held := s.source.Buffered()
	next := held[min(size, len(held)):]
	if len(next) >= wire.HeaderSize {
		if f, _, err := wire.ParseHeader(next); err == nil && f.BigEndian == d.BigEndian && next[2] == 0 && next[3] <= 3 {
			return
		}
	}
	if len(next) > 0 {
		d.Fail(d.Pos, needsDialect(d.root.StreamTie))
	}
}

// skipGap deals with unannounced padding before the next payload. Zeros before a
// header read as the header of big-endian XCDR1, so they are never left to be misread.
func (s *Stream) skipGap(p *Plan) error {
	if s.gap == 0 {
		return nil
	}
	var padded bool
	var err error
	switch {
	case s.options.flags&rtpsPadding != 0:
		padded, err = true, s.source.Fill(s.gap)
	case s.options.flags.hasHeader():
		padded, err = s.looksPadded()
	}
	switch held := s.source.Buffered(); {
	case errors.Is(err, io.EOF) && len(held) == s.gap && bytes.Count(held, []byte{0}) == s.gap:
		s.source.Consume(s.gap)
	case errors.Is(err, io.EOF): // the end of the stream, or a truncated payload
	case err != nil:
		return err
	case padded && s.options.flags&rtpsPadding != 0:
		s.source.Consume(s.gap)
	case padded:
		return p.fault("decode", fieldpath.Path{}, 0, wire.Errorf(wire.ErrAmbiguous,
			"the %d zero bytes here may be unannounced padding or a big-endian header; "+
				"use cdr.RTPSPadding if payloads are padded to 4 bytes, or cdr.ExactStream if not", s.gap))
	}
	s.gap = 0
	return nil
}

// looksPadded reports whether the next bytes are gap zeros and then a header. It reads
// no further than the first byte that rules this out, or the fifth.
func (s *Stream) looksPadded() (bool, error) {
	for i := range s.gap + 1 {
		if err := s.source.Fill(i + 1); err != nil || s.source.Buffered()[i] != 0 {
			return false, err
		}
	}
	if err := s.source.Fill(s.gap + 2); err != nil {
		return false, err
	}
	// Another zero is what big-endian XCDR1 without padding looks like too.
	header := s.source.Buffered()[s.gap:]
	_, _, err := wire.ParseHeader(header)
	return err == nil && header[1] != 0 && !s.afterZeroID, nil
}

// unterminated reads a value at the end of a stream's payload, where nothing marks the end
// of an XCDR1 appendable type. It reads the members that the reader's type has, and
// refuses the value if an older writer's payload could have ended before one of them.
func (d *decoder) unterminated(n *graph.Node, p unsafe.Pointer) bool {
	switch {
	case n.Kind == graph.Pointer && n.OpenEnded:
		target := d.target(n, (*unsafe.Pointer)(p))
		return target != nil && d.within(n, 1, func() bool { return d.unterminated(n.Elem, target) })
	case !n.OpenEnded || !n.IsRecord() || n.Skipped || d.options.flags&exactStream != 0 || !d.options.flags.hasHeader():
		return d.part(n, p, false)
	case !d.defaultAbsent(n, p):
		return false
	}
	last := len(n.Members) - 1
	previous := -1 // the last member's start, which is looked at again since one byte of it shows no header
	for i := 0; i <= last; i++ {
		if n.Kind == graph.Union && i == 1 {
			last = n.ClearOtherCases(p)
			if last == 0 {
				break
			}
			i = last
		}
		m, start := &n.Members[i], d.Pos
		at := unsafe.Add(p, m.InlineOffset())
		ok := i < last && d.part(m.Inline, at, false) || i == last && d.unterminated(m.Inline, at)
		if i > 0 && n.Extensibility == xtypes.Appendable && (!ok || d.Pos > start) {
			if previous >= 0 && d.couldStartPayload(previous) {
				ok = d.mayHaveEnded(previous)
			} else if d.couldStartPayload(start) {
				ok = d.mayHaveEnded(start)
			}
			previous = start
		}
		if !ok {
			return d.path.AddField(m.Name)
		}
	}
	return true
}

// mayHaveEnded fails because an older writer's payload may have ended at an offset.
func (d *decoder) mayHaveEnded(at int) bool {
	d.Err, d.path = nil, fieldpath.Path{}
	return d.Fail(at, wire.Errorf(wire.ErrAmbiguous,
		"these bytes may be the next payload's header, since an XCDR1 appendable type has no end marker; "+
			"use cdr.ExactStream if the writer has this same type, or else XCDR2 or your own framing"))
}

// couldStartPayload reports whether the bytes read so far from an offset on, or from the
// next multiple of 4, begin like this payload's header.
func (d *decoder) couldStartPayload(at int) bool {
	matches := func(at int) bool {
		next := d.Buf[min(at, len(d.Buf)):]
		return len(next) >= 2 && bytes.HasPrefix(d.Buf[:3], next[:min(3, len(next))]) && (len(next) < 4 || next[3] <= 3)
	}
	padding := wire.Padding(at, 4)
	if announced := wire.AnnouncedPadding(d.Buf); announced > 0 {
		return announced == padding && matches(at+padding)
	}
	return matches(at) || padding > 0 && d.options.flags&rtpsPadding != 0 && matches(at+padding)
}
