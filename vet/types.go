package vet

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/cdr/cdr/internal/gotype"
	"github.com/cdr/cdr/plan/layout"
)

// universe hands out one sourceType for each set of identical types.
type universe struct {
	*declarations
	types typeutil.Map
}

// sourceType is the gotype.Type of source code.
type sourceType struct {
	universe    *universe
	typ         types.Type
	named       *types.Named // nil for another type
	description *description // nil if there is no CDRType method, or no telling what it returns
}

// unknown stands for a type that the package being checked cannot see.
var unknown = types.Typ[types.Invalid]

func (u *universe) typeOf(typ types.Type) *sourceType {
	typ = types.Unalias(typ)
	if t, ok := u.types.At(typ).(*sourceType); ok {
		return t
	}
	t := &sourceType{universe: u, typ: typ}
	if named, ok := typ.(*types.Named); ok {
		t.named, t.description = named, u.descriptions[named.Origin().Obj()]
	}
	u.types.Set(typ, t)
	return t
}

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.UnsafePointer: reflect.UnsafePointer,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64,
	types.Uintptr: reflect.Uintptr, types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
}

func (t *sourceType) Kind() reflect.Kind {
	if _, isParameter := t.typ.(*types.TypeParam); isParameter || t.description == nil && t.Origin(gotype.CDRType) == gotype.Declared {
		return reflect.Invalid
	}
	switch underlying := t.typ.Underlying().(type) {
	case *types.Basic:
		return basicKinds[underlying.Kind()]
	case *types.Array:
		return reflect.Array
	case *types.Slice:
		return reflect.Slice
	case *types.Map:
		return reflect.Map
	case *types.Pointer:
		return reflect.Pointer
	case *types.Struct:
		return reflect.Struct
	case *types.Chan:
		return reflect.Chan
	case *types.Signature:
		return reflect.Func
	}
	return reflect.Interface
}

func (t *sourceType) String() string { return types.TypeString(t.typ, (*types.Package).Name) }

func (t *sourceType) Name() string {
	if t.named == nil {
		return ""
	}
	name := t.named.Obj().Name()
	if _, arguments, isGeneric := strings.Cut(t.String(), "["); isGeneric {
		return name + "[" + arguments
	}
	return name
}

func (t *sourceType) PkgPath() string {
	if t.named == nil || t.named.Obj().Pkg() == nil {
		return ""
	}
	return t.named.Obj().Pkg().Path()
}

func (t *sourceType) Elem() gotype.Type {
	return t.universe.typeOf(t.typ.Underlying().(interface{ Elem() types.Type }).Elem())
}

func (t *sourceType) Key() gotype.Type {
	return t.universe.typeOf(t.typ.Underlying().(*types.Map).Key())
}

func (t *sourceType) Len() int64            { return t.typ.Underlying().(*types.Array).Len() }
func (t *sourceType) Reflect() reflect.Type { return nil }

func (t *sourceType) ConvertibleTo(other gotype.Type) bool {
	return types.ConvertibleTo(t.typ, other.(*sourceType).typ)
}

func (t *sourceType) Fields() []gotype.Field {
	s := t.typ.Underlying().(*types.Struct)
	fields := make([]gotype.Field, s.NumFields())
	for i := range fields {
		f := s.Field(i)
		fields[i] = gotype.Field{
			Name: f.Name(), Type: t.universe.typeOf(f.Type()), Tag: reflect.StructTag(s.Tag(i)), Exported: f.Exported(), Embedded: f.Embedded(),
		}
	}
	return fields
}

func (t *sourceType) IsEmpty() bool {
	switch underlying := t.typ.Underlying().(type) {
	case *types.Array:
		return underlying.Len() == 0 || t.Elem().IsEmpty()
	case *types.Struct:
		return !slices.ContainsFunc(t.Fields(), func(f gotype.Field) bool { return !f.Type.IsEmpty() })
	}
	return false
}

// signatures has the parameters and results of each method, as spell writes them.
var signatures = map[gotype.Method]string{
	gotype.CDRType:         "() (Description)",
	gotype.MarshalCDR:      "(*Writer) (error)",
	gotype.UnmarshalCDR:    "(*Reader) (error)",
	gotype.MarshalText:     "() ([]uint8, error)",
	gotype.AppendText:      "([]uint8) ([]uint8, error)",
	gotype.UnmarshalText:   "([]uint8) (error)",
	gotype.MarshalBinary:   "() ([]uint8, error)",
	gotype.AppendBinary:    "([]uint8) ([]uint8, error)",
	gotype.UnmarshalBinary: "([]uint8) (error)",
	gotype.MarshalJSON:     "() ([]uint8, error)",
	gotype.MarshalJSONTo:   "(*encoding/json/jsontext.Encoder) (error)",
	gotype.GobEncode:       "() ([]uint8, error)",
}

func (t *sourceType) Origin(m gotype.Method) gotype.Origin {
	if types.IsInterface(t.typ) {
		return gotype.Absent
	}
	selection, _ := types.LookupSelection(types.NewPointer(t.typ), false, nil, string(m))
	method, ok := selection.Obj().(*types.Func)
	switch {
	case !ok || spell(method.Signature().Params())+" "+spell(method.Signature().Results()) != signatures[m]:
		return gotype.Absent
	case len(selection.Index()) > 1:
		return gotype.Promoted
	}
	return gotype.Declared
}

// spell writes a type without aliases or the names of parameters, and this module's types unqualified.
func spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Tuple:
		var items []string
		for v := range t.Variables() {
			items = append(items, spell(v.Type()))
		}
		return "(" + strings.Join(items, ", ") + ")"
	case *types.Pointer:
		return "*" + spell(t.Elem())
	case *types.Slice:
		return "[]" + spell(t.Elem())
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && strings.HasPrefix(pkg.Path(), gotype.Package) {
			return t.Obj().Name()
		}
	}
	return types.Unalias(t).String()
}

func (t *sourceType) Description() *gotype.Description {
	d := t.description
	described := &gotype.Description{
		Kind: d.Kind, Name: d.Name, Literals: slices.Concat(d.Literals, d.Flags), BitBound: d.BitBound,
		Extensibility: d.Extensibility, Bitfields: d.Fields, Tag: d.Tag,
	}
	for _, of := range []*reference{d.Of, d.Base} {
		if of != nil {
			described.Of = t.universe.typeOf(t.universe.resolve(of))
		}
	}
	return described
}

func (t *sourceType) Conversion() (gotype.Type, *layout.Conversion) {
	if t.named == nil {
		return nil, nil
	}
	if wire := t.universe.wireOf(t.typ); wire != nil {
		return t.universe.typeOf(wire), nil
	}
	return nil, nil
}
