package codec

import (
	"bytes"
	"fmt"
	"strings"
)

// Dynamic is VLink's DynamicData: a payload with a label that says what it is, so that
// one channel can carry several types.
type Dynamic struct {
	// Name is free text of at most [MaxDynamicName] bytes.
	Name    string
	Payload []byte
}

const (
	// MaxDynamicName is the longest name that VLink writes. It reads one byte more.
	MaxDynamicName = 18
	nameField      = 20
)

// Wrap encodes *v into d under a name, and reuses d's memory. As in VLink, a [CDR] value
// or another envelope cannot be wrapped.
func (c *Codec[T]) Wrap(d *Dynamic, name string, v *T) error {
	if err := c.checkWrappable(d); err != nil {
		return c.failed("wrap", err)
	}
	if err := checkName(name); err != nil {
		return c.failed("wrap", err)
	}
	payload, err := c.Append(d.Payload[:0], v)
	if err == nil {
		d.Name, d.Payload = name, payload
	}
	return err
}

// Unwrap decodes the payload of d into *v. It is for the caller to look at d.Name.
func (c *Codec[T]) Unwrap(d *Dynamic, v *T) error {
	if err := c.checkWrappable(d); err != nil {
		return c.failed("unwrap", err)
	}
	return c.Unmarshal(d.Payload, v)
}

func (c *Codec[T]) checkWrappable(d *Dynamic) error {
	if d == nil {
		return errNil
	}
	if c.family == CDR || c.family == Envelope {
		return fmt.Errorf("%w: an envelope cannot hold this family", ErrUnsupported)
	}
	return nil
}

func checkName(name string) error {
	if len(name) > MaxDynamicName || strings.ContainsRune(name, 0) {
		return fmt.Errorf("%w: name %q has a NUL or more than %d bytes", ErrInvalid, name, MaxDynamicName)
	}
	return nil
}

func (c *Codec[T]) useEnvelope() {
	c.family, c.typeName = Envelope, "vlink::DynamicData"
	c.size = func(v *T) int { return nameField + len(c.message(v).(*Dynamic).Payload) }
	c.useMethods(
		func(m any, dst []byte) ([]byte, error) { return m.(*Dynamic).appendTo(dst) },
		func(m any, data []byte) error { return m.(*Dynamic).unmarshal(data) })
}

func (d *Dynamic) appendTo(dst []byte) ([]byte, error) {
	if err := checkName(d.Name); err != nil {
		return nil, err
	}
	var name [nameField]byte
	copy(name[:], d.Name)
	return append(append(dst, name[:]...), d.Payload...), nil
}

func (d *Dynamic) unmarshal(data []byte) error {
	if len(data) < nameField {
		return fmt.Errorf("%w: %d bytes are fewer than the %d of a name", ErrInvalid, len(data), nameField)
	}
	name, _, terminated := bytes.Cut(data[:nameField], []byte{0})
	if !terminated {
		return fmt.Errorf("%w: no NUL ends the name in the first %d bytes", ErrInvalid, nameField)
	}
	if d.Name != string(name) {
		d.Name = string(name)
	}
	d.Payload = append(d.Payload[:0], data[nameField:]...)
	return nil
}
