package interop

import (
	"testing"
	"time"

	"github.com/cdr/cdr"
)

type peerGear int32

func (peerGear) CDRType() cdr.Description {
	return cdr.Enum{Name: "fleet::Gear", Literals: []cdr.Literal{{Name: "PARK", Value: 0}, {Name: "DRIVE", Value: 1}}}
}

type peerPosition struct {
	_        struct{} `cdr:"name=fleet::Position"`
	Lat, Lon float64
	Fix      uint8
}

type peerShape struct {
	_      struct{} `cdr:"union,name=fleet::Shape"`
	Kind   int16    `cdr:"discriminator"`
	Radius float64  `cdr:"case=1|2"`
	Label  string   `cdr:"default"`
}

type peerRoute struct {
	_      struct{} `cdr:"name=fleet::Route"`
	Active bool
	Stamp  time.Time
	Stops  []peerPosition
	Speeds []float64
	Grid   [2][2]int16
	Shapes [2]peerShape
	Gears  []peerGear
}

type peerVehicle struct {
	_        struct{}      `cdr:"mutable,autoid=hash,name=fleet::Vehicle"`
	ID       uint64        `cdr:"key"`
	Position *peerPosition `cdr:"optional"`
	Battery  []byte        `cdr:"bound=32,name=battery_status"`
	Plate    string        `cdr:"bound=8,mustunderstand"`
	Gear     peerGear      `cdr:"hashid=shift"`
	Flags    [3]uint8
	Cache    []float64 `cdr:"-"`
}

type peerReport struct {
	_        struct{} `cdr:"appendable,name=fleet::Report"`
	Vehicles []peerVehicle
	Fuel     cdr.Optional[float64] `cdr:"optional"`
	Note     cdr.Optional[string]  `cdr:"optional"`
	Grade    byte                  `cdr:"as=char"`
}

func plainTaggedSamples(t *testing.T) []wireSample {
	return []wireSample{taggedSample(t, peerRoute{
		Active: true,
		Stamp:  time.Unix(1700000000, 5).UTC(),
		Stops:  []peerPosition{{Lat: 1.5, Lon: -2, Fix: 3}, {Lat: 4}},
		Grid:   [2][2]int16{{1, -2}, {3, 4}},
		Shapes: [2]peerShape{{Kind: 2, Radius: 0.25}, {Kind: 9, Label: "é"}},
		Gears:  []peerGear{1, 0},
	}, `{"active": true, "stamp": {"sec": 1700000000, "nanosec": 5},
		"stops": [{"lat": 1.5, "lon": -2, "fix": 3}, {"lat": 4, "lon": 0, "fix": 0}], "speeds": [], "grid": [[1, -2], [3, 4]],
		"shapes": [{"_d": 2, "radius": 0.25}, {"_d": 9, "label": "é"}], "gears": ["DRIVE", "PARK"]}`)}
}

func extensibleTaggedSamples(t *testing.T) []wireSample {
	return []wireSample{
		taggedSample(t, peerVehicle{
			ID: 1 << 63, Position: &peerPosition{Lat: 48.5, Lon: 2.25, Fix: 1}, Battery: []byte{90, 91}, Plate: "AB-123", Gear: 1, Flags: [3]uint8{1, 2, 3},
		}, `{"id": 9223372036854775808, "position": {"lat": 48.5, "lon": 2.25, "fix": 1}, "battery_status": [90, 91],
			"plate": "AB-123", "gear": "DRIVE", "flags": [1, 2, 3]}`),
		taggedSample(t, peerReport{Vehicles: []peerVehicle{{ID: 2}}, Fuel: cdr.Some(0.5), Grade: 'A'},
			`{"vehicles": [{"id": 2, "position": null, "battery_status": [], "plate": "", "gear": "PARK", "flags": [0, 0, 0]}],
			"fuel": 0.5, "note": null, "grade": "A"}`),
	}
}
