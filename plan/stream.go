package plan

import (
	"bytes"
	"errors"
	"io"

	"github.com/cdr/cdr/internal/wire"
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
	// lastID is the last payload's representation identifier.
	lastID byte
}

// NewStream returns a Stream that reads from r.
func NewStream(r io.Reader, o Options) *Stream {
	return &Stream{source: wire.Stream{Reader: r, Limit: o.maxMessageSize}, options: o}
}

// Buffered returns the bytes that were read and are not part of a decoded payload.
func (s *Stream) Buffered() []byte { return s.source.Buffered() }

// Decode reads the next payload into v. After an error that payload is still the next.
func (p *Plan) Decode(s *Stream, v unsafe.Pointer) error {
	if err := s.skipGap(p); err != nil {
		return err
	}
	// A type of no bytes would otherwise decode for ever.
	if err := s.source.Fill(1); err != nil {
		return err
	}
	d := decoder{options: &s.options, stream: &s.source}
	s.source.Attach(&d.Input)
	r, padding := p.readHeader(&d)
	if r != nil && r.err == nil && r.node.endsFlexible() {
		d.Fail(0, wire.Errorf(wire.ErrType, "a stream cannot tell where a flexible array member ends; use Unmarshal"))
	}
	if d.Err != nil || r.err != nil || !d.payload(r, v) || !d.Need(uint64(padding)) {
		return p.decodeError(&d, r)
	}
	size := d.Pos + padding
	if s.gap = 0; padding == 0 && r.format.IsCDR() && !s.options.Has(ExactStream) {
		s.gap, s.lastID = wire.Padding(size, 4), r.header[1]
	}
	s.source.Consume(size)
	return nil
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
	case s.options.Has(RTPSPadding):
		padded, err = true, s.source.Fill(s.gap)
	case s.options.headerSize() > 0:
		padded, err = s.looksPadded()
	}
	switch held := s.source.Buffered(); {
	case errors.Is(err, io.EOF) && len(held) == s.gap && bytes.Count(held, []byte{0}) == s.gap:
		s.source.Consume(s.gap)
	case errors.Is(err, io.EOF): // the end of the stream, or a truncated payload
	case err != nil:
		return err
	case padded && s.options.Has(RTPSPadding):
		s.source.Consume(s.gap)
	case padded:
		return &Error{Op: "decode", Path: p.Name, Err: wire.Errorf(wire.ErrAmbiguous,
			"the %d zero bytes here may be unannounced padding or a big-endian header; "+
				"use cdr.RTPSPadding if payloads are padded to 4 bytes, or cdr.ExactStream if not", s.gap)}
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
	return err == nil && header[1] != 0 && s.lastID != 0, nil
}

// unterminated reads a value at the end of a stream's payload, where nothing marks the end
// of an XCDR1 appendable type. It reads the members that the reader's type has, and
// refuses the value if an older writer's payload could have ended before one of them.
func (d *decoder) unterminated(n *node, p unsafe.Pointer) bool {
	if !n.openEnded || d.options.Has(ExactStream) || d.options.headerSize() == 0 {
		return d.part(n, p)
	}
	if n, p = d.follow(n, p); p == nil || n.recursive && !d.descend() {
		return false
	}
	last := len(n.members) - 1
	for i := 0; i <= last; i++ {
		if n.kind == kindUnion && i == 1 {
			if last = d.selectCase(n, p); last == 0 {
				break
			}
			i = last
		}
		m, start, at := &n.members[i], d.Pos, p
		if !m.optional {
			at = m.in(p)
		}
		ok := i < last && d.part(m.inline, at) || i == last && d.unterminated(m.inline, at)
		if i > 0 && n.extensibility == xtypes.Appendable && (!ok || d.Pos > start) && d.couldStartPayload(start) {
			d.Err, d.path = nil, trail{}
			ok = d.Fail(start, wire.Errorf(wire.ErrAmbiguous,
				"these bytes may be the next payload's header, since an XCDR1 appendable type has no end marker; "+
					"use cdr.ExactStream if the writer has this same type, or else XCDR2 or your own framing"))
		}
		if !ok {
			return d.path.in(m.Name)
		}
	}
	return true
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
	return matches(at) || padding > 0 && d.options.Has(RTPSPadding) && matches(at+padding)
}
