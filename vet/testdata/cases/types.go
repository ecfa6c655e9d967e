package cases

import (
	"net/netip"
	"reflect"
	"sync"
	"time"

	"github.com/cdr/cdr"
)

type base struct{ ID int32 }

type tree struct{ Kids []tree }

type pair[T any] struct{ First T }

type gear int8

func (gear) CDRType() cdr.Description {
	return cdr.Enum{Literals: []cdr.Literal{{Name: "PARK"}, {Name: "DRIVE", Value: 1, Default: true}}}
}

type floor uint8

func (floor) CDRType() cdr.Description {
	return cdr.Enum{BitBound: 8, Literals: []cdr.Literal{{Name: "FIRST", Value: 1}}}
}

type selected gear

func (selected) CDRType() cdr.Description { return cdr.Typedef{Of: reflect.TypeFor[gear]()} }

type label string

func (*label) CDRType() cdr.Description { return cdr.Typedef{Tag: "bound=6"} }

type status uint8

func (status) CDRType() cdr.Description {
	return cdr.Bitset{Fields: []cdr.Bitfield{{Name: "low", Bits: 3}}}
}

type choice struct {
	_     struct{} `cdr:"union"`
	Kind  int8     `cdr:"discriminator"`
	Floor floor    `cdr:"case=1"`
}

type lift struct {
	_     struct{} `cdr:"union"`
	Kind  int8     `cdr:"discriminator"`
	Floor floor    `cdr:"default"`
}

type celsius float64

func (celsius) MarshalCDR(*cdr.Writer) error    { return nil }
func (*celsius) UnmarshalCDR(*cdr.Reader) error { return nil }

type halfPromoted struct{ celsius }

func (halfPromoted) MarshalCDR(*cdr.Writer) error { return nil }

type stamped struct {
	time.Time
	Zone string
}

func (stamped) MarshalText() ([]byte, error) { return nil, nil }
func (*stamped) UnmarshalText([]byte) error  { return nil }

type lent struct {
	netip.Addr
	Port uint16
}

type amount struct {
	Currency string
	cents    int64
}

func (amount) MarshalText() ([]byte, error) { return nil, nil }
func (*amount) UnmarshalText([]byte) error  { return nil }

type ledger struct {
	Owner   string
	entries []int64
}

func (*ledger) MarshalJSON() ([]byte, error) { return nil, nil }

type guarded struct {
	Count int32
	mu    sync.Mutex
	text  string `cdr:"-"`
}

func (*guarded) MarshalJSON() ([]byte, error) { return nil, nil }

type cached struct {
	Count int32
	text  string
}

type padded struct {
	_      [3]byte
	secret int32
}

type marked struct {
	Marker struct{}
	secret int32
}
