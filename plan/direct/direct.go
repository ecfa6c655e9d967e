// Package direct runs the packed form of plain data on what an interface holds, with no
// options, header or errors to pay for. It serves package binary; its API may change in any release.
package direct

import (
	"bytes"
	"math"
	"reflect"

	"golang.org/x/sys/cpu"

	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/unsafe"
)

// Order is a byte order. A [Direct] can do nothing in the zero Order.
type Order uint8

// The byte orders.
const (
	LittleOrder Order = iota + 1
	BigOrder
	HostOrder
	orderMask = 3
)

// Direct is the packed form of one Go type. Its methods trust their caller:
// they must only be given interfaces of the type that it was made for, and
// buffers of at least [Data.Size] bytes. The zero Direct can do nothing.
type Direct struct {
	size           int // on the wire, of the value or of one element of the slice
	records        int // in that value or element
	isSlice        bool
	encode, decode [orderMask + 1]*unsafe.Mover
	// asIs is set for an order in which memory already holds the wire's bytes.
	asIs [orderMask + 1]bool
}

// New returns the Direct for holder, which is T, *T, []T or *[]T, where T is
// the given number of p's values back to back. Each of those must be plain data,
// of size bytes on the wire. It can decode unless readOnly is set or holder is T.
func New(p *plan.Plan, size int, holder reflect.Type, records int, readOnly bool) Direct {
	// What an interface holds by value may be shared, or in read-only memory.
	readOnly = readOnly || holder.Kind() != reflect.Pointer && holder.Kind() != reflect.Slice
	if holder.Kind() == reflect.Pointer {
		holder = holder.Elem()
	}
	d := Direct{size: records * size, records: records, isSlice: holder.Kind() == reflect.Slice}
	little, big := packed(p, size, plan.LittleEndian), packed(p, size, plan.BigEndian)
	if little == nil || big == nil {
		return Direct{}
	}
	host := little
	if cpu.IsBigEndian {
		host = big
	}
	for order, fixed := range map[Order]*plan.Fixed{LittleOrder: little, BigOrder: big, HostOrder: host} {
		d.encode[order], d.asIs[order] = fixed.Encode, fixed.Encode.IsCopy() && fixed.Decode.IsCopy()
		if !readOnly {
			d.decode[order] = fixed.Decode
		}
	}
	return d
}

// packed returns the Packed form of plain data of the given wire size, or nil if
// the engine refuses it.
func packed(p *plan.Plan, size int, order plan.Option) *plan.Fixed {
	o := plan.Resolve([]plan.Option{plan.Packed, order})
	codec := p.Codec(&o)
	if fixed, ok := codec.Fixed(); ok {
		return fixed
	}
	// A long array of padded structs has too many moves, and needs the engine's loops.
	if size > math.MaxInt32/2 || codec.Check() != nil {
		return nil
	}
	each := func(onWire, inMemory unsafe.Pointer, n int, run func([]byte, unsafe.Pointer) error) bool {
		for i := range uintptr(n) { // so both pointers are at one of the n values
			buf := unsafe.Bytes(unsafe.Add(onWire, i*uintptr(size)), size)
			if err := run(buf, unsafe.Add(inMemory, i*p.Layout().Size)); err != nil {
				panic(err) // plain data has no invalid value, and the size is exact
			}
		}
		return true
	}
	encode := func(buf []byte, v unsafe.Pointer) error {
		_, err := codec.MarshalTo(buf, v)
		return err
	}
	decode := func(buf []byte, v unsafe.Pointer) error { return codec.Unmarshal(buf, v) }
	return &plan.Fixed{
		Size:   size,
		Encode: unsafe.MoverFunc(func(dst, src unsafe.Pointer, n int) bool { return each(dst, src, n, encode) }),
		Decode: unsafe.MoverFunc(func(dst, src unsafe.Pointer, n int) bool { return each(src, dst, n, decode) }),
	}
}

// CanEncode reports whether Encode may be called.
func (d *Direct) CanEncode(order Order) bool { return d.encode[order&orderMask] != nil }

// CanDecode reports whether Decode may be called.
func (d *Direct) CanDecode(order Order) bool { return d.decode[order&orderMask] != nil }

// Data is the memory that an interface holds or points to.
type Data struct {
	// Size is the bytes that it takes on the wire.
	Size    int
	base    unsafe.Pointer
	records int
}

// IsNil reports whether v is nil, or holds a nil pointer.
func IsNil(v any) bool { return unsafe.DataWord(v) == nil }

// Data finds the records in v, which is not nil.
func (d *Direct) Data(v any) Data {
	// Plain data is never shaped like a pointer, so the word is the address of a T
	// or a []T, whether v holds that or points to it.
	data := Data{d.size, unsafe.DataWord(v), d.records}
	if d.isSlice {
		s := (*unsafe.Slice)(data.base)
		data = Data{s.Len * data.Size, s.Data, s.Len * data.records}
	}
	return data
}

// Encode writes data to the start of dst.
func (d *Direct) Encode(dst []byte, data Data, order Order) {
	d.encode[order&orderMask].Move(unsafe.Base(dst), data.base, data.records)
}

// Decode fills data from the start of src.
func (d *Direct) Decode(src []byte, data Data, order Order) {
	d.decode[order&orderMask].Move(data.base, unsafe.Base(src), data.records)
}

// DecodeFrom fills data from the next bytes of r, which must have them.
func (d *Direct) DecodeFrom(r *bytes.Reader, data Data, order Order) {
	if d.asIs[order&orderMask] {
		_, _ = r.Read(unsafe.Bytes(data.base, data.Size)) // they are there
		return
	}
	// WriteTo shows r's bytes without a copy. It only calls the sink, so that and
	// data may stay on the stack. Its error just says that more bytes remain.
	sink := directSink{d.decode[order&orderMask], data}
	_, _ = r.WriteTo((*directSink)(unsafe.Hide(unsafe.Pointer(&sink))))
}

// directSink is a writer that takes one Data.
type directSink struct {
	mover *unsafe.Mover
	data  Data
}

func (s *directSink) Write(src []byte) (int, error) {
	s.mover.Move(s.data.base, unsafe.Base(src), s.data.records)
	return s.data.Size, nil
}

// SliceBytes returns the memory of a slice in v if that is its wire form, or else
// nil. When the result escapes only the elements do, not what v points to.
func (d *Direct) SliceBytes(v any, order Order) []byte {
	if !d.isSlice || !d.asIs[order&orderMask] {
		return nil
	}
	s := (*unsafe.Slice)(unsafe.DataWord(v))
	return unsafe.Bytes(s.Data, s.Len*d.size)
}
