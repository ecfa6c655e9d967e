package plan

import (
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/unsafe"
)

// Cache keeps the plan of each Go type for the life of the process, and finds the Codec for a
// value that arrives in an interface. It is safe for concurrent use.
type Cache struct {
	// Compile makes the plan of t, given the wire size of int and uint, or 0 for none.
	Compile func(t reflect.Type, intSize int) (*Plan, error)
	Hooks   Hooks

	types  unsafe.Cache[goType]
	plans  sync.Map // of *Plan, by planKey
	ledger alloc.Ledger
}

type planKey struct {
	typ     reflect.Type
	intSize int
}

// goType is what is known of a type that arrives in an interface.
type goType struct {
	// codecs lists one for each set of options that the type has come with.
	codecs    *atomic.Pointer[listedCodec]
	isPointer bool
	// inWord marks another type that an interface holds in its data word, such as a map.
	inWord bool
}

type listedCodec struct {
	Codec
	// key is the flags of the options, or noKey.
	key  flags
	next *listedCodec
}

// noKey equals no options' flags. It marks a Codec that takes more than those to find or to use:
// one with a limit, or of a type that is inWord.
const noKey = ^flags(0)

// maxListedCodecs bounds a type's list, since a program may compute its limits anew each time.
const maxListedCodecs = 64

// Plan returns the plan of t, or of what t points to.
func (c *Cache) Plan(t reflect.Type, o *Options) (*Plan, error) {
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nil || t.Kind() == reflect.Interface {
		return nil, c.Hooks.Error("compile", "value", -1, wire.Errorf(wire.ErrType, "nil or an interface says nothing of the wire type; use a concrete type"))
	}
	key := planKey{t, o.flags.intSize()}
	if known, ok := c.plans.Load(key); ok {
		return known.(*Plan), nil
	}
	p, err := c.Compile(t, key.intSize)
	if err != nil {
		return nil, err
	}
	p.Hooks, p.ledger = c.Hooks, &c.ledger
	known, _ := c.plans.LoadOrStore(key, p)
	return known.(*Plan), nil
}

// listed returns the type of v and its Codec, if that needs no more than a comparison of flags.
func (c *Cache) listed(v any, opts []Option) (t *goType, codec *listedCodec) {
	inline.Do(func() {
		t = c.types.Load(unsafe.TypeKey(v))
		if t == nil {
			return
		}
		key := flagsOf(opts)
		for codec = t.codecs.Load(); codec != nil && codec.key != key; {
			codec = codec.next
		}
	})
	return t, codec
}

// find returns the type of v and its Codec in any case.
func (c *Cache) find(v any, opts []Option) (*goType, *Codec, error) {
	o, t := Resolve(opts), c.types.Load(unsafe.TypeKey(v))
	count := 0
	if t != nil {
		for known := t.codecs.Load(); known != nil; known, count = known.next, count+1 {
			if known.options == o {
				return t, &known.Codec, nil
			}
		}
	}
	typ := reflect.TypeOf(v)
	p, err := c.Plan(typ, &o)
	if err != nil {
		return nil, nil, err
	}
	if t == nil {
		isPointer := typ.Kind() == reflect.Pointer
		t = c.types.Store(unsafe.TypeKey(v), goType{new(atomic.Pointer[listedCodec]), isPointer, !isPointer && unsafe.PointerShaped(typ)})
	}
	added := &listedCodec{Codec: p.Codec(&o), key: flagsOf(opts), next: t.codecs.Load()}
	added.byValue = !t.isPointer && !t.inWord
	if added.key&limitBits != 0 || t.inWord {
		added.key = noKey
	}
	if count < maxListedCodecs || added.key != noKey {
		t.codecs.CompareAndSwap(added.next, added) // or else a later call adds it
	}
	return t, &added.Codec, nil
}

// Source returns the Codec and the address of a value to encode.
func (c *Cache) Source(v any, opts []Option) (codec *Codec, value unsafe.Pointer, err error) {
	inline.Loop(func() {
		if _, listed := c.listed(v, opts); listed != nil {
			codec, value = &listed.Codec, unsafe.DataWord(v)
		} else {
			codec, value, err = c.findSource(v, opts)
		}
	})
	return codec, value, err
}

func (c *Cache) findSource(v any, opts []Option) (*Codec, unsafe.Pointer, error) {
	t, codec, err := c.find(v, opts)
	if err != nil || !t.inWord {
		return codec, unsafe.DataWord(v), err
	}
	if box := unsafe.Box(v); box != nil {
		return codec, box, nil
	}
	return nil, nil, codec.usual.plan.fault("compile", fieldpath.Path{}, -1, wire.Errorf(wire.ErrType, "a local func cannot be passed by value; pass &v"))
}

// Target returns the Codec and the address of a value to decode into.
func (c *Cache) Target(v any, opts []Option) (codec *Codec, value unsafe.Pointer, err error) {
	inline.Loop(func() {
		if t, listed := c.listed(v, opts); listed != nil && t.isPointer {
			codec = &listed.Codec
		} else {
			codec, err = c.findTarget(v, opts)
		}
	})
	return codec, unsafe.DataWord(v), err
}

func (c *Cache) findTarget(v any, opts []Option) (*Codec, error) {
	t, codec, err := c.find(v, opts)
	if err != nil || t.isPointer {
		return codec, err
	}
	return nil, codec.usual.plan.fault("decode", fieldpath.Path{}, -1, wire.Errorf(wire.ErrType, "not a pointer; pass &v"))
}
