package structs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cdr/cdr"
)

// FromJSON returns a pointer to a new t that holds a vector's value. It knows only
// the Go type, and shares no code with the encoder or the decoder.
func FromJSON(tb testing.TB, t reflect.Type, text json.RawMessage) any {
	tb.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		tb.Fatal(err)
	}
	v := reflect.New(t)
	if err := set(v.Elem(), tree); err != nil {
		tb.Fatalf("%v from %.200s: %v", t, text, err)
	}
	return v.Interface()
}

func isOptional(t reflect.Type) bool { return strings.HasPrefix(t.Name(), "Optional[") }

func set(v reflect.Value, tree any) error {
	switch {
	case tree == nil && (v.Kind() == reflect.Pointer || isOptional(v.Type())):
		return nil
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return set(v.Elem(), tree)
	case isOptional(v.Type()):
		v.FieldByName("Valid").SetBool(true)
		return set(v.FieldByName("Value"), tree)
	}
	switch tree := tree.(type) {
	case map[string]any:
		if err := setMembers(v, tree); err != nil || len(tree) == 0 {
			return err
		}
		return fmt.Errorf("%v lacks the members %v", v.Type(), tree)
	case []any:
		return setElements(v, tree)
	case bool:
		v.SetBool(tree)
		return nil
	case json.Number:
		return setNumber(v, tree.String())
	case string:
		return setText(v, tree)
	}
	return fmt.Errorf("%v cannot hold %v", v.Type(), tree)
}

// setMembers sets the fields of v, and deletes from object the members that it used.
func setMembers(v reflect.Value, object map[string]any) error {
	union := false
	for field, value := range v.Fields() {
		words := strings.Split(field.Tag.Get("cdr"), ",")
		name, renamed := strings.CutPrefix(words[len(words)-1], "name=")
		if slices.Contains(words, "discriminator") {
			name, union = "_d", true
		} else if !renamed {
			name = cdr.MemberName(field.Name)
		}
		var err error
		switch tree, present := object[name]; {
		case field.Name == "_":
		case field.Anonymous:
			err = setMembers(value, object)
		case present:
			delete(object, name)
			err = set(value, tree)
		case !union:
			err = errors.New("no value")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", field.Name, err)
		}
	}
	return nil
}

func setElements(v reflect.Value, list []any) error {
	switch v.Kind() {
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for _, pair := range list {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			for i, part := range []reflect.Value{key, value} {
				if err := set(part, pair.([]any)[i]); err != nil {
					return err
				}
			}
			v.SetMapIndex(key, value)
		}
		return nil
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(list), len(list)))
	}
	if v.Len() != len(list) {
		return fmt.Errorf("%v cannot hold %d elements", v.Type(), len(list))
	}
	for i, tree := range list {
		if err := set(v.Index(i), tree); err != nil {
			return err
		}
	}
	return nil
}

func setNumber(v reflect.Value, text string) error {
	switch {
	case v.CanInt():
		n, err := strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(n)
		return err
	case v.CanUint():
		n, err := strconv.ParseUint(text, 10, v.Type().Bits())
		v.SetUint(n)
		return err
	}
	bits := 64
	if v.Kind() == reflect.Float32 {
		bits = 32
	}
	x, err := strconv.ParseFloat(text, bits)
	if math.IsNaN(x) {
		x = math.Float64frombits(0x7ff8 << 48) // the peers' NaN has no payload
	}
	if v.CanFloat() {
		v.SetFloat(x)
	} else {
		v.Set(reflect.ValueOf(cdr.LongDoubleOf(x)))
	}
	return err
}

// setText sets a string, an enumerator, a character or a float that is not finite.
func setText(v reflect.Value, text string) error {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.CanUint():
		v.SetUint(uint64([]rune(text)[0]))
	case v.CanInt():
		literals := literalsOf(v.Type())
		i := slices.IndexFunc(literals, func(l cdr.Literal) bool { return l.Name == text })
		if i < 0 {
			return fmt.Errorf("%v has no enumerator %s", v.Type(), text)
		}
		v.SetInt(int64(literals[i].Value))
	default:
		return setNumber(v, text)
	}
	return nil
}

func literalsOf(t reflect.Type) []cdr.Literal {
	description := reflect.Zero(t).Interface().(interface{ CDRType() cdr.Description }).CDRType()
	if typedef, ok := description.(cdr.Typedef); ok {
		return literalsOf(typedef.Of)
	}
	return description.(cdr.Enum).Literals
}
