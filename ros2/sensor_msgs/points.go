package sensor_msgs

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/xtypes"
)

// blockSize is how many points one call of the engine converts.
const blockSize = 64

// datatypes lists the kinds of a field by its Datatype. The last three are newer than Jazzy.
var datatypes = []xtypes.Kind{
	PointFieldInt8: xtypes.Int8, PointFieldUint8: xtypes.Uint8, PointFieldInt16: xtypes.Int16, PointFieldUint16: xtypes.Uint16,
	PointFieldInt32: xtypes.Int32, PointFieldUint32: xtypes.Uint32, PointFieldFloat32: xtypes.Float32, PointFieldFloat64: xtypes.Float64,
	9: xtypes.Int64, 10: xtypes.Uint64, 11: xtypes.Bool,
}

// Points returns the cloud's points, row after row, as structs of type P.
//
//	type point struct{ X, Y, Z, Intensity float32 }
//	points, err := cloud.Points[point]()
//
// The fields are matched by name, as [cdr.ForWriter] does: P may have any of them in any
// order, and as wider numbers. One with a Count above 1 is an array.
func (m *PointCloud2) Points[P any]() ([]P, error) { return m.AppendPoints[P](nil) }

// AppendPoints appends what [PointCloud2.Points] returns. On an error it returns dst.
func (m *PointCloud2) AppendPoints[P any](dst []P) ([]P, error) {
	if m.Width == 0 || m.Height == 0 {
		return dst, nil
	}
	if err := checkRows("cloud", m.Height, m.Width, m.PointStep, m.RowStep, len(m.Data)); err != nil {
		return dst, err
	}
	reader, err := pointReaderFor[P](m)
	if err != nil {
		return dst, fmt.Errorf("sensor_msgs: reading points: %w", err)
	}
	width, height := int(m.Width), int(m.Height)
	if int(m.RowStep) == width*reader.step { // no padding parts the rows
		width, height = width*height, 1
	}
	all := slices.Grow(dst, width*height)[:len(dst)+width*height]
	for y := range height {
		if i, err := reader.read(all[len(dst)+y*width:][:width], m.Data[y*int(m.RowStep):]); err != nil {
			return dst, fmt.Errorf("sensor_msgs: point %d: %w", y*width+i, err)
		}
	}
	return all, nil
}

// SetPoints sets everything but the header to the points. P has numbers and arrays of
// them, which become the fields, and may have gaps such as _ [4]byte. The cloud has one row,
// unless its Height and Width already make as many points. IsDense becomes false, which
// promises nothing.
func (m *PointCloud2) SetPoints[P any](points []P) error {
	fields, step, err := fieldsOf[P]()
	if err != nil {
		return fmt.Errorf("sensor_msgs: writing points: %w", err)
	}
	if uint64(len(points))*uint64(step) > math.MaxInt32 {
		return fmt.Errorf("sensor_msgs: %d points of %d bytes are too many for a message", len(points), step)
	}
	data := make([]byte, 0, len(points)*step)
	for block := range slices.Chunk(points, blockSize) {
		if len(block) == blockSize {
			data, err = cdr.Append(data, (*[blockSize]P)(block), cdr.Packed, cdr.LittleEndian)
			block = nil
		}
		for i := 0; i < len(block) && err == nil; i++ {
			data, err = cdr.Append(data, &block[i], cdr.Packed, cdr.LittleEndian)
		}
		if err != nil {
			return fmt.Errorf("sensor_msgs: writing points: %w", err)
		}
	}
	height, width := m.Height, m.Width
	if len(points) == 0 || uint64(height)*uint64(width) != uint64(len(points)) {
		height, width = 1, uint32(len(points))
	}
	*m = PointCloud2{Header: m.Header, Height: height, Width: width, Fields: fields, PointStep: uint32(step), RowStep: width * uint32(step), Data: data}
	return nil
}

// fieldsOf returns the fields of P when it is packed, and its size.
func fieldsOf[P any]() (fields []PointField, step int, err error) {
	t, err := pointType[P]()
	if err != nil {
		return nil, 0, err
	}
	for _, member := range t.AllMembers() {
		elem, count := member.Type.Resolve(), int64(1)
		if elem.Kind == xtypes.Array {
			elem, count = elem.Elem.Resolve(), elem.Len()
		}
		kind := elem.Kind
		if kind == xtypes.Octet {
			kind = xtypes.Uint8
		}
		datatype := slices.Index(datatypes, kind)
		if datatype <= 0 || member.Optional {
			return nil, 0, fmt.Errorf("%w: %s must be a number that is always there, or an array of them", cdr.ErrType, member.Name)
		}
		if !isGap(member.Name) {
			fields = append(fields, PointField{Name: member.Name, Offset: uint32(step), Datatype: uint8(datatype), Count: uint32(count)})
		}
		step += elem.ScalarSize() * int(count)
	}
	return fields, step, nil
}

func pointType[P any]() (*xtypes.Type, error) {
	t, err := cdr.TypeOf(reflect.TypeFor[P](), cdr.Packed)
	if err == nil && t.Resolve().Kind != xtypes.Struct {
		return nil, fmt.Errorf("%w: a point must be a struct, not %v", cdr.ErrType, t)
	}
	return t, err
}

// isGap reports whether a member stands for a Go field named _.
func isGap(name string) bool { return strings.HasPrefix(name, "_") }
