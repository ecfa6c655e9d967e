package codec

import (
	"encoding"
	"reflect"

	flatbuffers "github.com/google/flatbuffers/go"
	"google.golang.org/protobuf/proto"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/method"
)

// The methods that decide how a type is serialized. Each is looked up by a constant: any
// other lookup makes the linker keep every method of the whole program.
var (
	marshalCDR      = methodOf[cdr.Marshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalCDR") })
	protoReflect    = methodOf[proto.Message](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("ProtoReflect") })
	pack            = methodOf[packer](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("Pack") })
	unpackFrom      = methodOf[Object](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnPackFrom") })
	initTable       = methodOf[flatbuffers.FlatBuffer](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("Init") })
	marshalBinary   = methodOf[encoding.BinaryMarshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalBinary") })
	appendBinary    = methodOf[encoding.BinaryAppender](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("AppendBinary") })
	unmarshalBinary = methodOf[encoding.BinaryUnmarshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalBinary") })
	binarySize      = methodOf[Sizer](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("BinarySize") })
	marshalText     = methodOf[encoding.TextMarshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalText") })
	appendText      = methodOf[encoding.TextAppender](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("AppendText") })
	unmarshalText   = methodOf[encoding.TextUnmarshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalText") })
	serializedType  = methodOf[Namer](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("SerializedType") })
)

func methodOf[I any](find func(reflect.Type) (reflect.Method, bool)) method.Method {
	return method.Method{In: reflect.TypeFor[I](), Find: find}
}

// has reports whether *t implements the interface of m. A method promoted from an embedded
// field counts only if there is no other field, which it would silently leave out, and if
// that field cannot be nil.
func has(t reflect.Type, m method.Method) bool {
	return m.DeclaredOn(t) || m.HeldBy(t) && t.Kind() == reflect.Struct && t.NumField() == 1 && has(t.Field(0).Type, m)
}
