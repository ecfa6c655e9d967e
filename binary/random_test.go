package binary_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
)

type (
	level   int16
	flag    bool
	ratio   float32
	phasor  complex64
	address [6]byte

	// Reflection cannot make the types below.
	private struct {
		A uint8
		b uint32
	}
	base     struct{ ID uint16 }
	embedder struct {
		base // its exported fields can be set
		On   flag
	}
	embedsNumber struct {
		A uint8
		level
	}
	marked struct {
		noCopy struct{}
		A      uint32 `cdr:"-"`
		none   [0]uint64
	}
)

var (
	fixedLeaves = typesOf(false, int8(0), int16(0), int32(0), int64(0), uint8(0), uint16(0), uint32(0), uint64(0),
		float32(0), float64(0), complex64(0), complex128(0), level(0), flag(false), ratio(0), phasor(0), address{},
		embedder{base: base{}}, marked{noCopy: struct{}{}, none: [0]uint64{}}, struct{}{})
	oddLeaves = typesOf(0, uint(0), uintptr(0), "", []byte{}, new(int32), map[int8]int8{}, [0]int{},
		private{b: 0}, embedsNumber{level: 0})
)

func typesOf(values ...any) (types []reflect.Type) {
	for _, v := range values {
		types = append(types, reflect.TypeOf(v))
	}
	return types
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomType returns a type that is mostly, but not always, of a fixed size.
func randomType(r *rand.Rand, depth int) reflect.Type {
	switch kind := r.IntN(10); {
	case r.IntN(60) == 0:
		return pick(r, oddLeaves...)
	case depth == 0 || kind < 3:
		return pick(r, fixedLeaves...)
	case kind == 3:
		return reflect.ArrayOf(r.IntN(200), pick(r, fixedLeaves...))
	case kind == 4:
		return reflect.ArrayOf(r.IntN(5), randomType(r, depth-1))
	}
	fields := make([]reflect.StructField, r.IntN(7))
	for i := range fields {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: randomType(r, r.IntN(depth))}
		if r.IntN(12) == 0 {
			fields[i].Name, fields[i].PkgPath = "_", "binary_test"
		}
	}
	return reflect.StructOf(fields)
}

// randomData returns a function that makes equal, separate data arguments: a t
// or a slice of them, by value or behind a pointer that may be nil.
func randomData(r *rand.Rand, t reflect.Type) func() any {
	seed := r.Uint64()
	form, length := r.IntN(20), pick(r, 0, 1, 2, 3, r.IntN(40), r.IntN(1+20000/int(1+t.Size())))
	return func() any {
		p := reflect.New(t)
		if form%2 == 0 {
			p = reflect.New(reflect.SliceOf(t))
			p.Elem().Set(reflect.MakeSlice(p.Type().Elem(), length, length+1))
		}
		fill(rand.New(rand.NewPCG(seed, 0)), p.Elem())
		switch {
		case form == 0 || form == 1:
			return reflect.Zero(p.Type()).Interface()
		case form == 2:
			return reflect.Zero(p.Type().Elem()).Interface()
		case form < 10:
			return p.Elem().Interface()
		}
		return p.Interface()
	}
}

// fill sets all of v, blank and unexported fields included.
func fill(r *rand.Rand, v reflect.Value) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(int64(r.Uint64()))
	case v.CanUint():
		v.SetUint(r.Uint64())
	case v.CanFloat():
		v.SetFloat(pick(r, r.NormFloat64(), r.NormFloat64(), math.Inf(-1), math.Copysign(0, -1)))
	case v.CanComplex():
		v.SetComplex(complex(r.NormFloat64(), r.NormFloat64()))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(r, field)
		}
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
		for i := range v.Len() {
			fill(r, v.Index(i))
		}
	}
}

// randomInput returns bytes that are never part of a NaN, which equals nothing.
func randomInput(r *rand.Rand, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(r.Uint32()) &^ 0x20 * byte(min(r.IntN(4), 1))
	}
	return b
}
