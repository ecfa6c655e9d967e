// Package near stands between the packages calls and far.
package near

import "github.com/cdr/cdr/vet/testdata/far"

type (
	ID        = far.ID
	Gear      = far.Gear
	Computed  = far.Computed
	Mistagged = far.Mistagged
)
