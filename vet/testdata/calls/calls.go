// Package calls has what only the analyzer can be asked: each kind of call, fixes, and facts.
package calls

import (
	"net/netip"
	"time"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/vet/testdata/near"
)

type slips struct {
	A    string   `json:"optinal" cdr:"key,optinal"` // want `did you mean optional`
	B, C []string `cdr:"elem.bund=3,key"`            // want `did you mean elem.bound`
	D    string   `cdr:"frame_id"`                   // want `name=frame_id`
	E    string   "cdr:\"kye\""                      // want `did you mean key`
	F    []string `cdr:"key,elem.bound: 3"`          // want `write elem.bound=3`
	G    string   `cdr:"key bound=3"`                // want `write key,bound=3`
	H    string   `cdr:"wstring"`                    // want `write as=wstring`
	I    string   `cdr:"key,required"`               // want `write name=required`
	ID   string   `cdr:"id"`                         // want `write name=id`
}

type imported struct {
	Host  netip.Addr    `cdr:"bound=45"`
	Peer  netip.Addr    `cdr:"as=int8"` // want `does not fit`
	ID    near.ID       `cdr:"key"`
	Gear  near.Gear     `cdr:"default=REVERSE"` // want `REVERSE`
	Other near.Computed `cdr:"default=ANY,id=7"`
	Same  int8          `cdr:"id=7"` // want `duplicate member id 7`
}

type box[T any] struct {
	Value T    `cdr:"bound=3"`
	Count int8 `cdr:"bound=3"` // want `bound= needs`
}

type twice int8 // want `A and B are both 0`

func (twice) CDRType() cdr.Description {
	return cdr.Enum{Literals: []cdr.Literal{{Name: "A"}, {Name: "B"}}}
}

// An option may give the int its width, so only a call can be at fault.
type counter struct {
	N int `cdr:"key"`
}

func calls[T any](data []byte, c counter, v any, t T, dec *cdr.Decoder, opt cdr.Option, opts []cdr.Option) {
	cdr.Marshal(c)                      // want `cdr.Marshal: counter.N: int has no fixed width`
	cdr.Append(data, &c, cdr.BigEndian) // want `cdr.Append: counter.N`
	cdr.TypeFor[*counter]()             // want `cdr.TypeFor: counter.N`
	cdr.Marshal(near.Mistagged{})       // want `Mistagged.Name: bound=x`
	cdr.Marshal(nil)                    // want `says nothing of the wire type`
	cdr.Unmarshal(data, c, cdr.Int32)   // want `not a pointer`
	dec.Decode(counter{})               // want `not a pointer`

	cdr.Marshal(c, cdr.Int64)
	cdr.Marshal(c, opt)
	cdr.Marshal(c, opts...)
	cdr.Marshal([]near.ID{})
	cdr.Marshal(v)
	cdr.Unmarshal(data, t)
	cdr.Unmarshal(both())
	cdr.For[[]T]()
	dec.Decode(&c)
}

func both() ([]byte, *int8) { return nil, nil }

var (
	_ = cdr.Convert[time.Time, int8](nil, nil)  // want `other packages rely on`
	_ = cdr.Convert[*counter, int8](nil, nil)   // want `is a pointer`
	_ = cdr.Convert[netip.Addr, int8](nil, nil) // want `has a conversion already`
)
