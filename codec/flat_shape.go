package codec

import (
	"reflect"
	"slices"
	"strings"

	flatbuffers "github.com/google/flatbuffers/go"
)

// shape is what must be checked of a table before generated code unpacks it. That code
// has no schema to ask, so a shape is learnt from it: pack an object with one field set,
// and see which slot changes. The nil shape is a struct or a table of constant size.
type shape struct {
	size   int64 // of the object in Go
	fields []flatField
}

// flatField is a string, a vector, a table or a union.
type flatField struct {
	slot int64 // in the vtable; of a union, that of its tag
	// A string or vector takes at least wireSize bytes an element, and goSize once unpacked.
	wireSize, goSize int64
	strings          bool     // the elements are strings
	table            *shape   // of the field, or of its elements
	members          []*shape // of a union, by tag
}

// probeLength marks the one string or vector that a probe has.
const probeLength = 421

// shapes holds those of object types, which may be recursive.
type shapes map[reflect.Type]*shape

// of returns the shape of the object that a t points to.
func (known shapes) of(t reflect.Type) *shape {
	if s, ok := known[t]; ok {
		return s
	}
	if !t.Implements(reflect.TypeFor[packer]()) || t.Kind() != reflect.Pointer || isConstant(t, nil) ||
		t.Elem().Kind() != reflect.Struct {
		return nil
	}
	s := &shape{size: int64(t.Elem().Size())}
	known[t] = s
	for _, f := range reflect.VisibleFields(t.Elem()) {
		object := reflect.New(t.Elem())
		if value, err := object.Elem().FieldByIndexErr(f.Index); err == nil && value.CanSet() && !f.Anonymous {
			if field := known.probe(object.Interface().(packer), value); field.slot != 0 {
				s.fields = append(s.fields, field)
			}
		}
	}
	return s
}

// isConstant reports whether all values of t, found within outer, are of a bounded size.
func isConstant(t reflect.Type, outer []reflect.Type) bool {
	switch t.Kind() {
	case reflect.String, reflect.Slice, reflect.Interface:
		return false
	case reflect.Pointer:
		return !slices.Contains(outer, t) && isConstant(t.Elem(), append(outer, t))
	case reflect.Struct:
		for f := range t.Fields() {
			if !isConstant(f.Type, outer) {
				return false
			}
		}
	}
	return true
}

// probe describes value, a field of the zero object. The slot is 0 if it needs no check.
func (known shapes) probe(object packer, value reflect.Value) (f flatField) {
	t, zero := value.Type(), packed(object)
	switch {
	case t.Kind() == reflect.String:
		f.wireSize, f.goSize = 1, 1
		value.SetString(strings.Repeat("x", probeLength))
	case t.Kind() == reflect.Slice:
		f = known.vectorOf(t.Elem())
		value.Set(reflect.MakeSlice(t, probeLength, probeLength))
	case isUnion(t):
		f.members = known.membersOf(value)
	case known.of(t) != nil:
		f.table = known.of(t)
		value.Set(reflect.New(t.Elem()))
	default:
		return f
	}
	marked := packed(object)
	for slot := int64(firstSlot); slot < marked.slots; slot += half {
		at := marked.field(slot)
		if at == 0 {
			continue
		}
		if _, length, _ := marked.data.vector(at, 0); f.wireSize > 0 && length == probeLength ||
			f.wireSize == 0 && zero.field(slot) == 0 {
			f.slot = slot
			break
		}
	}
	return f
}

func packed(object packer) table {
	b := flatbuffers.NewBuilder(0)
	b.Finish(object.Pack(b))
	root, _ := buffer(b.FinishedBytes()).table(0) // no table has no slots
	return root
}

func (known shapes) vectorOf(elem reflect.Type) flatField {
	f := flatField{goSize: int64(elem.Size()), strings: elem.Kind() == reflect.String, table: known.of(elem)}
	switch {
	case f.strings || f.table != nil:
		f.wireSize = word
	case elem.Kind() == reflect.Pointer:
		f.wireSize, f.goSize = 1, f.goSize+int64(elem.Elem().Size())
	default:
		f.wireSize = f.goSize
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
	const largestStruct = 1 << 16
	zeros := []reflect.Value{reflect.ValueOf(flatbuffers.Table{Bytes: make([]byte, largestStruct)})}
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
