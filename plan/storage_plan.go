package plan

import (
	"sync"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Storage is a [Plan] for a type that has no Go type, together with a layout of
// its own making. Values are reached through [Ref], so that its users need no raw
// pointers. It is safe for concurrent use.
type Storage struct {
	plan    *Plan
	alloc   unsafe.Type
	layouts map[*xtypes.Type]*Layout
	// nodes are those that a Maker sets defaults with. Each layout serves one type.
	nodes func() (map[*Layout]*node, error)
}

// NewStorage lays out t, or returns why it is not a type that can be stored.
func NewStorage(t *xtypes.Type) (*Storage, error) {
	p, err := New(t, nil) // the layout needs a valid type, so it comes second
	if err != nil {
		return nil, wire.Errorf(wire.ErrType, "cdr: %v", err)
	}
	for _, part := range t.Reachable() {
		if part.Kind == xtypes.Opaque {
			return nil, wire.Errorf(wire.ErrType, "cdr: only its own Go code can read %v", part)
		}
	}
	b := storageBuilder{types: map[*xtypes.Type]*stored{}, spareNodes: storageSchemaNodes}
	p.layout = b.store(t).layout
	s := &Storage{plan: p, alloc: unsafe.TypeOf(p.layout.Go), layouts: make(map[*xtypes.Type]*Layout, len(b.types))}
	for part, stored := range b.types {
		s.layouts[part] = stored.layout
	}
	s.nodes = sync.OnceValues(s.compileDefaults)
	return s, nil
}

func (s *Storage) compileDefaults() (map[*Layout]*node, error) {
	c := compiler{nodes: map[site]*node{}}
	for t, l := range s.layouts {
		c.node(site{typ: t, layout: l})
	}
	nodes := make(map[*Layout]*node, len(c.nodes))
	for at, n := range c.nodes {
		nodes[at.layout] = n
	}
	return nodes, c.err
}

// New returns zeroed memory for the storage's type. Decoding or [Maker.SetDefault]
// makes it a value.
func (s *Storage) New() Ref { return Ref{s.alloc.New(1), s.plan.layout} }

// Zero is New for the type of any member or element within it.
func (s *Storage) Zero(t *xtypes.Type) Ref { return newRef(s.layouts[t.Resolve()]) }

func (s *Storage) whole(v Ref) unsafe.Pointer {
	if v.l != s.plan.layout {
		panic("plan: Ref is not a whole value of this Storage")
	}
	return v.p
}

// Unmarshal is [Plan.Unmarshal].
func (s *Storage) Unmarshal(data []byte, v Ref, o *Options) error {
	return s.plan.Unmarshal(data, s.whole(v), o)
}

// Trace is [Plan.Trace].
func (s *Storage) Trace(data []byte, v Ref, o *Options, emit func(Span)) error {
	return s.plan.Trace(data, s.whole(v), o, emit)
}

// Marshal is [Plan.Marshal].
func (s *Storage) Marshal(v Ref, o *Options) ([]byte, error) { return s.plan.Marshal(s.whole(v), o) }

// Append is [Plan.Append].
func (s *Storage) Append(dst []byte, v Ref, o *Options) ([]byte, error) {
	return s.plan.Append(dst, s.whole(v), o)
}

// Size is [Plan.Size].
func (s *Storage) Size(v Ref, o *Options) (int, error) { return s.plan.Size(s.whole(v), o) }

// Key is [Plan.Key].
func (s *Storage) Key(v Ref, o *Options) ([]byte, error) { return s.plan.Key(s.whole(v), o) }

// KeyHash is [Plan.KeyHash].
func (s *Storage) KeyHash(v Ref, o *Options) ([16]byte, error) { return s.plan.KeyHash(s.whole(v), o) }

// Maker builds values of a [Storage] from some other input than CDR, within the
// limits that decoding as many bytes has. Its first error is final.
type Maker struct {
	storage *Storage
	d       decoder
}

// Maker returns a Maker whose allocations input pays for.
func (s *Storage) Maker(input []byte, o *Options) *Maker {
	return &Maker{s, decoder{Input: wire.Input{Buf: input}, options: o}}
}

// SetDefault gives v its type's default value.
func (m *Maker) SetDefault(v Ref) error {
	nodes, err := m.storage.nodes()
	if err == nil && !m.d.setDefault(nodes[v.l], v.p, nil) {
		err = m.d.Err
	}
	return err
}

// DefaultField gives field i of the record v its default value.
func (m *Maker) DefaultField(v Ref, i int) error {
	nodes, err := m.storage.nodes()
	if err == nil && !m.d.defaultMember(&nodes[v.l].members[i], v.p) {
		err = m.d.Err
	}
	return err
}

// MakeField is [Ref.MakeField] within the limits.
func (m *Maker) MakeField(v Ref, i int) (Ref, error) {
	if l := v.l.Fields[i].Layout; l.Repr == Pointer && !m.d.charge(1, l.Elem.Size) {
		return Ref{}, m.d.Err
	}
	return v.MakeField(i), nil
}

// Grow is [Ref.Resize] within the limits, for a length no less than the present one.
func (m *Maker) Grow(v Ref, n int) error {
	if added := n - v.Len(); added > 0 && !m.d.charge(added, v.l.Elem.Size) {
		return m.d.Err
	}
	v.Resize(n)
	return nil
}
