package plan

import (
	"reflect"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/unsafe"
)

// Cache keeps the plan of each Go type for the life of the process, and runs plans on values
// that arrive in an interface. It is safe for concurrent use.
type Cache struct {
	// Compile makes the plan of t, given the wire size of int and uint, or 0 for none.
	Compile func(t reflect.Type, intSize int) (*Plan, error)
	Hooks   Hooks

	bindings unsafe.Cache[binding] // by the type's key plus the size of int
	ledger   alloc.Ledger
}

// binding is what is known of a Go type that arrives in an interface.
type binding struct {
	plan      *Plan // for a pointer, that of its target
	isPointer bool
	// inWord marks another type that an interface holds in its data word, such as a map.
	inWord bool
	err    error
}

// Plan returns the plan of t, or of what t points to.
func (c *Cache) Plan(t reflect.Type, o *Options) (*Plan, error) {
	b := c.bind(t, o.flags.intSize())
	return b.plan, b.err
}

func (c *Cache) bind(t reflect.Type, intSize uintptr) *binding {
	if t == nil || t.Kind() == reflect.Interface {
		cause := wire.Errorf(wire.ErrType, "nil or an interface says nothing of the wire type; use a concrete type")
		return &binding{err: c.Hooks.Error("compile", "value", -1, cause)}
	}
	key := unsafe.KeyOf(t) + intSize
	if b := c.bindings.Load(key); b != nil {
		return b
	}
	b := binding{isPointer: t.Kind() == reflect.Pointer}
	if b.isPointer {
		t = t.Elem()
	}
	if b.isPointer && t.Kind() != reflect.Pointer {
		target := c.bind(t, intSize)
		b.plan, b.err = target.plan, target.err
		return c.bindings.Store(key, b)
	}
	b.inWord = !b.isPointer && unsafe.PointerShaped(t)
	b.plan, b.err = c.Compile(t, int(intSize))
	if b.err == nil {
		b.plan.Hooks, b.plan.ledger = c.Hooks, &c.ledger
	}
	return c.bindings.Store(key, b)
}

// Source returns the plan and the address of a value to encode.
func (c *Cache) Source(v any, o *Options) (p *Plan, value unsafe.Pointer, err error) {
	inline.Do(func() {
		value = unsafe.DataWord(v)
		if b := c.bindings.Load(unsafe.TypeKey(v) + o.flags.intSize()); b != nil && b.plan != nil && !b.inWord {
			p = b.plan
		} else {
			p, value, err = c.unusualSource(v, o)
		}
	})
	return p, value, err
}

func (c *Cache) unusualSource(v any, o *Options) (*Plan, unsafe.Pointer, error) {
	b := c.bind(reflect.TypeOf(v), o.flags.intSize())
	if b.err != nil || !b.inWord {
		return b.plan, unsafe.DataWord(v), b.err
	}
	if box := unsafe.Box(v); box != nil {
		return b.plan, box, nil
	}
	return nil, nil, b.plan.fault("compile", errorPath{}, -1, wire.Errorf(wire.ErrType, "a local func cannot be passed by value; pass &v"))
}

// Target returns the plan and the address of a value to decode into.
func (c *Cache) Target(v any, o *Options) (p *Plan, value unsafe.Pointer, err error) {
	inline.Do(func() {
		if b := c.bindings.Load(unsafe.TypeKey(v) + o.flags.intSize()); b != nil && b.plan != nil && b.isPointer {
			p = b.plan
		} else {
			p, err = c.unusualTarget(v, o)
		}
	})
	return p, unsafe.DataWord(v), err
}

func (c *Cache) unusualTarget(v any, o *Options) (*Plan, error) {
	b := c.bind(reflect.TypeOf(v), o.flags.intSize())
	if b.err != nil || b.isPointer {
		return b.plan, b.err
	}
	return nil, b.plan.fault("decode", errorPath{}, -1, wire.Errorf(wire.ErrType, "not a pointer; pass &v"))
}

// Marshal is [Plan.Marshal] for v.
func (c *Cache) Marshal(v any, opts []Option) ([]byte, error) {
	o := resolve(opts)
	p, value, err := c.Source(v, &o)
	if err != nil {
		return nil, err
	}
	return p.Marshal(value, &o)
}

// Append is [Plan.Append] for v.
func (c *Cache) Append(dst []byte, v any, opts []Option) ([]byte, error) {
	o := resolve(opts)
	p, value, err := c.Source(v, &o)
	if err != nil {
		return dst, err
	}
	payload, _, err := p.encode(dst, value, &o, wire.Grow)
	return payload, err
}

// MarshalTo is [Plan.MarshalTo] for v.
func (c *Cache) MarshalTo(buf []byte, v any, opts []Option) (int, error) {
	o := resolve(opts)
	p, value, err := c.Source(v, &o)
	if err != nil {
		return 0, err
	}
	return p.MarshalTo(buf, value, &o)
}

// Size is [Plan.Size] for v.
func (c *Cache) Size(v any, opts []Option) (int, error) {
	o := resolve(opts)
	p, value, err := c.Source(v, &o)
	if err != nil {
		return 0, err
	}
	return p.Size(value, &o)
}

// Key is [Plan.Key] for v.
func (c *Cache) Key(v any, opts []Option) ([]byte, error) {
	o := resolve(opts)
	p, value, err := c.Source(v, &o)
	if err != nil {
		return nil, err
	}
	return p.Key(value, &o)
}

// KeyHash is [Plan.KeyHash] for v.
func (c *Cache) KeyHash(v any, opts []Option) ([16]byte, error) {
	o := resolve(opts)
	p, value, err := c.Source(v, &o)
	if err != nil {
		return [16]byte{}, err
	}
	return p.KeyHash(value, &o)
}

// Unmarshal is [Plan.Unmarshal] for the pointer v.
func (c *Cache) Unmarshal(data []byte, v any, opts []Option) error {
	o := resolve(opts)
	p, value, err := c.Target(v, &o)
	if err != nil {
		return err
	}
	return p.decode(data, value, &o)
}
