package wire

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// WideForm returns the size of a wstring's unit, and how much each unit adds to its
// length word: XTypes counts bytes, Fast-CDR and ROS 2 count units.
func (f Format) WideForm(ros bool) (unitSize, perUnit int) {
	switch {
	case ros:
		return 4, 1
	case f.FastDDS:
		return 2, 1
	}
	return 2, 2
}

// WString writes s in UTF-16, with no NUL. The bound counts units.
func (o *Output) WString(s string, bound uint32, ros bool) {
	units := 0
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	unitSize, perUnit := o.WideForm(ros)
	if i := strings.IndexByte(s, 0); i >= 0 {
		o.Fail(embeddedNUL(i))
	} else if !utf8.ValidString(s) {
		o.Fail(Errorf(ErrInvalid, "text for a wstring is not valid UTF-8"))
	} else if o.Within("wstring", units, bound) && o.Count("wstring", units*perUnit, 0) {
		for _, r := range s {
			if utf16.RuneLen(r) == 2 {
				var high rune
				high, r = utf16.EncodeRune(r)
				o.put(o.Reserve(unitSize), uint64(high))
			}
			o.put(o.Reserve(unitSize), uint64(r))
		}
	}
}

// AppendWText reads a wstring and appends it to dst as UTF-8.
func (in *Input) AppendWText(dst []byte, bound uint32, ros bool) []byte {
	unitSize, perUnit := in.WideForm(ros)
	length := in.Uint(4)
	if length%uint64(perUnit) != 0 {
		in.Fail(in.Pos-4, Errorf(ErrInvalid, "wstring length %d is odd, but counts bytes", length))
	}
	at := in.Pos - 4
	units := in.Bytes(unitSize * in.checkCount("wstring", length/uint64(perUnit), bound, unitSize))
	count := 0 // in UTF-16, since one unit of 4 bytes may hold what takes two there
	for i := 0; i < len(units); i += unitSize {
		r := rune(in.get(units[i : i+unitSize]))
		if next := i + unitSize; utf16.IsSurrogate(r) && next < len(units) {
			if pair := utf16.DecodeRune(r, rune(in.get(units[next:next+unitSize]))); pair != utf8.RuneError {
				r, i = pair, next
			}
		}
		if r == 0 || !utf8.ValidRune(r) {
			in.Fail(at, Errorf(ErrInvalid, "wstring has the invalid unit %#x at index %d", uint32(r), i/unitSize))
			break
		}
		dst, count = utf8.AppendRune(dst, r), count+utf16.RuneLen(r)
	}
	in.Within(at, "wstring", count, bound)
	return dst
}
