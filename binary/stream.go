package binary

import (
	"bufio"
	"bytes"
	"io"

	"github.com/cdr/cdr/plan/direct"
)

// Read reads exactly [Size](data) bytes from r and decodes them into data, which
// must be a pointer to a fixed-size value or a slice of them. Any byte but 0 is a
// true bool. The bytes of blank (_) fields are skipped; an unexported field panics.
//
// On an error data is unchanged. The error is [io.EOF] if the input ended before
// the first byte, and [io.ErrUnexpectedEOF] if it ended later.
func Read(r io.Reader, order ByteOrder, data any) error {
	c, o := cached(data), orderOf(order)
	if c == nil || !c.CanDecode(o) || direct.IsNil(data) {
		return readUnplanned(r, order, data)
	}
	d := c.Data(data)
	if d.Size == 0 {
		return nil
	}

	// These readers show their bytes, which saves a buffer and a copy.
	if r, ok := r.(*bytes.Reader); ok && r.Len() >= d.Size {
		c.DecodeFrom(r, d, o)
		return nil
	}
	if r, ok := r.(*bytes.Buffer); ok && r.Len() >= d.Size {
		c.Decode(r.Next(d.Size), d, o)
		return nil
	}
	if r, ok := r.(*bufio.Reader); ok && r.Buffered() >= d.Size {
		buf, _ := r.Peek(d.Size) // buffered bytes cannot fail
		c.Decode(buf, d, o)
		_, _ = r.Discard(d.Size - 1)
		_, err := r.ReadByte() // unlike Discard, lets UnreadByte follow
		return err
	}

	buf := borrow(d.Size)
	_, err := io.ReadFull(r, buf.bytes)
	if err == nil {
		c.Decode(buf.bytes, d, o)
	}
	buf.giveBack()
	return err
}

// Write writes the bytes of data to w in one call. data must be a fixed-size
// value, a slice of them, or a pointer to either. Fields follow each other without
// padding, a bool is one byte, and blank (_) fields are written as zeros.
func Write(w io.Writer, order ByteOrder, data any) error {
	// Bytes need no plan, and looking for one would be slower than encoding/binary.
	if buf, ok := data.([]byte); ok {
		_, err := w.Write(buf)
		return err
	}
	c, o := cached(data), orderOf(order)
	if c == nil || !c.CanEncode(o) || direct.IsNil(data) {
		return writeUnplanned(w, order, data)
	}
	if memory := c.SliceBytes(data, o); memory != nil {
		_, err := w.Write(memory)
		return err
	}
	d := c.Data(data)

	// These writers lend their spare room.
	if w, ok := w.(*bytes.Buffer); ok && w.Available() >= d.Size {
		buf := w.AvailableBuffer()[:d.Size]
		c.Encode(buf, d, o)
		_, err := w.Write(buf)
		return err
	}
	if w, ok := w.(*bufio.Writer); ok && w.Available() >= d.Size {
		buf := w.AvailableBuffer()[:d.Size]
		c.Encode(buf, d, o)
		_, err := w.Write(buf)
		return err
	}

	buf := borrow(d.Size)
	c.Encode(buf.bytes, d, o)
	_, err := w.Write(buf.bytes)
	buf.giveBack()
	return err
}
