package wire

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// WideForm returns the size of a wstring's unit, and how much each unit adds to its
// length word: XTypes counts bytes, Fast-CDR and ROS 2 count units.
func (f Format) WideForm(ros bool) (unitSize, perUnit int) {
	switch {
	case ros:
		return 4, 1
	case f.CountsUnits:
		return 2, 1
	}
	return 2, 2
}

// WString writes s in UTF-16, with no NUL. The bound counts units.
func (o *Output) WString(s string, bound uint32, ros bool) {
	unitSize, perUnit := o.WideForm(ros)
	// No byte makes more than one unit. With room for that, s need not be measured first.
	start := o.Pos + Padding(o.Pos-o.Origin, o.Alignment(4)) + 4
	if len(s) < 1<<28 && len(s)*unitSize <= len(o.Buf)-start { // too short to overflow
		size, ok := o.putUnits(o.Buf[start:], s, ros)
		if units := size >> (unitSize / 2); ok && uint64(units) <= uint64(Limit(bound)) {
			for i := o.Pos; i < start-4; i++ {
				o.Buf[i] = 0
			}
			putUnit[uint32](o.Buf[start-4:], uint32(units*perUnit), o.BigEndian)
			o.Pos = start + size
			return
		}
	}
	if i := strings.IndexByte(s, 0); i >= 0 {
		o.Fail(embeddedNUL(i))
	} else if !utf8.ValidString(s) {
		o.Fail(Errorf(ErrInvalid, "text for a wstring is not valid UTF-8"))
	} else if units := countUnits(s); o.Within("wstring", units, bound) && o.Count("wstring", units*perUnit, 0) {
		if b := o.Reserve(units * unitSize); b != nil {
			o.putUnits(b, s, ros)
		}
	}
}

// AppendWText reads a wstring and appends it to dst as UTF-8.
func (in *Input) AppendWText(dst []byte, bound uint32, ros bool) []byte {
	unitSize, perUnit := in.WideForm(ros)
	length := in.Uint(4)
	if perUnit == 2 {
		if length%2 != 0 {
			in.Fail(in.Pos-4, Errorf(ErrInvalid, "wstring length %d is odd, but counts bytes", length))
		}
		length /= 2
	}
	at := in.Pos - 4
	count := in.checkCount("wstring", length, bound, unitSize)
	units := in.Bytes(unitSize * count)
	var wide int
	var err error
	if ros {
		dst, wide, err = appendText[uint32](slices.Grow(dst, count), units, in.BigEndian)
	} else {
		dst, wide, err = appendText[uint16](slices.Grow(dst, count), units, in.BigEndian)
	}
	if err != nil {
		in.Fail(at, err)
	} else if wide > 0 {
		in.Within(at, "wstring", count+wide, bound) // the bound counts UTF-16
	}
	return dst
}
