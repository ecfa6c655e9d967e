package xtypes_test

import (
	"reflect"
	"testing"

	"github.com/cdr/cdr/xtypes"
)

// TestSameDefinitionSeesEveryField fails when a field is added to the model and not to the comparison.
func TestSameDefinitionSeesEveryField(t *testing.T) {
	sample := func() (*xtypes.Type, []any) {
		typ := &xtypes.Type{Members: []xtypes.Member{{}}, Literals: []xtypes.Literal{{}}}
		return typ, []any{typ, &typ.Members[0], &typ.Literals[0]}
	}
	original, parts := sample()
	for i, part := range parts {
		for field := range reflect.TypeOf(part).Elem().Fields() {
			changed, parts := sample()
			switch v := reflect.ValueOf(parts[i]).Elem().FieldByIndex(field.Index); v.Kind() {
			case reflect.Bool:
				v.SetBool(true)
			case reflect.String:
				v.SetString("x")
			case reflect.Pointer:
				v.Set(reflect.New(v.Type().Elem()))
			case reflect.Slice:
				v.Set(reflect.MakeSlice(v.Type(), 2, 2))
			default:
				v.Set(reflect.ValueOf(1).Convert(v.Type()))
			}
			if got := original.SameDefinition(changed); got != (field.Name == "Doc") {
				t.Errorf("with another %T.%s: got %v", part, field.Name, got)
			}
		}
	}
}
