package codec

import (
	"math"
	"reflect"
	"slices"
)

// detacher gives each byte vector of an unpacked object memory of its own. Generated code
// leaves them as slices of the payload's copy, where a short one would keep all of it alive,
// two could be the same bytes, and an append would overwrite the next.
type detacher struct {
	heirSize int // the first vector that is longer keeps the copy for itself
}

func (d *detacher) detach(s *shape, object reflect.Value) {
	if !s.isTable() || !object.IsValid() {
		return
	}
	for i := range s.fields {
		f := &s.fields[i]
		if f.kind == inlineField {
			continue
		}
		switch value := object.FieldByIndex(f.index); {
		case value.IsZero():
		case f.kind == tableField:
			d.detach(f.table, value.Elem())
		case f.kind == unionField:
			tag, member := value.Elem().Field(0), value.Elem().Field(1).Elem()
			d.detach(f.members[tag.Uint()], reflect.Indirect(member))
		case f.table != nil:
			for j := range value.Len() {
				d.detach(f.table, value.Index(j).Elem())
			}
		case value.Type() == reflect.TypeFor[[]byte]():
			value.SetBytes(d.own(value.Bytes()))
		}
	}
}

func (d *detacher) own(vector []byte) []byte {
	if len(vector) <= d.heirSize {
		return slices.Clone(vector)
	}
	d.heirSize = math.MaxInt
	return slices.Clip(vector)
}
