package cdr

import (
	"io"

	"github.com/cdr/cdr/plan"
)

// Encoder writes payloads back to back. It is not safe for concurrent use.
type Encoder struct {
	w       io.Writer
	options plan.Options
	buf     []byte
}

// NewEncoder returns an Encoder that writes to w.
func NewEncoder(w io.Writer, opts ...Option) *Encoder {
	return &Encoder{w: w, options: plan.Resolve(opts)}
}

// Encode writes the payload of v in one call to Write, or nothing if v cannot be encoded.
func (e *Encoder) Encode(v any) error {
	p, value, err := source(v, &e.options)
	if err != nil {
		return err
	}
	if e.buf, err = p.Append(e.buf[:0], value, &e.options); err != nil {
		return err
	}
	_, err = e.w.Write(e.buf)
	return err
}
