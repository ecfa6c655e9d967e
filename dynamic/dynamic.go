// Package dynamic decodes and encodes values whose type is known only at run
// time, converts between payloads and JSON, and explains payloads byte by byte.
// It runs on the same engine as tagged structs, with the same options and limits.
//
// Schemas, payloads and JSON may all be untrusted. Everything made for a type
// belongs to its [Codec] and is freed with it.
package dynamic

import (
	"fmt"
	"slices"
	"sync"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// Codec decodes and encodes one type. It is safe for concurrent use.
type Codec struct {
	*compiled
	given   []cdr.Option
	options plan.Options
	json    JSONOptions
}

// compiled is what codecs of one type share.
type compiled struct {
	typ     *xtypes.Type
	nodes   nodeSet
	root    *node
	storage *plan.Storage
	scratch sync.Pool // of *scratch
	// hasGrids is set if any array has several dimensions.
	hasGrids bool
}

// scratch holds a value on its way to JSON.
type scratch struct {
	root    plan.Ref
	written int
}

// scratchLife is the JSON after which a scratch is dropped. Its sequences keep the
// room of the longest that each ever held, which could otherwise add up without end.
const scratchLife = 64 << 20

// JSONOptions changes how JSON is written.
type JSONOptions struct {
	// Base64 writes sequences and one-dimensional arrays of octet or uint8 as
	// base64 strings. Reading always accepts both forms.
	Base64 bool
	// MaxExpansion limits the text to 8 MiB plus this many bytes for each byte of
	// payload. Zero means 1024.
	MaxExpansion int
}

// New returns a codec for t, which must not change afterwards.
func New(t *xtypes.Type, opts ...cdr.Option) (*Codec, error) {
	storage, err := plan.NewStorage(t)
	if err != nil {
		return nil, err
	}
	nodes, err := buildNodes(t)
	if err != nil {
		return nil, err
	}
	c := &Codec{compiled: &compiled{typ: t, nodes: nodes, root: nodes[t.Resolve()], storage: storage}}
	for part := range nodes {
		c.hasGrids = c.hasGrids || len(part.Dims) > 1
	}
	c.scratch.New = func() any { return &scratch{root: storage.New()} }
	return c.With(opts...).WithJSON(JSONOptions{}), nil
}

// ForRecord returns a codec for a recording's schema record, as MCAP and rosbag2
// store it. The encoding is "ros2msg", "ros2idl" or "omgidl". It reads no files.
func ForRecord(name, encoding, text string, opts ...cdr.Option) (*Codec, error) {
	t, err := rosmsg.ParseRecord(name, encoding, text)
	if err != nil {
		return nil, err
	}
	return New(t, opts...)
}

// With returns a codec with further options. It is cheap, and the two accept each
// other's values.
func (c *Codec) With(opts ...cdr.Option) *Codec {
	derived := *c
	derived.given = slices.Concat(c.given, opts)
	derived.options = plan.Resolve(derived.given)
	return &derived
}

// WithJSON is [Codec.With] for the form of JSON.
func (c *Codec) WithJSON(o JSONOptions) *Codec {
	derived := *c
	if o.MaxExpansion <= 0 {
		o.MaxExpansion = defaultJSONExpansion
	}
	derived.json = o
	return &derived
}

// Type returns the codec's type.
func (c *Codec) Type() *xtypes.Type { return c.typ }

func (c *Codec) whole(root plan.Ref) Value { return Value{c, c.root, root, root} }

func (c *Codec) zero() Value { return c.whole(c.storage.New()) }

// check returns why v is not a whole value of this codec.
func (c *Codec) check(v *Value) error {
	switch {
	case v == nil || v.codec == nil:
		return wire.Errorf(cdr.ErrType, "cdr: %v", errNoValue)
	case v.codec.compiled != c.compiled:
		return wire.Errorf(cdr.ErrType, "cdr: the Value belongs to another Codec than this one for %v", c.typ)
	case v.ref != v.root:
		return wire.Errorf(cdr.ErrType, "cdr: the Value is only a part of a %v", c.typ)
	}
	return nil
}

// NewValue returns a value with every member at its default.
func (c *Codec) NewValue() (Value, error) {
	v := c.zero()
	if err := c.storage.Maker(nil, &c.options).SetDefault(v.ref); err != nil {
		return Value{}, fmt.Errorf("cdr: new %v: %w", c.typ, err)
	}
	return v, nil
}

// Decode returns the value of a payload.
func (c *Codec) Decode(payload []byte) (Value, error) {
	var v Value
	if err := c.Unmarshal(payload, &v); err != nil {
		return Value{}, err
	}
	return v, nil
}

// Unmarshal decodes a payload into v, reusing its memory. v is empty or came from
// this codec. After an error its contents are unspecified, but it can be reused.
func (c *Codec) Unmarshal(payload []byte, v *Value) error {
	if v != nil && v.codec == nil {
		*v = c.zero()
	} else if err := c.check(v); err != nil {
		return err
	}
	return c.storage.Unmarshal(payload, v.root, &c.options)
}

// Marshal returns the payload of v.
func (c *Codec) Marshal(v Value) ([]byte, error) {
	if err := c.check(&v); err != nil {
		return nil, err
	}
	return c.storage.Marshal(v.root, &c.options)
}

// Append appends the payload of v.
func (c *Codec) Append(dst []byte, v Value) ([]byte, error) {
	if err := c.check(&v); err != nil {
		return dst, err
	}
	return c.storage.Append(dst, v.root, &c.options)
}

// Size returns the exact length of the payload of v.
func (c *Codec) Size(v Value) (int, error) {
	if err := c.check(&v); err != nil {
		return 0, err
	}
	return c.storage.Size(v.root, &c.options)
}

// Key returns the serialized key of v, as [cdr.Key] does.
func (c *Codec) Key(v Value) ([]byte, error) {
	if err := c.check(&v); err != nil {
		return nil, err
	}
	return c.storage.Key(v.root, &c.options)
}

// KeyHash returns the key hash of v, as [cdr.KeyHash] does.
func (c *Codec) KeyHash(v Value) ([16]byte, error) {
	if err := c.check(&v); err != nil {
		return [16]byte{}, err
	}
	return c.storage.KeyHash(v.root, &c.options)
}

// AppendJSON decodes a payload and appends its JSON, on one line.
func (c *Codec) AppendJSON(dst, payload []byte) ([]byte, error) {
	s := c.scratch.Get().(*scratch)
	if err := c.storage.Unmarshal(payload, s.root, &c.options); err != nil {
		return dst, err
	}
	out, err := appendJSON(dst, c.whole(s.root), len(payload))
	if s.written += len(out) - len(dst); err == nil && s.written < scratchLife {
		c.scratch.Put(s)
	}
	return out, err
}

// ParseJSON returns the value of one JSON text. Missing members take their
// defaults. A fault in the text is a [*JSONError].
func (c *Codec) ParseJSON(text []byte) (Value, error) {
	v := c.zero()
	if err := readJSON(c, text, v.node, v.ref); err != nil {
		return Value{}, err
	}
	return v, nil
}

// AppendPayload reads JSON as [Codec.ParseJSON] does, and appends its payload.
func (c *Codec) AppendPayload(dst, text []byte) ([]byte, error) {
	v, err := c.ParseJSON(text)
	if err != nil {
		return dst, err
	}
	return c.Append(dst, v)
}
