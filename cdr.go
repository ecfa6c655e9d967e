package cdr

import (
	"reflect"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Marshal returns the payload of v, which may be a value or a pointer to one.
func Marshal(v any, opts ...Option) ([]byte, error) {
	o := plan.Defaults
	o.Apply(opts)
	p, value, err := source(v, &o)
	if err != nil {
		return nil, err
	}
	return p.Marshal(value, &o)
}

// Append appends the payload of v to dst. On an error it returns dst as it was given.
func Append(dst []byte, v any, opts ...Option) ([]byte, error) {
	if s, value := shortcuts.Load(unsafe.TypeKey(v)), unsafe.DataWord(v); s != nil && value != nil && len(opts) == 0 && s.Fits(dst) {
		if !s.IsFlat() {
			var e plan.Encoding
			if payload := s.Encode(&e, dst, value, &plan.Defaults, wire.Grow); e.Err == nil {
				return payload, nil
			}
			return dst, s.Failure(&e, len(dst))
		}
		return s.AppendFlat(dst, value), nil
	}
	return appendAny(dst, v, opts)
}

func appendAny(dst []byte, v any, opts []Option) ([]byte, error) {
	o := plan.Defaults
	o.Apply(opts)
	if b := bindings[o.IntSize/4].Load(unsafe.TypeKey(v)); b.isReady(v) {
		if len(opts) == 0 {
			keepShortcut(v, b.pointerPlan)
		}
		return b.pointerPlan.Append(dst, unsafe.DataWord(v), &o)
	}
	p, value, err := source(v, &o)
	if err != nil {
		return dst, err
	}
	return p.Append(dst, value, &o)
}

// MarshalTo writes the payload of v at the start of buf, such as a buffer that a
// transport has loaned, and returns its length. It touches no byte past the payload, and
// fails with io.ErrShortBuffer if len(buf) is too small.
func MarshalTo(buf []byte, v any, opts ...Option) (int, error) {
	o := plan.Defaults
	o.Apply(opts)
	p, value, err := source(v, &o)
	if err != nil {
		return 0, err
	}
	return p.MarshalTo(buf, value, &o)
}

// Size returns the exact length of v's payload, or the error that encoding would.
func Size(v any, opts ...Option) (int, error) {
	o := plan.Defaults
	o.Apply(opts)
	p, value, err := source(v, &o)
	if err != nil {
		return 0, err
	}
	return p.Size(value, &o)
}

// Unmarshal decodes a payload into the value that v points to. It overwrites every
// serialized field, and writes into the slices, maps and pointers that the value already
// holds. Without [ZeroCopy] it keeps no reference to data. After an error the value is
// valid Go, but part old and part new.
func Unmarshal(data []byte, v any, opts ...Option) error {
	if s, value := shortcuts.Load(unsafe.TypeKey(v)), unsafe.DataWord(v); s != nil && value != nil && len(opts) == 0 {
		switch {
		case !s.Leads(data):
			return s.Plan().Unmarshal(data, value, &plan.Defaults)
		case s.IsWhole(data):
			s.DecodeFlat(data, value)
		default:
			var d plan.Decoding
			if left := s.Decode(&d, data, value, &plan.Defaults); !d.IsDone(left) {
				return s.Finish(&d, left)
			}
		}
		return nil
	}
	return unmarshalAny(data, v, opts)
}

func unmarshalAny(data []byte, v any, opts []Option) error {
	o := plan.Defaults
	o.Apply(opts)
	if b := bindings[o.IntSize/4].Load(unsafe.TypeKey(v)); b.isReady(v) {
		if len(opts) == 0 {
			keepShortcut(v, b.pointerPlan)
		}
		return b.pointerPlan.Unmarshal(data, unsafe.DataWord(v), &o)
	}
	p, value, err := target(v, &o)
	if err != nil {
		return err
	}
	return p.Unmarshal(data, value, &o)
}

// Key returns the serialized key of v (DDS-XTypes 1.3, 7.6.8): its key members in id
// order, in big-endian XCDR2. It is empty for a struct without key members.
func Key(v any, opts ...Option) ([]byte, error) {
	o := plan.Defaults
	o.Apply(opts)
	p, value, err := source(v, &o)
	if err != nil {
		return nil, err
	}
	return p.Key(value, &o)
}

// KeyHash returns the hash that identifies v's instance in DDS: its [Key] filled with
// zeros if every key of the type fits 16 bytes, or else the key's MD5 sum.
func KeyHash(v any, opts ...Option) ([16]byte, error) {
	o := plan.Defaults
	o.Apply(opts)
	p, value, err := source(v, &o)
	if err != nil {
		return [16]byte{}, err
	}
	return p.KeyHash(value, &o)
}

// TypeFor returns the XTypes type of T, or of what T points to. The result is shared and
// must not be changed.
func TypeFor[T any]() (*xtypes.Type, error) { return TypeOf(reflect.TypeFor[T]()) }

// TypeOf is [TypeFor] for a reflect.Type. Of the options, [Int32] and [Int64] matter.
func TypeOf(t reflect.Type, opts ...Option) (*xtypes.Type, error) {
	o := plan.Resolve(opts)
	b := bindingOf(t, &o)
	if b.err != nil {
		return nil, b.err
	}
	if err := b.plan.Check(&o); err != nil {
		return nil, err
	}
	return b.plan.Type(), nil
}

// Difference is a point on which Cyclone DDS and Fast-CDR write bytes that the other
// cannot read. The default is Cyclone's side, and [FastDDS] chooses the other.
type Difference = plan.Difference

// The differences, each with what Fast-CDR does.
const (
	EnumDHeader     = plan.EnumDHeader     // XCDR2: no DHEADER before a collection of enums or bitmasks
	EnumWidth       = plan.EnumWidth       // an enum has 32 bits, whatever its bit bound
	WStringLength   = plan.WStringLength   // a wstring's length counts units, not bytes
	MapDHeader      = plan.MapDHeader      // XCDR2: no DHEADER before a map of primitive values
	ParameterOrigin = plan.ParameterOrigin // XCDR1: alignment keeps counting from the last parameter
)

// Differences lists the differences that touch t, in the encoding that the options
// choose, or in either if they choose none.
func Differences(t *xtypes.Type, opts ...Option) []Difference {
	o := plan.Resolve(opts)
	return plan.Differences(t, &o)
}
