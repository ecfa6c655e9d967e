package dynamic

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/storage"
	"github.com/cdr/cdr/xtypes"
)

// The checks that JSON input and Set share. Each leaves v alone when it fails.

// holdsInteger reports whether a number can stand for a value of n.
func (n *node) holdsInteger() bool {
	return n.kind.IsInteger() || n.kind == xtypes.Char || n.kind == xtypes.WChar ||
		n.kind == xtypes.Enum || n.kind == xtypes.Bitmask || n.kind == xtypes.Bitset
}

// setInteger stores an integer, given in two's complement if it is negative.
func (n *node) setInteger(v storage.Ref, bits uint64, negative bool) error {
	least, greatest := n.typ.Range()
	fits := negative && int64(bits) >= least || !negative && bits <= greatest
	if n.kind == xtypes.Enum {
		_, known := n.names[int64(bits)]
		fits = known && negative == (int64(bits) < 0)
	}
	switch {
	case fits:
		v.SetBits(bits)
		return nil
	case negative:
		return n.outOfRange(strconv.FormatInt(int64(bits), 10))
	}
	return n.outOfRange(strconv.FormatUint(bits, 10))
}

func (n *node) outOfRange(number string) error {
	const most = 40
	if len(number) > most {
		number = number[:most] + "..."
	}
	return invalidf("%s is out of range for %v", number, n.typ)
}

// The NaNs that C++ and Python write; math.NaN has a payload.
const (
	quietNaN32 = 0x7fc00000
	quietNaN64 = 0x7ff8000000000000
)

func (n *node) setFloat(v storage.Ref, f float64) error {
	if math.IsNaN(f) {
		f = math.Float64frombits(quietNaN64)
	}
	switch narrow := float32(f); {
	case n.kind == xtypes.Float64:
		v.SetBits(math.Float64bits(f))
	case n.kind == xtypes.Float128:
		q := cdr.LongDoubleOf(f)
		copy(v.Bytes(), q[:])
	case math.IsNaN(f):
		v.SetBits(quietNaN32)
	case math.IsInf(float64(narrow), 0) && !math.IsInf(f, 0):
		return n.outOfRange(strconv.FormatFloat(f, 'g', -1, 64))
	default:
		v.SetBits(uint64(math.Float32bits(narrow)))
	}
	return nil
}

// setText stores a string, a character, an enumerator or a float that is not a number.
func (n *node) setText(v storage.Ref, text string) error {
	switch {
	case n.isText():
		if err := n.typ.CheckValue(xtypes.Value{Text: text}); err != nil {
			if n.typ.Bound > 0 && !strings.Contains(text, "\x00") {
				return wire.Errorf(cdr.ErrBound, "%v", err)
			}
			return invalidf("%s contains a NUL", excerpt(text))
		}
		v.SetText(text)
		return nil
	case n.kind == xtypes.Char || n.kind == xtypes.WChar:
		c, size := utf8.DecodeRuneInString(text)
		if _, greatest := n.typ.Range(); size != len(text) || c == utf8.RuneError && size <= 1 || uint64(c) > greatest {
			return invalidf("%s is not one character up to U+%04X", excerpt(text), greatest)
		}
		v.SetBits(uint64(c))
		return nil
	case n.kind == xtypes.Enum:
		value, ok := n.values[text]
		if !ok {
			return invalidf("enum %v has no enumerator %s", n.typ, excerpt(text))
		}
		v.SetBits(uint64(value))
		return nil
	case n.kind.IsFloat() && text == "NaN":
		return n.setFloat(v, math.NaN())
	case n.kind.IsFloat() && text == "Infinity":
		return n.setFloat(v, math.Inf(1))
	case n.kind.IsFloat() && text == "-Infinity":
		return n.setFloat(v, math.Inf(-1))
	}
	return n.mismatch("the string " + excerpt(text))
}

func (n *node) setBool(v storage.Ref, set bool) error {
	if n.kind != xtypes.Bool {
		return n.mismatch("a boolean")
	}
	v.SetBits(0)
	if set {
		v.SetBits(1)
	}
	return nil
}

func (n *node) mismatch(got string) error { return invalidf("%s is not a value of %v", got, n.typ) }

// checkLength returns why an array, sequence or map cannot have a length.
func (n *node) checkLength(length int) error {
	switch {
	case n.kind == xtypes.Array && int64(length) != n.typ.Len():
		return invalidf("%v needs %d elements, not %d", n.typ, n.typ.Len(), length)
	case n.typ.Bound > 0 && int64(length) > int64(n.typ.Bound):
		return wire.Errorf(cdr.ErrBound, "length %d exceeds the bound of %v", length, n.typ)
	}
	return nil
}
