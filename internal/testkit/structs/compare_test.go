package structs

import (
	"fmt"
	"math"
	"reflect"
)

// difference describes the first place where two values differ, or returns "". Floats
// are compared by their bits, and nil equals empty. It is much quicker than go-cmp,
// which matters for thousands of vectors under an emulator.
func difference(got, want reflect.Value) string {
	switch want.Kind() {
	case reflect.Pointer:
		if !got.IsNil() && !want.IsNil() {
			return difference(got.Elem(), want.Elem())
		}
	case reflect.Struct:
		for i := range want.NumField() {
			if d := difference(got.Field(i), want.Field(i)); d != "" {
				return "." + want.Type().Field(i).Name + d
			}
		}
		return ""
	case reflect.Slice, reflect.Array, reflect.Map:
		return differentElement(got, want)
	case reflect.Float32, reflect.Float64:
		if math.Float64bits(got.Float()) == math.Float64bits(want.Float()) {
			return ""
		}
		return fmt.Sprintf(": got %v (%x), want %v", got, math.Float64bits(got.Float()), want)
	}
	if !got.Equal(want) {
		return fmt.Sprintf(": got %#v, want %#v", got, want)
	}
	return ""
}

func differentElement(got, want reflect.Value) string {
	if got.Len() != want.Len() {
		return fmt.Sprintf(": got %d elements, want %d", got.Len(), want.Len())
	}
	if want.Kind() != reflect.Map {
		for i := range want.Len() {
			if d := difference(got.Index(i), want.Index(i)); d != "" {
				return fmt.Sprintf("[%d]%s", i, d)
			}
		}
		return ""
	}
	for key, value := range want.Seq2() {
		if !got.MapIndex(key).IsValid() {
			return fmt.Sprintf(": lacks the key %v", key)
		}
		if d := difference(got.MapIndex(key), value); d != "" {
			return fmt.Sprintf("[%v]%s", key, d)
		}
	}
	return ""
}

// soil fills v with leftovers that no decoded value may keep: every optional member
// and every union case is set, and no collection is empty.
func soil(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case !v.CanSet() || depth == 0:
	case kind == reflect.Struct:
		for i := range v.NumField() {
			soil(v.Field(i), depth)
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		soil(v.Elem(), depth-1)
	case kind == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		soil(key, 1)
		soil(value, depth-1)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case kind == reflect.Slice || kind == reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 3, 3))
			depth--
			defer v.SetLen(2) // the spare capacity is soiled too
		}
		for i := range v.Len() {
			soil(v.Index(i), depth)
		}
	case kind == reflect.String:
		v.SetString("stale")
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(-0x55)
	case v.CanUint():
		v.SetUint(0xaa)
	default:
		v.SetFloat(-1.25)
	}
}

// soiled returns a pointer to a t that is full of leftovers.
func soiled(t reflect.Type) any {
	v := reflect.New(t)
	soil(v.Elem(), 4)
	return v.Interface()
}
