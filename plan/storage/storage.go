// Package storage gives a type that has no Go type a memory layout of its own making, and
// checked access to values in it. It serves package dynamic; its API may change in any release.
package storage

import (
	"sync"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Storage is a plan together with such a layout. Values are reached through [Ref], so that
// its users need no raw pointers. It is safe for concurrent use.
type Storage struct {
	plan     *plan.Plan
	alloc    unsafe.Type
	layouts  map[*xtypes.Type]*layout.Layout
	defaults func() (*plan.Defaults, error)
}

// New lays out t, or returns why it is not a type that can be stored. Its calls make their
// errors with newError.
func New(t *xtypes.Type, newError func(op, path string, offset int, cause error) error) (*Storage, error) {
	if err := t.Validate(); err != nil {
		return nil, wire.Errorf(wire.ErrType, "cdr: %v", err)
	}
	for _, part := range t.Reachable() {
		if part.Kind == xtypes.Opaque {
			return nil, wire.Errorf(wire.ErrType, "cdr: only its own Go code can read %v", part)
		}
	}
	b := builder{types: map[*xtypes.Type]*stored{}, spareNodes: schemaNodes}
	root := b.store(t).layout
	p, err := plan.New(t, root)
	if err != nil {
		return nil, err
	}
	p.Hooks.Error = newError
	s := &Storage{plan: p, alloc: unsafe.TypeOf(root.Go), layouts: make(map[*xtypes.Type]*layout.Layout, len(b.types))}
	for part, stored := range b.types {
		s.layouts[part] = stored.layout
	}
	s.defaults = sync.OnceValues(func() (*plan.Defaults, error) { return p.Defaults(s.layouts) })
	return s, nil
}

// New returns zeroed memory for the storage's type. Decoding or [Maker.SetDefault]
// makes it a value.
func (s *Storage) New() Ref { return Ref{s.alloc.New(1), s.plan.Layout()} }

// Zero is New for the type of any member or element within it.
func (s *Storage) Zero(t *xtypes.Type) Ref { return newRef(s.layouts[t.Resolve()]) }

func (s *Storage) whole(v Ref) unsafe.Pointer {
	if v.l != s.plan.Layout() {
		panic("storage: Ref is not a whole value of this Storage")
	}
	return v.p
}

// Unmarshal is [plan.Codec.Unmarshal].
func (s *Storage) Unmarshal(data []byte, v Ref, o *plan.Options) error {
	codec := s.plan.Codec(o)
	return codec.Unmarshal(data, s.whole(v))
}

// Trace is [plan.Plan.Trace].
func (s *Storage) Trace(data []byte, v Ref, o *plan.Options, emit func(plan.Span)) error {
	return s.plan.Trace(data, s.whole(v), o, emit)
}

// Marshal is [plan.Codec.Marshal].
func (s *Storage) Marshal(v Ref, o *plan.Options) ([]byte, error) {
	codec := s.plan.Codec(o)
	return codec.Marshal(s.whole(v))
}

// Append is [plan.Codec.Append].
func (s *Storage) Append(dst []byte, v Ref, o *plan.Options) ([]byte, error) {
	codec := s.plan.Codec(o)
	return codec.Append(dst, s.whole(v))
}

// Size is [plan.Codec.Size].
func (s *Storage) Size(v Ref, o *plan.Options) (int, error) {
	codec := s.plan.Codec(o)
	return codec.Size(s.whole(v))
}

// Key is [plan.Codec.Key].
func (s *Storage) Key(v Ref, o *plan.Options) ([]byte, error) {
	codec := s.plan.Codec(o)
	return codec.Key(s.whole(v))
}

// KeyHash is [plan.Codec.KeyHash].
func (s *Storage) KeyHash(v Ref, o *plan.Options) ([16]byte, error) {
	codec := s.plan.Codec(o)
	return codec.KeyHash(s.whole(v))
}

// Maker builds values of a [Storage] from some other input than CDR, within the
// limits that decoding as many bytes has. Its first error is final.
type Maker struct {
	storage *Storage
	budget  plan.Budget
}

// Maker returns a Maker whose allocations input pays for.
func (s *Storage) Maker(input []byte, o *plan.Options) *Maker {
	return &Maker{s, plan.NewBudget(input, o)}
}

// SetDefault gives v its type's default value.
func (m *Maker) SetDefault(v Ref) error { return m.DefaultField(v, -1) }

// DefaultField gives field i of the record v its default value.
func (m *Maker) DefaultField(v Ref, i int) error {
	defaults, err := m.storage.defaults()
	if err != nil {
		return err
	}
	return m.budget.SetDefault(defaults, v.l, v.p, i)
}

// MakeField is [Ref.MakeField] within the limits.
func (m *Maker) MakeField(v Ref, i int) (Ref, error) {
	if l := v.l.Fields[i].Layout; l.Repr == layout.Pointer {
		if err := m.budget.Charge(1, l.Elem.Size); err != nil {
			return Ref{}, err
		}
	}
	return v.MakeField(i), nil
}

// Grow is [Ref.Resize] within the limits, for a length no less than the present one.
func (m *Maker) Grow(v Ref, n int) error {
	if added := n - v.Len(); added > 0 {
		if err := m.budget.Charge(added, v.l.Elem.Size); err != nil {
			return err
		}
	}
	v.Resize(n)
	return nil
}
