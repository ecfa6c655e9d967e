// Package cases is a table of good and bad types, one to a statement. Running it gives the
// verdicts of package cdr, and its comments are those that the analyzer must reach.
package cases

import (
	"log/slog"
	"math/big"
	"net/netip"
	"net/url"
	"runtime"
	"sync"
	"time"

	"github.com/cdr/cdr"
)

// Verdicts returns the outcome of each case by its line.
func Verdicts() map[int]error {
	verdicts := map[int]error{}
	try := func(_ any, err error) {
		_, _, line, _ := runtime.Caller(1)
		verdicts[line] = err
	}

	// Words.
	try(cdr.For[struct {
		F string `cdr:"optional,bound=32,key"`
	}]())
	try(cdr.For[struct {
		F []string `cdr:"bound=4, elem.bound=8"`
	}]())
	try(cdr.For[struct {
		F map[string]int `cdr:"as=int16,key.bound=8"`
	}]())
	try(cdr.For[struct {
		F gear `cdr:"default=DRIVE"`
	}]())
	try(cdr.For[struct {
		F chan int `cdr:"-"`
	}]())
	try(cdr.For[struct {
		F cdr.Optional[time.Duration] `cdr:"as=int64"`
	}]())
	try(cdr.For[struct {
		F cdr.LongDouble `cdr:"default=1.5"`
	}]())
	try(cdr.For[struct {
		F string `cdr:"optinal"` // want `did you mean optional`
	}]())
	try(cdr.For[struct {
		F string `cdr:"Key"` // want `did you mean key`
	}]())
	try(cdr.For[struct {
		F string `cdr:"bonud=3"` // want `did you mean bound`
	}]())
	try(cdr.For[struct {
		F []string `cdr:"elem.bund=3"` // want `did you mean elem.bound`
	}]())
	try(cdr.For[struct {
		F string `cdr:"frame_id"` // want `write name=frame_id`
	}]())
	try(cdr.For[struct {
		F string `cdr:",key"` // want `no leading name`
	}]())
	try(cdr.For[struct {
		F string `cdr:"omitempty"` // want `use optional`
	}]())
	try(cdr.For[struct {
		F string `cdr:"-,key"` // want `stand alone`
	}]())
	try(cdr.For[struct {
		F string `cdr:"mutable"` // want `_ struct{}`
	}]())
	try(cdr.For[struct {
		F string `cdr:"key=1"` // want `takes no value`
	}]())
	try(cdr.For[struct {
		F string `cdr:"bound"` // want `needs a value`
	}]())
	try(cdr.For[struct {
		F string `cdr:"bound=0"` // want `from 1`
	}]())
	try(cdr.For[struct {
		F string `cdr:"bound=1,bound=2"` // want `twice`
	}]())
	try(cdr.For[struct {
		F string `cdr:"bound=3,size=3"` // want `bound= needs`
	}]())
	try(cdr.For[struct {
		F string `cdr:"as=int32"` // want `does not fit`
	}]())
	try(cdr.For[struct {
		F string `cdr:"as=json"` // want `use one of`
	}]())
	try(cdr.For[struct {
		F string `cdr:"as=wstirng"` // want `did you mean as=wstring`
	}]())
	try(cdr.For[struct {
		F string `cdr:"as=text"` // want `needs a type with MarshalText`
	}]())
	try(cdr.For[struct {
		F string `cdr:"elem.bound=1"` // want `elem. needs`
	}]())
	try(cdr.For[struct {
		F string `cdr:"elem.key"` // want `unknown tag word`
	}]())
	try(cdr.For[struct {
		F string `cdr:"id=268435456"` // want `from 0 to`
	}]())
	try(cdr.For[struct {
		F string `cdr:"id=1,hashid"` // want `keep one`
	}]())
	try(cdr.For[struct {
		F string `cdr:"case=1"` // want `belong in a union`
	}]())
	try(cdr.For[struct {
		F string `cdr:"default"` // want `default=V`
	}]())
	try(cdr.For[struct {
		F string `cdr:"tryconstruct=ignore"` // want `use_default`
	}]())
	try(cdr.For[struct {
		F int8 `cdr:"bound=1"` // want `bound= needs`
	}]())
	try(cdr.For[struct {
		F int8 `cdr:"default=200"` // want `out of range`
	}]())
	try(cdr.For[struct {
		F []byte `cdr:"size=2"` // want `use an array`
	}]())
	try(cdr.For[struct {
		F gear `cdr:"default=REVERSE"` // want `REVERSE`
	}]())
	try(cdr.For[struct {
		F label `cdr:"bound=3"` // want `typedef`
	}]())
	try(cdr.For[struct {
		F string `json:"f" cdr: "key"` // want `malformed`
	}]())
	try(cdr.For[struct {
		F string `CDR:"key"` // want `malformed`
	}]())
	try(cdr.For[struct {
		F string `note:"cdr:x"`
	}]())

	// Types, and what would mend them.
	try(cdr.For[struct{ F time.Time }]())
	try(cdr.For[struct{ F celsius }]())
	try(cdr.For[struct{ F tree }]())
	try(cdr.For[struct{ F pair[gear] }]())
	try(cdr.For[struct {
		F selected `cdr:"default=PARK"`
	}]())
	try(cdr.For[struct{ F status }]())
	try(cdr.For[struct{ F int }]())                  // want `as=int32.*cdr.Int32`
	try(cdr.For[struct{ F []uint }]())               // want `elem.as=uint32`
	try(cdr.For[struct{ F complex64 }]())            // want `CDR has no complex64`
	try(cdr.For[struct{ F func() }]())               // want `cdr:"-"`
	try(cdr.For[struct{ F pair[int] }]())            // want `F.First: int has no fixed width`
	try(cdr.For[struct{ F error }]())                // want `CDR has no error`
	try(cdr.For[struct{ F map[float32]bool }]())     // want `key cannot be a float`
	try(cdr.For[struct{ F map[base]bool }]())        // want `key must travel as an integer`
	try(cdr.For[struct{ F map[netip.Addr]bool }]())  // want `key.as=text`
	try(cdr.For[struct{ F []cdr.Optional[bool] }]()) // want `only a struct.s field`
	try(cdr.For[struct{ F [2]*[2]int8 }]())          // want `pointers to arrays`
	try(cdr.For[struct{ F halfPromoted }]())         // want `declare both`
	try(cdr.For[struct{ F netip.Addr }]())           // want `tag the field .cdr:"as=text"`
	try(cdr.For[struct{ F []big.Int }]())            // want `cdr:"elem.as=text"`
	try(cdr.For[struct{ F slog.Level }]())           // want `as=text.*as=int32`
	try(cdr.For[struct{ F *url.URL }]())             // want `tag struct.F .cdr:"as=binary"`
	try(cdr.For[struct {                             // want `as=binary`
		F url.URL `cdr:"as=text"` // want `needs a type with MarshalText`
	}]())
	try(cdr.For[struct{ F complex64 }]())  // want `named type T and declare var _ = cdr.Convert`
	try(cdr.For[struct{ F sync.Mutex }]()) // want `lost; leave the field out`
	try(cdr.For[struct {
		F stamped `cdr:"as=text"` // want `gets AppendText from an embedded field`
	}]())
	try(cdr.For[struct {
		F lent `cdr:"as=text"` // want `gets MarshalText from an embedded field`
	}]())
	try(cdr.For[struct{ F int }](cdr.Int32))
	try(cdr.For[struct{ F int }](cdr.XCDR2, cdr.MaxDepth(3))) // want `no fixed width`
	try(cdr.For[netip.Addr]())                                // want `put it in a struct.s field`

	// Unexported state.
	try(cdr.For[struct{ F amount }]()) // want `has MarshalText and unexported fields .cents.`
	try(cdr.For[struct{ F ledger }]()) // want `has MarshalJSON and unexported fields .entries.`
	try(cdr.For[struct{ F guarded }]())
	try(cdr.For[struct{ F cached }]())
	try(cdr.For[struct{ F padded }]()) // want `only unexported fields .secret.`
	try(cdr.For[struct{ F marked }]()) // want `only unexported fields .secret.`
	try(cdr.For[struct{ amount }]())   // want `MarshalText`
	try(cdr.For[struct {
		A uint8
		b uint8 `cdr:"key"` // want `export the field`
	}]())

	// An absent plain optional is a zero value, which must encode again.
	try(cdr.For[struct {
		F gear `cdr:"optional"`
	}]())
	try(cdr.For[struct {
		F *floor `cdr:"optional"`
	}]())
	try(cdr.For[struct{ F cdr.Optional[floor] }]())
	try(cdr.For[struct {
		F []floor `cdr:"optional"`
	}]())
	try(cdr.For[struct {
		F choice `cdr:"optional"`
	}]())
	try(cdr.For[struct {
		F floor `cdr:"optional"` // want `floor has no enumerator 0; make the field a cdr.Optional`
	}]())
	try(cdr.For[struct {
		F [2]pair[floor] `cdr:"optional"` // want `no enumerator 0`
	}]())
	try(cdr.For[struct {
		F pair[*int8] `cdr:"optional"` // want `nil pointer`
	}]())
	try(cdr.For[struct {
		F lift `cdr:"optional"` // want `no enumerator 0`
	}]())

	// Whole structs and unions.
	try(cdr.For[struct {
		_    struct{} `cdr:"mutable,autoid=hash,dialect=fastdds,name=a/msg/B"`
		A, B int8
	}]())
	try(cdr.For[struct {
		A int32 `cdr:"id=1"`
		B int32 `cdr:"id=1"` // want `duplicate member id 1: A and B`
		C int32
	}]())
	try(cdr.For[struct {
		base
		A int32 `cdr:"id=0"` // want `duplicate member id 0: ID and A`
	}]())
	try(cdr.For[struct {
		FrameID string
		FrameId string // want `two members are named frame_id`
	}]())
	try(cdr.For[struct {
		_ struct{} `cdr:"union"`
		D gear     `cdr:"discriminator"`
		A int32    `cdr:"case=DRIVE"`
		B int32    `cdr:"case=PARK|1"` // want `duplicate label DRIVE: A and B`
	}]())
	try(cdr.For[struct {
		_ struct{} `cdr:"union"` // want `needs a field tagged discriminator`
		A int32    `cdr:"case=4"`
	}]())
	try(cdr.For[struct {
		_ struct{} `cdr:"union"`
		D uint8    `cdr:"discriminator"`
		A int32    `cdr:"case=256"` // want `256 is out of range`
	}]())
	try(cdr.For[struct {
		_ struct{} `cdr:"union"`
		D string   `cdr:"discriminator"` // want `must be an integer`
		A int32    `cdr:"case=1"`
	}]())
	try(cdr.For[struct {
		_ struct{} `cdr:"unoin"` // want `did you mean union`
		D int8     `cdr:"discriminator"`
		A int32    `cdr:"case=1"`
	}]())
	try(cdr.For[struct {
		_ struct{} `cdr:"final,mutable"` // want `keep one`
	}]())
	try(cdr.For[struct {
		_ struct{} `cdr:"key"` // want `about a member`
	}]())
	try(cdr.For[struct {
		_ struct{} `cdr:"dialect=rti"` // want `unknown dialect`
	}]())
	try(cdr.For[struct {
		_ struct{} `cdr:"empty"` // want `cannot have members`
		A int32
	}]())
	try(cdr.For[struct {
		_ struct{} `cdr:"mutable"` // want `must agree`
		base
	}]())
	try(cdr.For[struct {
		A int8 `cdr:"bound=1"` // want `bound= needs`
		B int8 `cdr:"bound=2"` // want `bound= needs`
	}]())
	{
		type endless struct{ Next *endless } // want `contains itself never ends; tag the field`
		try(cdr.For[endless]())
	}
	{
		type list []list
		try(cdr.For[list]()) // want `must pass through a struct`
	}
	return verdicts
}
