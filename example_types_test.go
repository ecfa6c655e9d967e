package cdr_test

import (
	"encoding/json"
	"fmt"
	"log"
	"log/slog"
	"net/netip"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/idl"
)

func ExampleTypeFor() {
	type State struct {
		_       struct{} `cdr:"mutable,name=vehicle::State"`
		ID      uint64   `cdr:"key"`
		Battery []byte   `cdr:"bound=32"`
	}
	t, err := cdr.TypeFor[State]()
	if err != nil {
		log.Fatal(err)
	}
	text, _ := idl.Format(t)
	fmt.Print(text)
	// Output:
	// module vehicle {
	//   @mutable
	//   struct State {
	//     @key uint64 id;
	//     sequence<uint8, 32> battery;
	//   };
	// };
}

// The words as=text and as=binary send a type through its methods of package encoding.
func Example_otherPackagesTypes() {
	type Peer struct {
		Address netip.Addr `cdr:"as=binary,bound=16"`
		Level   slog.Level `cdr:"as=text"`
	}
	payload, _ := cdr.Marshal(Peer{netip.MustParseAddr("10.0.0.9"), slog.LevelWarn})
	var peer Peer
	err := cdr.Unmarshal(payload, &peer)
	fmt.Printf("% x\n%+v %v\n", payload, peer, err)
	// Output:
	// 00 01 00 00 04 00 00 00 0a 00 00 09 05 00 00 00 57 41 52 4e 00
	// {Address:10.0.0.9 Level:WARN} <nil>
}

func Example_union() {
	type Shape struct {
		_      struct{} `cdr:"union"`
		Kind   int32    `cdr:"discriminator"`
		Radius float32  `cdr:"case=1"`
		Label  string   `cdr:"default"`
	}
	payload, _ := cdr.Marshal(Shape{Kind: 1, Radius: 2})
	fmt.Printf("% x\n", payload)
	_, err := cdr.Marshal(Shape{Radius: 2})
	fmt.Println(err)
	// Output:
	// 00 01 00 00 01 00 00 00 00 00 00 40
	// cdr: encode Shape.Radius at byte 4: is set, but Kind is 0, which does not select it; set that, or zero this field
}

type Phasor complex64

type Cartesian struct{ Re, Im float32 }

var _ = cdr.Convert(
	func(p Phasor) (Cartesian, error) { return Cartesian{real(p), imag(p)}, nil },
	func(c Cartesian) (Phasor, error) { return Phasor(complex(c.Re, c.Im)), nil },
)

func ExampleConvert() {
	payload, _ := cdr.Marshal([]Phasor{1 + 2i})
	var received []Cartesian
	err := cdr.Unmarshal(payload, &received)
	fmt.Printf("%+v %v\n", received, err)
	// Output: [{Re:1 Im:2}] <nil>
}

func ExampleOptional() {
	type Fix struct {
		Altitude cdr.Optional[float64] `json:"altitude"`
		Heading  cdr.Optional[float64] `json:"heading"`
		Speed    cdr.Optional[float64] `json:"speed,omitzero"`
	}
	payload, _ := cdr.Marshal(Fix{Altitude: cdr.Some(12.5)})
	var fix Fix
	if err := cdr.Unmarshal(payload, &fix); err != nil {
		log.Fatal(err)
	}
	text, _ := json.Marshal(fix)
	fmt.Printf("%v\n%s\n", fix, text)
	// Output:
	// {12.5 <none> <none>}
	// {"altitude":12.5,"heading":null}
}

type Light uint8

func (Light) CDRType() cdr.Description {
	return cdr.Enum{Name: "traffic::Light", Literals: []cdr.Literal{{Name: "RED", Value: 0}, {Name: "GREEN", Value: 1}}}
}

func ExampleEnum() {
	payload, _ := cdr.Marshal(Light(1))
	fmt.Printf("% x\n", payload)
	_, err := cdr.Marshal(Light(2))
	fmt.Println(err)
	// Output:
	// 00 01 00 00 01 00 00 00
	// cdr: encode Light at byte 4: 2 is not a value of enum traffic::Light
}

// Volts travels as whole millivolts.
type Volts float64

func (v Volts) MarshalCDR(w *cdr.Writer) error {
	w.Uint16(uint16(v * 1000))
	return nil
}

func (v *Volts) UnmarshalCDR(r *cdr.Reader) error {
	*v = Volts(r.Uint16()) / 1000
	return nil
}

func ExampleMarshaler() {
	payload, _ := cdr.Marshal(Volts(3.5))
	var volts Volts
	err := cdr.Unmarshal(payload, &volts)
	fmt.Printf("% x: %v %v\n", payload, volts, err)
	// Output: 00 01 00 00 ac 0d: 3.5 <nil>
}

func ExampleDifferences() {
	type Signal struct{ Lights []Light }
	t, _ := cdr.TypeFor[Signal]()
	fmt.Println(cdr.Differences(t, cdr.XCDR1), cdr.Differences(t, cdr.XCDR2))
	// Output: [] [enum-no-dheader]
}
