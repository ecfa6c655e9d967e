package codec

import (
	"reflect"
	"slices"
	"strings"

	flatbuffers "github.com/google/flatbuffers/go"
)

// shape is the schema of a table or a struct. Generated code has none to ask for, so it is
// learnt from the object API: pack an object with one field set, and see which slot changes.
type shape struct {
	structSize int64 // on the wire; 0 for a table
	goSize     int64 // of the object
	fields     []flatField
}

func (s *shape) isTable() bool { return s != nil && s.structSize == 0 }

type fieldKind uint8

const (
	inlineField fieldKind = iota // a scalar or a struct
	vectorField                  // also a string
	tableField
	unionField
)

// flatField is a field of a table.
type flatField struct {
	kind  fieldKind
	name  string
	index []int // in the object
	slot  int64 // in the vtable; of a union, that of its tag

	wireSize int64    // of an inline field, or of a vector's element
	goSize   int64    // of a vector's element once it is unpacked
	strings  bool     // the elements are strings
	table    *shape   // of the field, or of its elements
	members  []*shape // of a union, by tag
}

// probeLength marks the one string or vector that a probe has.
const probeLength = 421

// shapes holds those of object types, which may be recursive.
type shapes map[reflect.Type]*shape

// of returns the shape of the object that a t points to, or nil if that is no object.
func (known shapes) of(t reflect.Type) *shape {
	if s, ok := known[t]; ok {
		return s
	}
	if !t.Implements(pack.In) || t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct {
		return nil
	}
	s := &shape{structSize: structSize(t), goSize: int64(t.Elem().Size())}
	known[t] = s
	if !s.isTable() {
		return s
	}
	for _, f := range reflect.VisibleFields(t.Elem()) {
		object := reflect.New(t.Elem())
		value, err := object.Elem().FieldByIndexErr(f.Index)
		if err != nil || !value.CanSet() || f.Anonymous {
			continue
		}
		zero := packed(object)
		field := known.mark(value)
		field.name, field.index = t.Elem().Name()+"."+f.Name, f.Index
		field.slot = field.findSlot(zero, packed(object))
		if field.slot != 0 {
			s.fields = append(s.fields, field)
		}
	}
	return s
}

// structSize returns the size of the struct that a t packs, or 0 if it packs a table.
func structSize(t reflect.Type) int64 {
	object := reflect.New(t).Elem()
	if !fill(object, nil) {
		return 0
	}
	b := flatbuffers.NewBuilder(0)
	if start := object.Interface().(packer).Pack(b); start != b.Offset() { // a vtable came after
		return 0
	}
	return int64(b.Offset())
}

// fill gives every pointer in v a value, since a struct cannot be packed without those in
// it. It reports whether v, found within outer, could be a struct.
func fill(v reflect.Value, outer []reflect.Type) bool {
	switch t := v.Type(); t.Kind() {
	case reflect.String, reflect.Slice, reflect.Interface:
		return false
	case reflect.Pointer:
		if !v.CanSet() || slices.Contains(outer, t) {
			return false
		}
		v.Set(reflect.New(t.Elem()))
		return fill(v.Elem(), append(outer, t))
	case reflect.Struct:
		for _, field := range v.Fields() {
			if !fill(field, outer) {
				return false
			}
		}
	}
	return true
}

// mark describes value, a field of a zero object, and changes it.
func (known shapes) mark(value reflect.Value) flatField {
	t := value.Type()
	switch {
	case t.Kind() == reflect.String:
		value.SetString(strings.Repeat("x", probeLength))
		return stringElem
	case t.Kind() == reflect.Slice:
		value.Set(reflect.MakeSlice(t, probeLength, probeLength))
		return known.vectorOf(t.Elem())
	case isUnion(t):
		return flatField{kind: unionField, members: known.membersOf(value)}
	case known.of(t).isTable():
		value.Set(reflect.New(t.Elem()))
		return flatField{kind: tableField, table: known.of(t)}
	case known.of(t) != nil:
		fill(value, nil)
		return flatField{wireSize: known.of(t).structSize}
	case t.Kind() == reflect.Pointer: // an optional scalar
		value.Set(reflect.New(t.Elem()))
		return known.mark(value.Elem())
	case t.Kind() == reflect.Bool:
		value.SetBool(true)
	case value.CanInt():
		value.SetInt(1)
	case value.CanUint():
		value.SetUint(1)
	case value.CanFloat():
		value.SetFloat(0.1) // whose first byte is not 0
	}
	return flatField{wireSize: int64(t.Size())}
}

// findSlot returns the slot in which marking f changed a zero object, or 0.
func (f *flatField) findSlot(zero, marked table) int64 {
	var otherValue int64
	for slot := int64(firstSlot); slot < max(zero.slots, marked.slots); slot += half {
		before, after := zero.field(slot), marked.field(slot)
		switch {
		case f.kind == vectorField:
			if _, length, _ := marked.data.vector(after, 0); after != 0 && length == probeLength {
				return slot
			}
		case (before == 0) != (after == 0): // a scalar that has its default is left out
			return slot
		case before != 0 && zero.data[before] != marked.data[after]:
			otherValue = slot // counts only if no field came or went, which moves offsets
		}
	}
	return otherValue
}

func packed(object reflect.Value) table {
	b := flatbuffers.NewBuilder(0)
	b.Finish(object.Interface().(packer).Pack(b))
	root, _ := buffer(b.FinishedBytes()).table(0) // no table has no slots
	return root
}

func (known shapes) vectorOf(elem reflect.Type) flatField {
	f := flatField{kind: vectorField, wireSize: int64(elem.Size()), goSize: int64(elem.Size())}
	switch s := known.of(elem); {
	case elem.Kind() == reflect.String:
		f.wireSize, f.strings = word, true
	case s.isTable():
		f.wireSize, f.table = word, s
	case s != nil:
		f.wireSize, f.goSize = s.structSize, f.goSize+s.goSize
	}
	return f
}

// isUnion recognizes a *struct{ Type Tag; Value any }, whose Tag has an UnPack method.
func isUnion(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct || t.Elem().NumField() != 2 {
		return false
	}
	tag := t.Elem().Field(0).Type
	_, unpacks := tag.MethodByName("UnPack")
	return unpacks && tag.Kind() == reflect.Uint8 && t.Elem().Field(1).Type.Kind() == reflect.Interface
}

// membersOf unpacks zeros, which are an empty table, under each tag. It leaves one of
// the members in union.
func (known shapes) membersOf(union reflect.Value) []*shape {
	zeros := []reflect.Value{reflect.ValueOf(flatbuffers.Table{Bytes: make([]byte, word)})}
	members, tag := make([]*shape, 256), reflect.New(union.Type().Elem().Field(0).Type).Elem()
	for i := range members {
		tag.SetUint(uint64(i))
		if member := tag.MethodByName("UnPack").Call(zeros)[0]; !member.IsNil() {
			union.Set(member)
			members[i] = known.of(member.Elem().Field(1).Elem().Type())
		}
	}
	return members
}
