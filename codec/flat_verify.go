package codec

import (
	"fmt"

	flatbuffers "github.com/google/flatbuffers/go"
)

const (
	word      = flatbuffers.SizeUOffsetT
	half      = flatbuffers.SizeVOffsetT
	firstSlot = 2 * half // a vtable starts with its own size and its table's
)

// buffer is a FlatBuffers payload that is not trusted.
type buffer []byte

func (b buffer) need(what string, at, size int64) error {
	if at < 0 || size > int64(len(b))-at {
		return fmt.Errorf("%w: %s at byte %d does not fit in %d bytes", ErrInvalid, what, at, len(b))
	}
	return nil
}

// follow returns where the offset stored at a place leads, if a word lies there.
func (b buffer) follow(what string, at int64) (int64, error) {
	if err := b.need("an offset", at, word); err != nil {
		return 0, err
	}
	at += int64(flatbuffers.GetUOffsetT(b[at:]))
	return at, b.need(what, at, word)
}

// vector follows an offset to a string or vector, and returns where its elements start.
func (b buffer) vector(at, elemSize int64) (start, length int64, err error) {
	const what = "a string or vector"
	if at, err = b.follow(what, at); err != nil {
		return 0, 0, err
	}
	length = int64(flatbuffers.GetUOffsetT(b[at:]))
	return at + word, length, b.need(what, at, word+length*elemSize)
}

// table is one whose vtable lies inside its buffer.
type table struct {
	data              buffer
	at, vtable, slots int64 // slots is the size of the vtable
}

// table follows an offset to a table.
func (b buffer) table(at int64) (table, error) {
	at, err := b.follow("a table", at)
	if err != nil {
		return table{}, err
	}
	vtable := at - int64(flatbuffers.GetSOffsetT(b[at:]))
	if err := b.need("a vtable", vtable, firstSlot); err != nil {
		return table{}, err
	}
	slots := int64(flatbuffers.GetVOffsetT(b[vtable:]))
	if slots < firstSlot || slots%half != 0 {
		return table{}, fmt.Errorf("%w: the vtable at byte %d has a size of %d", ErrInvalid, vtable, slots)
	}
	if err := b.need("a vtable", vtable, slots); err != nil {
		return table{}, err
	}
	return table{b, at, vtable, slots}, nil
}

// field returns where a slot's field starts, or 0 if it is absent.
func (t table) field(slot int64) int64 {
	if slot < t.slots {
		if offset := flatbuffers.GetVOffsetT(t.data[t.vtable+slot:]); offset != 0 {
			return t.at + int64(offset)
		}
	}
	return 0
}

// checkRoot checks what needs no schema: that the root table, its vtable and the start of
// each field lie inside the buffer.
func (b buffer) checkRoot() error {
	root, err := b.table(0)
	for slot := int64(firstSlot); err == nil && slot < root.slots; slot += half {
		err = b.need("a field", root.field(slot), 1)
	}
	return err
}

// Generated code allocates whatever length a vector claims, follows offsets in circles,
// and copies a shared part each time it is reached. No recover catches the end of memory
// or of the stack, so a verifier walks the payload first, within these limits.
const (
	maxFlatDepth     = 1000
	baseFlatMemory   = 64 << 20
	flatMemoryByByte = 256
)

type verifier struct {
	data   buffer
	memory int64 // what unpacking may still take
}

func (b buffer) verify(root *shape) error {
	v := verifier{b, baseFlatMemory + flatMemoryByByte*int64(len(b))}
	return v.table(root, 0, 0)
}

func (v *verifier) spend(memory int64) error {
	if v.memory -= memory; v.memory < 0 {
		return fmt.Errorf("%w: its %d bytes would unpack to over %d times as many", ErrInvalid, len(v.data), flatMemoryByByte)
	}
	return nil
}

// table, like the methods below, is given the place of an offset to what it checks.
func (v *verifier) table(s *shape, at int64, depth int) error {
	if s == nil {
		return nil
	}
	if depth > maxFlatDepth {
		return fmt.Errorf("%w: tables are nested more than %d deep", ErrInvalid, maxFlatDepth)
	}
	t, err := v.data.table(at)
	if err == nil {
		err = v.spend(s.size)
	}
	for i := 0; err == nil && i < len(s.fields); i++ {
		f := &s.fields[i]
		switch at := t.field(f.slot); {
		case at == 0:
		case f.wireSize > 0:
			err = v.vector(f, at, depth)
		case f.members == nil:
			err = v.table(f.table, at, depth+1)
		default:
			if err = v.data.need("a union's tag", at, 1); err == nil && t.field(f.slot+half) != 0 {
				err = v.table(f.members[v.data[at]], t.field(f.slot+half), depth+1)
			}
		}
	}
	return err
}

func (v *verifier) vector(f *flatField, at int64, depth int) error {
	start, length, err := v.data.vector(at, f.wireSize)
	if err == nil {
		err = v.spend(length * f.goSize)
	}
	for i := int64(0); err == nil && i < length && (f.strings || f.table != nil); i++ {
		if f.strings {
			err = v.vector(&flatField{wireSize: 1, goSize: 1}, start+i*word, depth)
		} else {
			err = v.table(f.table, start+i*word, depth+1)
		}
	}
	return err
}
