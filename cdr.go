package cdr

import (
	"reflect"

	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

// plans holds what each Go type has been compiled into.
var plans = plan.Cache{
	Compile: compile,
	Hooks:   plan.Hooks{Error: newError, NewWriter: newWriter, NewReader: newReader},
}

// Marshal returns the payload of v, which may be a value or a pointer to one.
func Marshal(v any, opts ...Option) ([]byte, error) {
	codec, value, err := plans.Source(v, opts)
	if err != nil {
		return nil, err
	}
	return codec.Marshal(value)
}

// Append appends the payload of v to dst. On an error it returns dst as it was given.
func Append(dst []byte, v any, opts ...Option) ([]byte, error) {
	codec, value, err := plans.Source(v, opts)
	if err != nil {
		return dst, err
	}
	return codec.Append(dst, value)
}

// MarshalTo writes the payload of v at the start of buf, such as a buffer that a
// transport has loaned, and returns its length. It touches no byte past the payload, and
// fails with io.ErrShortBuffer if len(buf) is too small.
func MarshalTo(buf []byte, v any, opts ...Option) (int, error) {
	codec, value, err := plans.Source(v, opts)
	if err != nil {
		return 0, err
	}
	return codec.MarshalTo(buf, value)
}

// Size returns the exact length of v's payload, or the error that encoding would.
func Size(v any, opts ...Option) (int, error) {
	codec, value, err := plans.Source(v, opts)
	if err != nil {
		return 0, err
	}
	return codec.Size(value)
}

// Unmarshal decodes a payload into the value that v points to. It overwrites every
// serialized field, and writes into the slices, maps and pointers that the value already
// holds. Without [ZeroCopy] it keeps no reference to data. After an error the value is
// valid Go, but part old and part new.
func Unmarshal(data []byte, v any, opts ...Option) error {
	codec, value, err := plans.Target(v, opts)
	if err != nil {
		return err
	}
	return codec.Unmarshal(data, value)
}

// Key returns the serialized key of v (DDS-XTypes 1.3, 7.6.8): its key members in id
// order, in big-endian XCDR2. It is empty for a struct without key members. See also [ROS2Key].
func Key(v any, opts ...Option) ([]byte, error) {
	codec, value, err := plans.Source(v, opts)
	if err != nil {
		return nil, err
	}
	return codec.Key(value)
}

// KeyHash returns the hash that identifies v's instance in DDS: its [Key] filled with
// zeros if every key of the type fits 16 bytes, or else the key's MD5 sum.
func KeyHash(v any, opts ...Option) ([16]byte, error) {
	codec, value, err := plans.Source(v, opts)
	if err != nil {
		return [16]byte{}, err
	}
	return codec.KeyHash(value)
}

// TypeFor returns the XTypes type of T, or of what T points to. It is the caller's own copy.
func TypeFor[T any]() (*xtypes.Type, error) {
	return TypeOf(reflect.TypeFor[T]())
}

// TypeOf is [TypeFor] for a reflect.Type. Of the options, [Int32] and [Int64] matter.
func TypeOf(t reflect.Type, opts ...Option) (*xtypes.Type, error) {
	o := plan.Resolve(opts)
	p, err := plans.Plan(t, &o)
	if err != nil {
		return nil, err
	}
	codec := p.Codec(&o)
	if err := codec.CheckType(); err != nil {
		return nil, err
	}
	return p.Type().Clone(), nil
}

// Difference is a point on which vendors write bytes that another cannot read.
// [xtypes.Departures] has the whole table.
type Difference = xtypes.Difference

// The differences, each with what [FastDDS] or [Connext] does.
const (
	EnumDHeader       = xtypes.EnumDHeader       // XCDR2: no DHEADER before a collection of enums or bitmasks
	EnumWidth         = xtypes.EnumWidth         // an enum has 32 bits, whatever its bit bound
	WStringLength     = xtypes.WStringLength     // a wstring's length counts units, not bytes
	MapDHeader        = xtypes.MapDHeader        // XCDR2: no DHEADER before a map of primitive values
	ParameterOrigin   = xtypes.ParameterOrigin   // XCDR1: alignment keeps counting from the last parameter
	CollectionDHeader = xtypes.CollectionDHeader // XCDR2: no DHEADER before any collection
)

// Differences lists the differences between the standard and Fast DDS that touch t, or with
// the option [Connext] those of that vendor. It looks at the encoding that the options
// choose, or at both if they choose none.
func Differences(t *xtypes.Type, opts ...Option) []Difference {
	o := plan.Resolve(opts)
	return plan.Differences(t, &o)
}
