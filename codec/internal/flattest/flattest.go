// Package flattest is what flatc generates from map.fbs, for the tests of package codec.
package flattest

//go:generate flatc --go --gen-object-api --gen-onefile --go-namespace flattest map.fbs
//go:generate gofmt -w map_generated.go

// UnPackFrom makes a MapT a codec.Object.
func (t *MapT) UnPackFrom(b []byte) { GetRootAsMap(b, 0).UnPackTo(t) }
