package storage

import (
	"reflect"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// What goes past these limits is boxed: kept in an allocation of its own, which
// the decoder charges to its budget. They keep layouts linear in the size of the
// schema, however often its types use each other.
const (
	inlineBytes = 1024    // of one array or nested record
	inlineNodes = 128     // members and further labels of one nested record, at every depth
	recordBytes = 4096    // of a record, beyond which it takes in only scalars and slots
	choiceBytes = 64      // of a union case or optional member, which may go unused
	schemaNodes = 1 << 15 // nested members taken in, over the whole schema
)

// stored is the memory that a type needs: slots for what holds a pointer, and raw
// bytes for the rest. A nested record puts each share beside those of its parent,
// so that neighbouring scalars stay neighbours and are copied in one run.
type stored struct {
	layout     *layout.Layout // the type in an allocation of its own
	slots      uintptr
	raw, align uintptr
	nodes      int          // 0 until a record is complete
	parts      []storedPart // of a record
}

// storedPart places a member within its record's slots and raw bytes.
type storedPart struct {
	*stored
	name            string
	presence        layout.Presence
	slot, off, flag uintptr
}

func newStored() *stored { return &stored{layout: new(layout.Layout), align: 1} }

func (s *stored) bytes() uintptr { return s.slots*slotSize + s.raw }

type builder struct {
	types      map[*xtypes.Type]*stored
	spareNodes int
}

func (b *builder) store(t *xtypes.Type) *stored {
	t = t.Resolve()
	if s := b.types[t]; s != nil {
		return s
	}
	s := newStored()
	switch t.Kind {
	case xtypes.String, xtypes.WString:
		s.setSlot(layout.Text, reflect.TypeFor[string](), nil)
	case xtypes.Sequence:
		s.setSlot(layout.Slice, reflect.TypeFor[slot](), b.store(t.Elem).layout)
	case xtypes.Map:
		entry := newStored()
		s.setSlot(layout.Slice, reflect.TypeFor[slot](), entry.layout)
		b.types[t] = s
		b.fillRecord(entry, []xtypes.Member{{Name: "key", Type: t.Key}, {Name: "value", Type: t.Elem}}, false)
	case xtypes.Array:
		s.setArray(b.store(t.Elem), t.Len())
	case xtypes.Struct:
		b.types[t] = s
		b.fillRecord(s, t.AllMembers(), false)
	case xtypes.Union:
		b.types[t] = s
		b.fillRecord(s, append([]xtypes.Member{{Name: "_d", Type: t.Discriminator}}, t.Members...), true)
	default:
		s.setScalar(t)
	}
	b.types[t] = s
	return s
}

func (s *stored) setSlot(repr layout.Repr, goType reflect.Type, elem *layout.Layout) {
	*s.layout = layout.Layout{Repr: repr, Size: goType.Size(), Go: goType, Elem: elem}
	s.slots, s.nodes = 1, 1
}

func (s *stored) setScalar(t *xtypes.Type) {
	size := uintptr(t.ScalarSize())
	if t.Kind == xtypes.Enum {
		size = 4 // a narrow enum may be signed or unsigned
	}
	s.raw, s.align, s.nodes = size, min(size, 8), 1
	*s.layout = layout.Layout{Repr: layout.Scalar, Size: size, Go: typeForRaw(size, s.align), Signed: t.Kind.IsSigned()}
}

func (s *stored) setArray(elem *stored, n int64) {
	if elem.nodes == 0 || elem.slots > 0 || n == 0 || n > int64(inlineBytes/elem.raw) {
		s.setSlot(layout.Slice, reflect.TypeFor[slot](), elem.layout)
		return
	}
	s.raw, s.align, s.nodes = uintptr(n)*elem.raw, elem.align, elem.nodes+1
	*s.layout = layout.Layout{Repr: layout.Array, Size: s.raw, Go: typeForRaw(s.raw, s.align), Elem: elem.layout}
}

func (b *builder) fillRecord(s *stored, members []xtypes.Member, union bool) {
	nodes := 1
	s.parts = make([]storedPart, len(members))
	for i, m := range members {
		part := storedPart{stored: b.store(m.Type), name: m.Name}
		boxed := !b.takeInline(s, part.stored, m.Optional || union && i > 0)
		if boxed {
			box := newStored()
			box.setSlot(layout.Pointer, reflect.TypeFor[*byte](), part.layout)
			part.stored = box
		}
		part.slot, part.off = s.slots, s.reserve(part.raw, part.align)
		switch {
		case m.Optional && boxed:
			part.presence = layout.ByNil
		case m.Optional:
			part.presence, part.flag = layout.ByFlag, s.reserve(1, 1)
		}
		s.slots += part.slots
		nodes += part.nodes + max(0, len(m.Labels)-1) // each copy of a union indexes its labels
		s.parts[i] = part
	}
	if len(members) == 0 {
		s.raw = 8 // so that the allocation budget also limits members without content
	}
	s.reserve(0, s.align)
	s.nodes = nodes

	goType, rawStart := typeForRecord(s.slots, s.raw, s.align)
	*s.layout = layout.Layout{Repr: layout.Record, Size: goType.Size(), Go: goType, Fields: s.fields(rawStart)}
}

// takeInline reports whether a member can lie within its record, and accounts for it.
func (b *builder) takeInline(record, member *stored, mayGoUnused bool) bool {
	switch size := member.bytes(); {
	case member.nodes == 1:
		return true
	case member.nodes == 0, // the member leads back to a record that is still being laid out
		member.nodes > min(inlineNodes, b.spareNodes),
		size > inlineBytes, record.bytes()+size > recordBytes,
		mayGoUnused && size > choiceBytes:
		return false
	}
	b.spareNodes -= member.nodes
	return true
}

// reserve adds raw bytes to a record and returns their offset among them.
func (s *stored) reserve(size, align uintptr) uintptr {
	off := (s.raw + align - 1) &^ (align - 1)
	s.raw, s.align = off+size, max(s.align, align)
	return off
}

// fields returns a record's fields, for raw bytes that lie rawStart bytes after
// its first slot.
func (s *stored) fields(rawStart uintptr) []layout.Field {
	fields := make([]layout.Field, len(s.parts))
	for i, part := range s.parts {
		f := layout.Field{Name: part.name, Offset: part.slot * slotSize, Layout: part.layout, Presence: part.presence}
		if part.presence == layout.ByFlag {
			f.FlagOffset = rawStart + part.flag
		}
		switch {
		case part.slots == 0:
			f.Offset = rawStart + part.off
		case part.layout.Repr == layout.Record:
			start := rawStart + part.off - f.Offset
			f.Layout = &layout.Layout{Repr: layout.Record, Size: start + part.raw, Fields: part.fields(start), Partial: true}
		}
		fields[i] = f
	}
	return fields
}
