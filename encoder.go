package cdr

import (
	"io"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
)

// Encoder writes payloads back to back. It is not safe for concurrent use.
type Encoder struct {
	w       io.Writer
	options plan.Options
	buf     []byte
	slack   wire.Slack
}

// NewEncoder returns an Encoder that writes to w.
func NewEncoder(w io.Writer, opts ...Option) *Encoder {
	return &Encoder{w: w, options: plan.Resolve(opts)}
}

// Encode writes the payload of v in one call to Write, or nothing if v cannot be encoded.
func (e *Encoder) Encode(v any) error {
	p, value, err := plans.Source(v, &e.options)
	if err != nil {
		return err
	}
	if err := p.CheckStream(&e.options); err != nil {
		return err
	}
	payload, err := p.Append(e.buf, value, &e.options)
	if err != nil {
		return err
	}
	e.buf = payload[:0]
	if e.slack.Wasteful(len(payload), cap(payload)) {
		e.buf = nil
	}
	_, err = e.w.Write(payload)
	return err
}
