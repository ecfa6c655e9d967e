package xtypes

import (
	"fmt"
	"slices"

	"github.com/cdr/cdr/internal/wire"
)

// Identity is one half of a TypeInformation.
type Identity struct {
	// ID is the TypeIdentifier of the topic's type, or nil if the peer sent none.
	ID []byte
	// Dependencies identify the types that it refers to. A peer may list only some.
	Dependencies [][]byte
}

// ParseTypeInformation reads what [Type.TypeInformation] writes, from any source.
func ParseTypeInformation(data []byte) (minimal, complete Identity, err error) {
	r := newObjectReader(data)
	r.delimited(func() {
		for m, outer, ok := r.NextMember(); ok; m, outer, ok = r.NextMember() {
			switch {
			case m.ID == minimalMemberID:
				minimal = r.identity()
			case m.ID == completeMemberID:
				complete = r.identity()
			case m.MustUnderstand:
				r.Fail(r.Pos, wire.Errorf(wire.ErrMustUnderstand, "unknown must-understand member %#x", m.ID))
			}
			r.Leave(outer)
		}
	})
	if r.Err != nil {
		return Identity{}, Identity{}, r.errorIn("TypeInformation")
	}
	return minimal, complete, nil
}

func (r *objectReader) identity() (identity Identity) {
	r.delimited(func() {
		r.delimited(func() {
			if code := r.octet(); code != noType {
				identity.ID = r.hashID(code).bytes()
			}
		})
		r.Uint(4) // how many dependencies there are, listed or not
		r.appendables(func() { identity.Dependencies = append(identity.Dependencies, r.hashID(r.octet()).bytes()) })
	})
	return identity
}

func (r *objectReader) errorIn(what string) error {
	return fmt.Errorf("xtypes: %s at byte %d: %w", what, r.Pos, r.Err)
}

func (id hashID) bytes() []byte {
	w := newObjectWriter(nil)
	w.hashID(id)
	return slices.Clone(w.Written())
}

// MissingError tells which TypeObjects to ask a peer for next.
type MissingError struct{ IDs [][]byte }

func (e *MissingError) Error() string {
	return fmt.Sprintf("xtypes: TypeObjects are missing: %d, starting with %x", len(e.IDs), e.IDs[:min(3, len(e.IDs))])
}

// FromTypeObjects returns the type with a complete identifier, given the TypeObjects
// of all that it reaches, in any order. If some are lacking, the error is a
// [*MissingError].
//
// The input need not be trusted: each TypeObject must hash to its identifier, the
// result is valid, and time and memory are linear in the input.
func FromTypeObjects(id []byte, objects []TypeObject) (*Type, error) {
	b := newBuilder()
	for i, object := range objects {
		r := newObjectReader(object.ID)
		if b.objects[r.hashID(r.octet())] = object.Data; r.Err != nil {
			return nil, r.errorIn(fmt.Sprintf("identifier of TypeObject %d", i))
		}
	}
	return b.build(id)
}

// FromTypeMapping is [FromTypeObjects] for what [Type.TypeMapping] writes. It returns
// the type of the first complete TypeObject.
func FromTypeMapping(data []byte) (*Type, error) {
	b, r := newBuilder(), newObjectReader(data)
	var root []byte
	r.skipDelimited()
	r.sequence(func() {
		id := r.hashID(r.octet())
		r.Align(4)
		start := r.Pos
		if r.skipDelimited(); r.Err == nil {
			b.objects[id] = data[start:r.Pos]
		}
		if root == nil {
			root = id.bytes()
		}
	})
	if root == nil {
		r.failf(0, "there is no complete TypeObject")
	}
	if r.skipDelimited(); r.Err != nil {
		return nil, r.errorIn("type mapping")
	}
	return b.build(root)
}

// builder reads each TypeObject that the root reaches, once and without recursion.
type builder struct {
	objects map[hashID][]byte
	types   map[hashID]*Type
	wanted  []hashID
	read    map[hashID]bool // with index 0, for a whole component
	missing [][]byte
}

func newBuilder() *builder {
	return &builder{objects: map[hashID][]byte{}, types: map[hashID]*Type{}, read: map[hashID]bool{}}
}

func (b *builder) lookup(id hashID) *Type {
	if b.types[id] == nil {
		b.types[id], b.wanted = new(Type), append(b.wanted, id)
	}
	return b.types[id]
}

func (b *builder) reader(data []byte) *objectReader {
	r := newObjectReader(data)
	r.lookup = b.lookup
	return r
}

func (b *builder) build(id []byte) (*Type, error) {
	r := b.reader(id)
	root := r.identifier()
	if r.Err != nil {
		return nil, r.errorIn("TypeIdentifier")
	}
	for i := 0; i < len(b.wanted); i++ {
		if err := b.readGroup(b.wanted[i]); err != nil {
			return nil, err
		}
	}
	if len(b.missing) > 0 {
		return nil, &MissingError{b.missing}
	}
	err := settle(root)
	if err == nil {
		root = withTypedefs(root, true)
		_, err = NoDialect.describable(root)
	}
	if err != nil {
		return nil, fmt.Errorf("xtypes: received type: %w", err)
	}
	return root, nil
}

// readGroup reads and verifies the TypeObjects that one hash covers.
func (b *builder) readGroup(id hashID) error {
	id.index = 0
	if b.read[id] {
		return nil
	}
	b.read[id] = true
	var drafts [][]byte
	for id.index = min(1, id.length); ; id.index++ {
		data, ok := b.objects[id]
		if !ok {
			b.missing = append(b.missing, id.bytes())
			return nil
		}
		r := b.reader(data)
		if id.length > 0 {
			r.component = id.hash
		}
		if r.typeObject(b.lookup(id)); r.Err != nil {
			return r.errorIn(fmt.Sprintf("TypeObject %x", id.bytes()))
		}
		draft := slices.Clone(data[:r.Pos])
		for _, at := range r.selfReferences {
			clear(draft[at : at+len(id.hash)])
		}
		drafts = append(drafts, draft)
		if id.index == id.length {
			break
		}
	}
	if !id.covers(drafts) {
		return fmt.Errorf("xtypes: TypeObject %x: %w", id.bytes(),
			wire.Errorf(wire.ErrInvalid, "%s does not hash to its identifier", b.types[id].Kind))
	}
	return nil
}

func (id hashID) covers(objects [][]byte) bool {
	if id.length == 0 {
		return id.hash == hashOf(objects[0])
	}
	sequence := componentSequence(objects)
	return id.hash == componentHash(sequence) || id.hash == hashOf(sequence) // OpenDDS keeps the DHEADER
}

// settle finishes what depends on types that were not yet read at the time.
func settle(root *Type) error {
	v, err := checkShape([]*Type{root})
	if err == nil {
		err = v.checkAll(mergeDimensions)
	}
	if err != nil {
		return err
	}
	for _, t := range v.all {
		for i := range t.Members {
			m := &t.Members[i]
			m.Min, m.Max = settleLimit(m.Type, m.Min), settleLimit(m.Type, m.Max)
		}
		if t.Kind == Union {
			settleLabels(t)
		}
	}
	return nil
}

// mergeDimensions turns an array of arrays into one array, as the model asks.
func mergeDimensions(t *Type) error {
	for t.Kind == Array && t.Elem.Kind == Array {
		t.Dims, t.Elem = append(t.Dims, t.Elem.Dims...), t.Elem.Elem
		if len(t.Dims) > MaxPlainDepth {
			return errPlainDepth
		}
	}
	return nil
}

// settleLimit makes a @min or @max a value of the member's type, or drops it.
func settleLimit(t *Type, v *Value) *Value {
	if v == nil {
		return nil
	}
	number := Type{Kind: rangeKind(t)}
	if number.Kind.IsInteger() {
		held := float64(uint64(v.Int)) // what the member would make of these bits
		if number.Kind.IsSigned() {
			held = float64(v.Int)
		}
		if held == v.Float && number.CheckValue(*v) == nil {
			return &Value{Int: v.Int}
		}
	}
	switch {
	case number.Kind == Float32:
		return &Value{Float: float64(float32(v.Float))}
	case number.Kind.IsFloat():
		return &Value{Float: v.Float}
	}
	return nil
}

// settleLabels undoes the wrapping of unsigned labels into signed numbers.
func settleLabels(t *Type) {
	d := t.Discriminator.Resolve()
	if d.Kind.IsSigned() || d.Kind > Bitmask {
		return
	}
	bits := 8 * d.ScalarSize()
	for _, m := range t.Members {
		for i, label := range m.Labels {
			if bits > 0 && bits < 64 && label < 0 && label >= -1<<(bits-1) {
				m.Labels[i] += 1 << bits
			}
		}
	}
}
