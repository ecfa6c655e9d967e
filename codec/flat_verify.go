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
	at, err = b.follow(what, at)
	if err != nil {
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

// Generated code reads wherever an offset leads, allocates whatever length a vector claims,
// and copies a shared part each time it is reached. No recover catches the end of memory
// or of the stack, so a verifier walks the payload first, within these limits.
const (
	maxFlatDepth     = 1000
	baseFlatMemory   = 64 << 20
	flatMemoryByByte = 256
	maxFlatMemory    = 1 << 30 // beyond the payload's own size
)

type verifier struct {
	data         buffer
	spent, limit int64 // the memory that unpacking would take, and may
}

// verify checks that no accessor of root, or of what it holds, reads outside b.
func (b buffer) verify(root *shape) error {
	size := int64(len(b))
	v := verifier{data: b, limit: min(baseFlatMemory+flatMemoryByByte*size, maxFlatMemory+size)}
	return v.table(root, 0, 0)
}

func (v *verifier) spend(memory int64) error {
	v.spent += memory
	if v.spent > v.limit {
		return fmt.Errorf("%w: its %d bytes would unpack to over %d", ErrInvalid, len(v.data), v.limit)
	}
	return nil
}

// table checks the table that the offset at a place leads to. Nothing is known of a nil
// shape, which is a union's member from a later schema.
func (v *verifier) table(s *shape, at int64, depth int) error {
	if s == nil {
		return v.data.need("an offset", at, word)
	}
	if depth > maxFlatDepth {
		return fmt.Errorf("%w: tables are nested more than %d deep", ErrInvalid, maxFlatDepth)
	}
	t, err := v.data.table(at)
	if err != nil {
		return err
	}
	for i := range s.fields {
		f := &s.fields[i]
		if err := v.field(f, t, depth); err != nil {
			return blame(f.name, err)
		}
	}
	return v.spend(s.goSize)
}

// fieldError names the innermost field only, since a path may be a thousand long.
type fieldError struct {
	name string
	error
}

func (e fieldError) Error() string { return e.name + ": " + e.error.Error() }
func (e fieldError) Unwrap() error { return e.error }

func blame(name string, err error) error {
	if _, named := err.(fieldError); named {
		return err
	}
	return fieldError{name, err}
}

func (v *verifier) field(f *flatField, t table, depth int) error {
	at := t.field(f.slot)
	switch {
	case f.kind == unionField:
		return v.union(f, t, depth)
	case at == 0:
		return nil
	case f.kind == inlineField:
		return v.data.need("a field", at, f.wireSize)
	case f.kind == tableField:
		return v.table(f.table, at, depth+1)
	}
	return v.vector(f, at, depth)
}

// union checks a tag, and the value in the slot after it.
func (v *verifier) union(f *flatField, t table, depth int) error {
	var member *shape
	if tag := t.field(f.slot); tag != 0 {
		if err := v.data.need("a union's tag", tag, 1); err != nil {
			return err
		}
		member = f.members[v.data[tag]]
	}
	if at := t.field(f.slot + half); at != 0 {
		return v.table(member, at, depth+1)
	}
	return nil
}

// stringElem is an element of a vector of strings.
var stringElem = flatField{kind: vectorField, wireSize: 1, goSize: 1}

// vector checks the string or vector that the offset at a place leads to.
func (v *verifier) vector(f *flatField, at int64, depth int) error {
	start, length, err := v.data.vector(at, f.wireSize)
	if err == nil {
		err = v.spend(length * f.goSize)
	}
	for i := int64(0); err == nil && i < length && (f.strings || f.table != nil); i++ {
		if f.strings {
			err = v.vector(&stringElem, start+i*word, depth)
		} else {
			err = v.table(f.table, start+i*word, depth+1)
		}
	}
	return err
}
