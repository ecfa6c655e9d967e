// Package far declares types for a package that imports it only through another.
package far

import (
	"net/netip"

	"github.com/cdr/cdr"
)

var _ = cdr.Convert(
	func(a netip.Addr) (string, error) { return a.String(), nil },
	netip.ParseAddr,
)

type ID struct{ n int32 }

type wireID struct{ N int32 }

var _ = cdr.Convert(
	func(id ID) (wireID, error) { return wireID{id.n}, nil },
	func(w wireID) (ID, error) { return ID{w.N}, nil },
)

type Gear int32

func (Gear) CDRType() cdr.Description {
	return cdr.Enum{Literals: []cdr.Literal{{Name: "PARK"}}}
}

type Computed int32

func (Computed) CDRType() cdr.Description {
	literals := []cdr.Literal{{Name: "ANY"}}
	return cdr.Enum{Literals: literals}
}

type Mistagged struct {
	Name string `cdr:"bound=x"`
}
