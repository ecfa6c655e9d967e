// Package structs has a generated Go type for every type of the conformance
// vectors, and the tests that pass each vector through them.
package structs

import (
	"reflect"
	"testing"
)

// Lookup returns the Go type for a scoped name such as "kys::Int".
func Lookup(tb testing.TB, name string) reflect.Type {
	tb.Helper()
	if constructors[name] == nil {
		tb.Fatalf("the vectors have no type %s", name)
	}
	return reflect.TypeOf(constructors[name]()).Elem()
}
