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
	"github.com/cdr/cdr/plan/storage"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// Codec decodes and encodes one type. It is safe for concurrent use.
type Codec struct {
	*compiled
	given    []cdr.Option
	options  plan.Options
	copying  plan.Options // options without ZeroCopy, for values that a pool keeps
	json     JSONOptions
	unfolded bool
}

// compiled is what codecs of one type share.
type compiled struct {
	typ     *xtypes.Type // as the caller gave it; nodes and storage have a copy
	nodes   nodeSet
	root    *node
	storage *storage.Storage
	headed  func() *storage.Storage // see headedStorage

	decoding, encoding scratchPool
	// hasGrids is set if any array has several dimensions.
	hasGrids bool
}

// New returns a codec for t. It works on a copy, so later changes to t do not reach it.
func New(t *xtypes.Type, opts ...cdr.Option) (*Codec, error) {
	if err := t.Validate(); err != nil {
		return nil, wire.Errorf(cdr.ErrType, "cdr: %v", err)
	}
	if err := rosmsg.CheckTravels(t); err != nil {
		return nil, wire.Errorf(cdr.ErrType, "%v", err)
	}
	clones := t.Clones()
	store, err := storage.New(clones[t], newError)
	if err != nil {
		return nil, err
	}
	nodes, err := buildNodes(clones)
	if err != nil {
		return nil, err
	}
	c := &Codec{compiled: &compiled{typ: t, nodes: nodes, root: nodes[clones[t].Resolve()], storage: store}}
	for part := range nodes {
		c.hasGrids = c.hasGrids || len(part.Dims) > 1
	}
	c.headed = sync.OnceValue(func() *storage.Storage { return headedStorage(c.root.typ) })
	c.decoding.New = func() any { return &scratch{root: store.New()} }
	c.encoding.New = c.decoding.New
	return c.With(opts...).WithJSON(JSONOptions{}), nil
}

// ForRecord returns a codec for a recording's schema record, as MCAP and rosbag2
// store it. See [rosmsg.ParseRecord] for the encodings. It reads no files.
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
	derived.copying = plan.Resolve(slices.DeleteFunc(slices.Clone(derived.given), func(o cdr.Option) bool { return o == cdr.ZeroCopy }))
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

// Unfolded is [Codec.With] for a [Codec.WriteExplanation] that leaves nothing out.
func (c *Codec) Unfolded() *Codec {
	derived := *c
	derived.unfolded = true
	return &derived
}

// Type returns the type that the codec was made from.
func (c *Codec) Type() *xtypes.Type { return c.typ }

func (c *Codec) whole(root storage.Ref) Value {
	return Value{codec: c, node: c.root, ref: root, root: root}
}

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
	return c.decode(payload, v.root, &c.options)
}

func (c *Codec) decode(payload []byte, v storage.Ref, options *plan.Options) error {
	if err := c.storage.Unmarshal(payload, v, options); err != nil {
		return c.withRequestHint(payload, err)
	}
	return nil
}

// withRequestHint adds to a payload's fault if a request header explains it.
func (c *Codec) withRequestHint(payload []byte, err error) error {
	if headed := c.headed(); headed != nil && headed.Unmarshal(payload, headed.New(), &c.copying) == nil {
		return fmt.Errorf("%w; it decodes after the request header that rmw_cyclonedds sends: see rosmsg.WithRequestHeader", err)
	}
	return err
}

// headedStorage returns the storage of t with a request header, or nil if t takes none.
func headedStorage(t *xtypes.Type) *storage.Storage {
	headed, err := rosmsg.WithRequestHeader(t)
	if err != nil {
		return nil
	}
	store, _ := storage.New(headed, newError) // without one, there is only no hint
	return store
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
