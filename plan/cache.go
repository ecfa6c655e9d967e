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

	chains [1 << 10]atomic.Pointer[listedCodec]
	plans  sync.Map // of *Plan, by planKey
	ledger alloc.Ledger
}

type planKey struct {
	typ     reflect.Type
	intSize int
}

// listedCodec is the Codec of a type that arrives in an interface, with one set of options.
type listedCodec struct {
	Codec
	typeKey uintptr
	// key is the flags of the options, or noKey.
	key       flags
	isPointer bool
	// inWord marks another type that an interface holds in its data word, such as a map.
	inWord bool
	next   *listedCodec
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

// chain returns the list for a type and a key. Type descriptors lie at least 32 bytes apart.
func (c *Cache) chain(typeKey uintptr, key flags) *atomic.Pointer[listedCodec] {
	return &c.chains[(typeKey/32+uintptr(key))%uintptr(len(c.chains))]
}

// listed returns the Codec for v, if that needs no more than a comparison of flags.
func (c *Cache) listed(v any, opts []Option) (codec *listedCodec) {
	inline.Do(func() {
		typeKey, key := unsafe.TypeKey(v), flags(0)
		if len(opts) > 0 {
			key = flagsOf(opts)
		}
		for codec = c.chain(typeKey, key).Load(); codec != nil; codec = codec.next {
			if codec.typeKey == typeKey && codec.key == key {
				return
			}
		}
	})
	return codec
}

// find returns the Codec for v where listed has none.
func (c *Cache) find(v any, opts []Option) (*listedCodec, error) {
	o, typeKey, count := Resolve(opts), unsafe.TypeKey(v), 0
	for known := c.chain(typeKey, noKey).Load(); known != nil; known = known.next {
		if known.typeKey == typeKey && known.options == o {
			return known, nil
		}
		if known.typeKey == typeKey {
			count++
		}
	}
	t := reflect.TypeOf(v)
	p, err := c.Plan(t, &o)
	if err != nil {
		return nil, err
	}
	added := &listedCodec{Codec: p.Codec(&o), typeKey: typeKey, key: flagsOf(opts), isPointer: t.Kind() == reflect.Pointer}
	added.inWord = !added.isPointer && unsafe.PointerShaped(t)
	added.byValue = !added.isPointer && !added.inWord
	if added.key&limitBits != 0 || added.inWord {
		added.key = noKey
	}
	if chain := c.chain(typeKey, added.key); count < maxListedCodecs || added.key != noKey {
		added.next = chain.Load()
		chain.CompareAndSwap(added.next, added) // or else a later call adds it
	}
	return added, nil
}

// Source returns the Codec and the address of a value to encode.
func (c *Cache) Source(v any, opts []Option) (codec *Codec, value unsafe.Pointer, err error) {
	inline.Loop(func() {
		if listed := c.listed(v, opts); listed != nil {
			codec, value = &listed.Codec, unsafe.DataWord(v)
		} else {
			codec, value, err = c.findSource(v, opts)
		}
	})
	return codec, value, err
}

func (c *Cache) findSource(v any, opts []Option) (*Codec, unsafe.Pointer, error) {
	codec, err := c.find(v, opts)
	if err != nil {
		return nil, nil, err
	}
	if !codec.inWord {
		return &codec.Codec, unsafe.DataWord(v), nil
	}
	if box := unsafe.Box(v); box != nil {
		return &codec.Codec, box, nil
	}
	return nil, nil, codec.usual.plan.fault("compile", fieldpath.Path{}, -1, wire.Errorf(wire.ErrType, "a local func cannot be passed by value; pass &v"))
}

// Target returns the Codec and the address of a value to decode into.
func (c *Cache) Target(v any, opts []Option) (codec *Codec, value unsafe.Pointer, err error) {
	inline.Loop(func() {
		if listed := c.listed(v, opts); listed != nil && listed.isPointer {
			codec = &listed.Codec
		} else {
			codec, err = c.findTarget(listed, v, opts)
		}
	})
	return codec, unsafe.DataWord(v), err
}

// findTarget goes on from what listed gave, which is nil or not for a pointer.
func (c *Cache) findTarget(codec *listedCodec, v any, opts []Option) (_ *Codec, err error) {
	if codec == nil {
		codec, err = c.find(v, opts)
	}
	if err != nil {
		return nil, err
	}
	if codec.isPointer {
		return &codec.Codec, nil
	}
	return nil, codec.usual.plan.fault("decode", fieldpath.Path{}, -1, wire.Errorf(wire.ErrType, "not a pointer; pass &v"))
}
