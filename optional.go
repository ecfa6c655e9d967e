package cdr

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"reflect"
)

// Optional is an optional member that needs no allocation. When absent, it decodes to
// the zero Optional. In JSON it is null or its value, and omitzero leaves it out when absent.
type Optional[T any] struct {
	Value T
	Valid bool
}

// Some returns an Optional that holds v.
func Some[T any](v T) Optional[T] { return Optional[T]{v, true} }

// Get returns the value and whether it is present.
func (o Optional[T]) Get() (T, bool) { return o.Value, o.Valid }

// IsZero reports whether the value is absent.
func (o Optional[T]) IsZero() bool { return !o.Valid }

// Format prints the value as the verb and flags ask, or <none>. %#v prints Go syntax.
func (o Optional[T]) Format(f fmt.State, verb rune) {
	format, value := fmt.FormatString(f, verb), any(o.Value)
	switch goSyntax := verb == 'v' && f.Flag('#'); {
	case goSyntax && o.Valid:
		format = fmt.Sprintf("cdr.Some[%v](%%#v)", reflect.TypeFor[T]())
	case goSyntax:
		format, value = "cdr.Optional[%v]{}", reflect.TypeFor[T]()
	case !o.Valid:
		width, _ := f.Width()
		if f.Flag('-') {
			width = -width
		}
		format, value = "%s", fmt.Sprintf("%*s", width, "<none>")
	default:
		switch pointer := any(&o.Value); pointer.(type) {
		case fmt.Formatter, fmt.Stringer: // big.Int and url.URL print only through a pointer
			value = pointer
		}
	}
	_, _ = fmt.Fprintf(f, format, value) // a Formatter has no way to report an error
}

// MarshalJSONTo writes null or the value, for encoding/json and encoding/json/v2.
func (o Optional[T]) MarshalJSONTo(enc *jsontext.Encoder) error {
	if !o.Valid {
		return enc.WriteToken(jsontext.Null)
	}
	if v := reflect.ValueOf(&o.Value).Elem(); (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.IsNil() {
		// encoding/json would write null, which reads back as absent.
		return json.MarshalEncode(enc, &o.Value, json.FormatNilSliceAsNull(false), json.FormatNilMapAsNull(false))
	}
	return json.MarshalEncode(enc, &o.Value)
}

// UnmarshalJSONFrom reads null as absent, and anything else as the value.
func (o *Optional[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == jsontext.KindNull {
		*o = Optional[T]{}
		return dec.SkipValue()
	}
	if !o.Valid {
		*o = Optional[T]{Valid: true}
	}
	return json.UnmarshalDecode(dec, &o.Value)
}
