package cdr

import (
	"errors"
	"reflect"
	"sync"

	"github.com/cdr/cdr/internal/gotype"
	"github.com/cdr/cdr/plan/layout"
)

// Convert declares that throughout the program a T travels as a W, whose TypeObject, IDL, key
// and size it then has. T may belong to any package, and may be an interface. A field's tag
// applies to W, unless it has an as=text or as=binary that fits T.
//
//	var _ = cdr.Convert(
//		func(c geo.Coord) (latLon, error) { ... },
//		func(l latLon) (geo.Coord, error) { ... },
//	)
//
// Declare it at package level, above any package-level [Codec] that involves T. So that a type
// never has two forms, Convert panics with an [*Error] if T has been used or converted already,
// or has a form of its own, as time.Time and a [Marshaler] do.
//
// The functions must be safe for concurrent use, and toWire must give equal results for equal
// values. An error from either fails the call that it serves.
func Convert[T, W any](toWire func(T) (W, error), fromWire func(W) (T, error)) Conversion {
	t, wire := reflect.TypeFor[T](), reflect.TypeFor[W]()
	err := gotype.CheckConversion(reflected(t), reflected(wire))
	if toWire == nil || fromWire == nil {
		err = errors.New("a function is nil")
	}
	if err == nil {
		err = conversions.declare(t, conversion{wire, layout.NewConversion(toWire, fromWire)})
	}
	if err != nil {
		panic(typeError(t.String(), "cdr.Convert: %v", err))
	}
	return Conversion{}
}

// Conversion is the result of [Convert], which lets the call stand in a variable declaration.
type Conversion struct{}

// conversion is how a type travels. Its zero value stands for none.
type conversion struct {
	wire  reflect.Type
	funcs *layout.Conversion
}

// conversionTable has an entry for each type whose form is settled. An entry never changes, so
// no plan can be made, or be in the making, from another answer.
type conversionTable struct {
	mu      sync.Mutex
	settled map[reflect.Type]conversion
}

var conversions = conversionTable{settled: map[reflect.Type]conversion{}}

// settle returns the conversion of t, and rules out a later one.
func (table *conversionTable) settle(t reflect.Type) conversion {
	table.mu.Lock()
	defer table.mu.Unlock()
	c := table.settled[t]
	table.settled[t] = c
	return c
}

func (table *conversionTable) declare(t reflect.Type, c conversion) error {
	table.mu.Lock()
	defer table.mu.Unlock()
	switch first, settled := table.settled[t]; {
	case first.wire != nil:
		return errors.New("the type already travels as " + first.wire.String() + "; keep one conversion")
	case settled:
		return errors.New("the type is in use already; write var _ = cdr.Convert(...) above its first use, or in a package that this one imports")
	}
	table.settled[t] = c
	return nil
}
