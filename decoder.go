package cdr

import (
	"bytes"
	"io"
	"slices"

	"github.com/cdr/cdr/plan"
)

// Decoder reads payloads that follow each other in a file or connection. It buffers what
// a Read gives it, but never waits for a byte past the value and its announced padding.
// The one exception is a type that vendors end in different places, with no dialect named: it
// then waits for the next header. It is not safe for concurrent use.
//
// CDR does not mark where a payload ends, so the types must be the writer's, unless they
// are mutable or XCDR2 appendable. Where the bytes show that a payload may have ended
// elsewhere, Decode fails with [ErrAmbiguous]. Unannounced padding between big-endian
// XCDR1 payloads does not show; declare it with [RTPSPadding].
type Decoder struct {
	stream  *plan.Stream
	options []Option
}

// NewDecoder returns a Decoder that reads from r.
func NewDecoder(r io.Reader, opts ...Option) *Decoder {
	o := plan.Resolve(opts)
	return &Decoder{plan.NewStream(r, &o), slices.Clone(opts)}
}

// Decode reads the next payload into the value that v points to, as [Unmarshal] does. It
// returns io.EOF if the input ends between payloads. A failed call consumes nothing, so it
// can be repeated after a timeout, or with another type.
func (d *Decoder) Decode(v any) error {
	codec, value, err := plans.Target(v, d.options)
	if err != nil {
		return err
	}
	return d.stream.Decode(codec, value)
}

// Buffered returns what was read past the last decoded payload. It is valid until the
// next call to Decode.
func (d *Decoder) Buffered() io.Reader { return bytes.NewReader(d.stream.Buffered()) }
