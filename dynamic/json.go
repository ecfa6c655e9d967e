package dynamic

import (
	"bytes"
	"io"

	"github.com/cdr/cdr/plan/storage"
)

// JSONOptions changes how JSON is written.
type JSONOptions struct {
	// Base64 writes sequences and one-dimensional arrays of octet or uint8 as
	// base64 strings. Reading always accepts both forms.
	Base64 bool
	// Indent gives each member and element a line, indented by two spaces a level.
	// Without it the JSON is one line.
	Indent bool
	// MaxExpansion limits the text to 8 MiB plus this many bytes for each byte of
	// payload. Zero means 1024.
	MaxExpansion int
}

// Check returns the error that decoding a payload gives, or nil.
func (c *Codec) Check(payload []byte) error {
	s := c.decoding.Get().(*scratch)
	err := c.decode(payload, s.root, &c.copying)
	if err == nil {
		c.decoding.release(s, len(payload))
	}
	return err
}

// AppendJSON decodes a payload and appends its JSON.
func (c *Codec) AppendJSON(dst, payload []byte) ([]byte, error) {
	s := c.decoding.Get().(*scratch)
	if err := c.decode(payload, s.root, &c.copying); err != nil {
		return dst, err
	}
	out, err := writeJSON(nil, dst, c.whole(s.root), len(payload))
	if err == nil {
		c.decoding.release(s, len(payload)+len(out)-len(dst))
	}
	return out, err
}

// WriteJSON decodes a payload and writes its JSON in pieces, so that a large one is
// never all in memory. A bad payload writes nothing. Past a limit on the JSON itself,
// what came before may have been written.
func (c *Codec) WriteJSON(w io.Writer, payload []byte) error {
	s := c.decoding.Get().(*scratch)
	if err := c.decode(payload, s.root, &c.copying); err != nil {
		return err
	}
	rest, err := writeJSON(w, s.buffer[:0], c.whole(s.root), len(payload))
	if err != nil {
		return err
	}
	_, err = w.Write(rest)
	s.buffer = rest
	c.decoding.release(s, len(payload)+len(rest))
	return err
}

// ParseJSON returns the value of one JSON text. Missing members take their
// defaults. A fault in the text is a [*JSONError].
func (c *Codec) ParseJSON(text []byte) (Value, error) {
	v := c.zero()
	if err := c.readJSON(new(orderedReader), text, v.node, v.ref); err != nil {
		return Value{}, err
	}
	return v, nil
}

// AppendPayload reads JSON as [Codec.ParseJSON] does, and appends its payload.
func (c *Codec) AppendPayload(dst, text []byte) ([]byte, error) {
	s := c.encoding.Get().(*scratch)
	if err := c.readJSON(&s.reader, text, c.root, s.root); err != nil {
		return dst, err
	}
	out, err := c.storage.Append(dst, s.root, &c.options)
	s.reader.forget()
	c.encoding.release(s, len(text)+len(out)-len(dst))
	return out, err
}

// readJSON overwrites v, the fast way if it can. After an error v is unspecified.
func (c *Codec) readJSON(r *orderedReader, text []byte, n *node, v storage.Ref) error {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if c.readOrdered(r, text, n, v) {
		return nil
	}
	v.Clear()
	r.general.maker = *c.storage.Maker(text, &c.options)
	return r.general.read(text, n, v)
}

func (c *Codec) readOrdered(r *orderedReader, text []byte, n *node, v storage.Ref) bool {
	r.general.maker = *c.storage.Maker(text, &c.options)
	rest := r.value(text, n, v)
	return rest != nil && len(skipSpace(rest)) == 0
}
