package cdr

import (
	"encoding"
	"encoding/json/v2"
	"reflect"

	"github.com/cdr/cdr/internal/gotype"
	"github.com/cdr/cdr/internal/method"
	"github.com/cdr/cdr/plan/layout"
)

// runtimeType is the gotype.Type of a running program. It must not embed reflect.Type: with a
// promoted MethodByName, the linker would keep every method of the program.
type runtimeType struct{ typ reflect.Type }

func reflected(t reflect.Type) gotype.Type {
	if t == nil {
		return nil
	}
	return runtimeType{t}
}

func (t runtimeType) Kind() reflect.Kind    { return t.typ.Kind() }
func (t runtimeType) Name() string          { return t.typ.Name() }
func (t runtimeType) PkgPath() string       { return t.typ.PkgPath() }
func (t runtimeType) String() string        { return t.typ.String() }
func (t runtimeType) Elem() gotype.Type     { return reflected(t.typ.Elem()) }
func (t runtimeType) Key() gotype.Type      { return reflected(t.typ.Key()) }
func (t runtimeType) Len() int64            { return int64(t.typ.Len()) }
func (t runtimeType) IsEmpty() bool         { return t.typ.Size() == 0 }
func (t runtimeType) Reflect() reflect.Type { return t.typ }

func (t runtimeType) ConvertibleTo(other gotype.Type) bool {
	return t.typ.ConvertibleTo(other.Reflect())
}

func (t runtimeType) Fields() []gotype.Field {
	fields := make([]gotype.Field, t.typ.NumField())
	for i := range fields {
		f := t.typ.Field(i)
		fields[i] = gotype.Field{
			Name: f.Name, Type: reflected(f.Type), Tag: f.Tag, Offset: f.Offset, Exported: f.IsExported(), Embedded: f.Anonymous,
		}
	}
	return fields
}

func (t runtimeType) Origin(name gotype.Method) gotype.Origin {
	if t.Kind() == reflect.Interface || t.Kind() != reflect.Struct && t.PkgPath() == "" {
		return gotype.Absent
	}
	switch m := methods[name]; {
	case !m.HeldBy(t.typ):
		return gotype.Absent
	case m.DeclaredOn(t.typ):
		return gotype.Declared
	}
	return gotype.Promoted
}

func (t runtimeType) Description() *gotype.Description {
	describer, _ := reflect.TypeAssert[Describer](reflect.New(t.typ))
	if d := describer.CDRType(); d != nil {
		return d.describe()
	}
	return nil
}

func (t runtimeType) Conversion() (gotype.Type, *layout.Conversion) {
	if t.PkgPath() == "" {
		return nil, nil
	}
	c := conversions.settle(t.typ)
	return reflected(c.wire), c.funcs
}

// methods names each method as a constant, so that the linker can drop all others.
var methods = map[gotype.Method]method.Method{
	gotype.CDRType:         methodOf[Describer](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("CDRType") }),
	gotype.MarshalCDR:      methodOf[Marshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalCDR") }),
	gotype.UnmarshalCDR:    methodOf[Unmarshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalCDR") }),
	gotype.MarshalText:     methodOf[encoding.TextMarshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalText") }),
	gotype.AppendText:      methodOf[encoding.TextAppender](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("AppendText") }),
	gotype.UnmarshalText:   methodOf[encoding.TextUnmarshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalText") }),
	gotype.MarshalBinary:   methodOf[encoding.BinaryMarshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalBinary") }),
	gotype.AppendBinary:    methodOf[encoding.BinaryAppender](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("AppendBinary") }),
	gotype.UnmarshalBinary: methodOf[encoding.BinaryUnmarshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalBinary") }),
	gotype.MarshalJSON:     methodOf[json.Marshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalJSON") }),
	gotype.GobEncode:       methodOf[gobEncoder](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("GobEncode") }),
	// To name this one would link the JSON encoder into every program that has an Optional.
	gotype.MarshalJSONTo: methodOf[json.MarshalerTo](func(reflect.Type) (reflect.Method, bool) { return reflect.Method{}, false }),
}

type gobEncoder interface{ GobEncode() ([]byte, error) }

func methodOf[I any](find func(reflect.Type) (reflect.Method, bool)) method.Method {
	return method.Method{In: reflect.TypeFor[I](), Find: find}
}
