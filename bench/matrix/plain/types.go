package plain

import (
	"fmt"

	"github.com/cdr/cdr"
)

func literals(prefix string, values ...int32) []cdr.Literal {
	all := make([]cdr.Literal, len(values))
	for i, value := range values {
		all[i] = cdr.Literal{Name: fmt.Sprint(prefix, value), Value: value}
	}
	return all
}

// Gear is an enum without gaps.
type Gear int32

// CDRType implements [cdr.Describer].
func (Gear) CDRType() cdr.Description { return cdr.Enum{Literals: literals("GEAR", 0, 1, 2, 3, 4)} }

// Fault is an enum with gaps, narrower in Go than on the wire.
type Fault uint8

// CDRType implements [cdr.Describer].
func (Fault) CDRType() cdr.Description {
	return cdr.Enum{Literals: literals("FAULT", 0, 1, 2, 5, 10, 20, 40)}
}

// IsFault reports whether n is a Fault. Unlike a switch, a mask has no branch to mispredict.
func IsFault(n uint32) bool {
	return uint64(1<<0|1<<1|1<<2|1<<5|1<<10|1<<20|1<<40)>>n&1 != 0
}

// Level is an enum of one byte.
type Level uint8

// CDRType implements [cdr.Describer].
func (Level) CDRType() cdr.Description {
	return cdr.Enum{BitBound: 8, Literals: literals("LEVEL", 0, 1, 2, 3)}
}

// Lights is a bitmask.
type Lights uint32

// CDRType implements [cdr.Describer].
func (Lights) CDRType() cdr.Description {
	return cdr.Bitmask{Flags: literals("LIGHT", 0, 1, 2, 3, 4, 5)}
}

// Control is a bitset.
type Control uint16

// CDRType implements [cdr.Describer].
func (Control) CDRType() cdr.Description {
	return cdr.Bitset{Fields: []cdr.Bitfield{{Name: "mode", Bits: 4}, {Name: "gain", Bits: 12}}}
}

// Label is a typedef.
type Label string

// CDRType implements [cdr.Describer].
func (Label) CDRType() cdr.Description { return cdr.Typedef{Tag: "bound=32"} }

// Celsius writes its own bytes, in quarters of a degree.
type Celsius float32

// MarshalCDR implements [cdr.Marshaler].
func (c Celsius) MarshalCDR(w *cdr.Writer) error {
	w.Int16(int16(c * 4))
	return nil
}

// UnmarshalCDR implements [cdr.Unmarshaler].
func (c *Celsius) UnmarshalCDR(r *cdr.Reader) error {
	*c = Celsius(r.Int16()) / 4
	return nil
}

// Cents is money, which travels by a declared conversion.
type Cents int64

// Amount is how Cents travel.
type Amount struct{ Units, Cents int32 }

var _ = cdr.Convert(
	func(c Cents) (Amount, error) {
		if Overflows(int64(c / 100)) {
			return Amount{}, ErrInvalid
		}
		return Amount{int32(c / 100), int32(c % 100)}, nil
	},
	func(a Amount) (Cents, error) { return Cents(a.Units)*100 + Cents(a.Cents), nil },
)
