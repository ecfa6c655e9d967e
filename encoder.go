package cdr

import (
	"io"
	"slices"

	"github.com/cdr/cdr/internal/wire"
)

// Encoder writes payloads back to back. It is not safe for concurrent use.
type Encoder struct {
	w       io.Writer
	options []Option
	buf     []byte
	slack   wire.Slack
}

// NewEncoder returns an Encoder that writes to w.
func NewEncoder(w io.Writer, opts ...Option) *Encoder {
	return &Encoder{w: w, options: slices.Clone(opts)}
}

// Encode writes the payload of v in one call to Write, or nothing if v cannot be encoded.
func (e *Encoder) Encode(v any) error {
	codec, value, err := plans.Source(v, e.options)
	if err != nil {
		return err
	}
	if err := codec.CheckStream(); err != nil {
		return err
	}
	payload, err := codec.Append(e.buf, value)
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
