package sensor_msgs

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/xtypes"
)

// pointReader reads the points of one layout into P.
type pointReader[P any] struct {
	fields      []PointField
	step        int
	isBigEndian bool

	one   *cdr.Codec[P]
	block *cdr.Codec[[blockSize]P]
}

// recentReaders holds, by the type P, a []*pointReader[P] that never changes. A program
// meets a layout for each sensor, but untrusted clouds could each bring another.
var recentReaders sync.Map

const maxRecent = 16

func pointReaderFor[P any](m *PointCloud2) (*pointReader[P], error) {
	stored, _ := recentReaders.Load(reflect.TypeFor[P]())
	recent, _ := stored.([]*pointReader[P])
	for _, r := range recent {
		if r.step == int(m.PointStep) && r.isBigEndian == m.IsBigendian && slices.Equal(r.fields, m.Fields) {
			return r, nil
		}
	}
	r, err := newPointReader[P](m)
	if err == nil {
		recentReaders.Store(reflect.TypeFor[P](), append([]*pointReader[P]{r}, recent[:min(len(recent), maxRecent-1)]...))
	}
	return r, err
}

func newPointReader[P any](m *PointCloud2) (*pointReader[P], error) {
	wanted, err := pointType[P]()
	if err != nil {
		return nil, err
	}
	writer, err := m.writerType(wanted)
	if err != nil {
		return nil, err
	}
	r := &pointReader[P]{fields: slices.Clone(m.Fields), step: int(m.PointStep), isBigEndian: m.IsBigendian}
	for i := range r.fields { // a name may point into a payload
		r.fields[i].Name = strings.Clone(r.fields[i].Name)
	}
	order := cdr.LittleEndian
	if m.IsBigendian {
		order = cdr.BigEndian
	}
	r.one, err = cdr.ForWriter[P](writer, cdr.Packed, order)
	if err != nil {
		return nil, err
	}
	r.block, err = cdr.ForWriter[[blockSize]P](arrayOf(writer, blockSize), cdr.Packed, order)
	return r, err
}

// read fills points from the start of data. With an error, it tells which point is bad.
func (r *pointReader[P]) read(points []P, data []byte) (int, error) {
	i := 0
	// A block that fails is read again point by point, which finds the one.
	for len(points)-i >= blockSize && r.block.Unmarshal(data[i*r.step:][:blockSize*r.step], (*[blockSize]P)(points[i:])) == nil {
		i += blockSize
	}
	for ; i < len(points); i++ {
		if err := r.one.Unmarshal(data[i*r.step:][:r.step], &points[i]); err != nil {
			return i, err
		}
	}
	return 0, nil
}

func arrayOf(elem *xtypes.Type, length uint32) *xtypes.Type {
	return &xtypes.Type{Kind: xtypes.Array, Elem: elem, Dims: []uint32{length}}
}

// writerType returns a point of the cloud as a packed struct, with arrays of bytes for
// its gaps. Fields that are not wanted serve only to word errors, and may be left out.
func (m *PointCloud2) writerType(wanted *xtypes.Type) (*xtypes.Type, error) {
	if m.PointStep == 0 {
		return nil, errors.New("the cloud's point step is 0")
	}
	isWanted := map[string]bool{}
	for _, member := range wanted.AllMembers() {
		isWanted[member.Name] = true
	}
	fields := slices.DeleteFunc(slices.Clone(m.Fields), func(f PointField) bool { return !isWanted[f.Name] })
	t, err := packedStruct(m.Fields, m.PointStep)
	if err != nil { // as for rgb and rgba at one offset, or PCL's gaps, which are all named _
		return packedStruct(fields, m.PointStep)
	}
	return t, nil
}

func packedStruct(fields []PointField, step uint32) (*xtypes.Type, error) {
	t := &xtypes.Type{Kind: xtypes.Struct, Name: "PointCloud2"}
	add := func(name string, member *xtypes.Type) {
		t.Members = append(t.Members, xtypes.Member{Name: name, Type: member, ID: uint32(len(t.Members))})
	}
	var end uint32
	skipTo := func(offset uint32) {
		if offset > end {
			add("gap_at_"+strconv.Itoa(int(end)), arrayOf(&xtypes.Type{Kind: xtypes.Uint8}, offset-end))
		}
	}
	for _, f := range slices.SortedStableFunc(slices.Values(fields), func(a, b PointField) int { return cmp.Compare(a.Offset, b.Offset) }) {
		if f.Datatype == 0 || int(f.Datatype) >= len(datatypes) {
			return nil, fmt.Errorf("the field %q has the unknown datatype %d", f.Name, f.Datatype)
		}
		member := &xtypes.Type{Kind: datatypes[f.Datatype]}
		size := uint64(member.ScalarSize()) * uint64(max(f.Count, 1)) // some drivers leave the count 0
		switch {
		case f.Offset < end:
			return nil, fmt.Errorf("the field %q overlaps another", f.Name)
		case uint64(f.Offset)+size > uint64(step):
			return nil, fmt.Errorf("the field %q ends past the point's %d bytes", f.Name, step)
		case f.Count > 1:
			member = arrayOf(member, f.Count)
		}
		skipTo(f.Offset)
		add(f.Name, member)
		end = f.Offset + uint32(size)
	}
	skipTo(step)
	return t, t.Validate()
}
