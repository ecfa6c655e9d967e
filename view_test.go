package cdr_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/cpu"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/testkit"
)

type viewGear int32

func (viewGear) CDRType() cdr.Description {
	return cdr.Enum{Name: "ViewGear", Literals: []cdr.Literal{{Name: "PARK"}, {Name: "DRIVE", Value: 5}}}
}

type (
	viewWheel struct {
		Speed   float32
		Gear    viewGear
		Sensors [2]bool
		Load    uint16
	}
	viewCar struct {
		ID     uint8
		Wheels [5]viewWheel
	}
	viewPoint  struct{ X, Y float64 }
	viewTailed struct {
		Value uint32
		Flag  uint8
	}
)

// viewOrders returns this machine's byte order, and the other one.
func viewOrders() (host, foreign cdr.Option) {
	if cpu.IsBigEndian {
		return cdr.BigEndian, cdr.LittleEndian
	}
	return cdr.LittleEndian, cdr.BigEndian
}

// viewBuffer copies data to an address that is past a multiple of 8 by shift.
func viewBuffer(data []byte, shift int) []byte {
	return append(make([]byte, shift, 16+shift+len(data)), data...)[shift:]
}

func viewPayload(t *testing.T, v any, shift int, opts ...cdr.Option) []byte {
	t.Helper()
	data, err := cdr.Marshal(v, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return viewBuffer(data, shift)
}

func TestViewSharesMemory(t *testing.T) {
	data := viewBuffer(binary.NativeEndian.AppendUint32(nil, 7), 0)
	data = append(data, 9, 0xff, 0xff, 0xff)
	v, err := cdr.View[viewTailed](data, cdr.Native)
	if err != nil || v.Value != 7 || v.Flag != 9 {
		t.Fatalf("got %v, %v", v, err)
	}
	v.Flag = 10
	if data[4] != 10 {
		t.Errorf("a write through the view left % x", data)
	}
}

func TestViewDoesNotAllocate(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	data := viewBuffer(make([]byte, 8), 0)
	var err error
	if got := testing.AllocsPerRun(10, func() { _, err = cdr.View[viewTailed](data, cdr.Native) }); got != 0 || err != nil {
		t.Errorf("%v allocations and the error %v, want neither", got, err)
	}
}

func TestViewGivesTheValue(t *testing.T) {
	host, _ := viewOrders()
	car := viewCar{ID: 3, Wheels: [5]viewWheel{4: {1.5, 5, [2]bool{false, true}, 300}}}
	points := []viewPoint{{1, 2}, {3, 4}, {5, 6}}
	for name, c := range map[string]struct {
		shift int
		opts  []cdr.Option
	}{
		"XCDR1":    {4, []cdr.Option{host}},
		"XCDR2":    {4, []cdr.Option{host, cdr.XCDR2}},
		"NoHeader": {0, []cdr.Option{host, cdr.NoHeader, cdr.RTPSPadding}},
	} {
		got, err := cdr.ViewSlice[viewPoint](viewPayload(t, points, c.shift, c.opts...), c.opts...)
		if diff := cmp.Diff(points, got); err != nil || diff != "" || cap(got) != len(got) {
			t.Errorf("%s: %v, capacity %d\n%s", name, err, cap(got), diff)
		}
		if got, err := cdr.ViewSlice[viewPoint](viewPayload(t, points[:0], 1, c.opts...), c.opts...); err != nil || len(got) != 0 {
			t.Errorf("%s, empty: got %v, %v", name, got, err)
		}
	}
	for _, opts := range [][]cdr.Option{{host}, {cdr.Native}} {
		got, err := cdr.View[viewCar](viewPayload(t, &car, 0, opts...), opts...)
		if diff := cmp.Diff(&car, got); err != nil || diff != "" {
			t.Errorf("%v: %v\n%s", opts, err, diff)
		}
	}
	rows := [3]viewTailed{{1, 2}, {3, 4}, {5, 6}}
	got, err := cdr.ViewSlice[viewTailed](append(viewPayload(t, &rows, 0, cdr.Native), 0), cdr.Native, cdr.AllowTrailing)
	if diff := cmp.Diff(rows[:], got); err != nil || diff != "" {
		t.Errorf("rows: %v\n%s", err, diff)
	}
}

func viewError[T any](data []byte, opts ...cdr.Option) error {
	_, err := cdr.View[T](data, opts...)
	return err
}

func viewSliceError[T any](data []byte, opts ...cdr.Option) error {
	_, err := cdr.ViewSlice[T](data, opts...)
	return err
}

func TestViewSaysWhyNot(t *testing.T) {
	type (
		skipped struct {
			A     uint64
			Cache *int `cdr:"-"`
		}
		growing struct {
			_ struct{} `cdr:"appendable"`
			A uint32
		}
		narrowed struct {
			A int64 `cdr:"as=int32"`
		}
		hollow struct {
			_ struct{} `cdr:"empty"`
		}
	)
	host, foreign := viewOrders()
	zeros := func(n int) []byte { return viewBuffer(make([]byte, n), 0) }
	twoAt := func(n, at int) []byte { b := zeros(n); b[at] = 2; return b }
	for _, c := range []struct {
		err, kind error
		text      string
	}{
		{viewError[viewCar](zeros(61), cdr.Packed), cdr.ErrNoView, "viewCar.Wheels[0].Speed: it lies at offset 4 in memory but at 1 in the buffer"},
		{viewError[viewTailed](zeros(8), cdr.Packed), cdr.ErrNoView, "it takes 8 bytes in memory but 5 in the buffer"},
		{viewSliceError[viewTailed](zeros(20), cdr.NoHeader, host), cdr.ErrNoView, "it takes 8 bytes in memory but 5 in the buffer"},
		{viewError[viewPoint](zeros(16), cdr.Native, foreign), cdr.ErrNoView, "viewPoint.X: its byte order"},
		{viewError[viewPoint](viewPayload(t, viewPoint{}, 4, foreign)), cdr.ErrNoView, "viewPoint.X: its byte order"},
		{viewError[viewTailed](zeros(9)[1:], cdr.Native), cdr.ErrNoView, "multiple of 4, so the buffer would have to start 3 bytes later"},
		{viewError[struct{ Name string }](zeros(16), cdr.Native), cdr.ErrNoView, "Name: only numbers"},
		{viewError[struct{ At time.Time }](zeros(24), cdr.Native), cdr.ErrNoView, "At: only numbers"},
		{viewError[*viewPoint](zeros(16), cdr.NoHeader), cdr.ErrNoView, "only numbers"},
		{viewError[struct{ A cdr.Optional[uint8] }](zeros(2), cdr.NoHeader), cdr.ErrNoView, "A: only numbers"},
		{viewError[skipped](zeros(16), cdr.Native), cdr.ErrNoView, "fields that are not serialized"},
		{viewError[growing](viewPayload(t, growing{}, 0, host)), cdr.ErrNoView, "a length or member headers"},
		{viewError[narrowed](zeros(8), cdr.Native), cdr.ErrNoView, "narrowed.A: Go's int64 is not the wire's"},
		{viewSliceError[hollow](zeros(8), cdr.Native), cdr.ErrNoView, "takes no memory"},
		{viewError[viewCar](twoAt(64, 61), cdr.Native), cdr.ErrInvalid, "viewCar.Wheels[4].Sensors[1] at byte 61: bool is 2"},
		{viewSliceError[viewWheel](twoAt(24, 16), cdr.Native), cdr.ErrInvalid, "viewWheel[1].Gear at byte 16"},
		{viewError[viewPoint](zeros(15), cdr.Native), cdr.ErrTruncated, "need 16 bytes, have 15"},
		{viewSliceError[viewPoint](zeros(33), cdr.Native), cdr.ErrTruncated, "need 48 bytes, have 33"},
		{viewSliceError[uint8]([]byte{0, 1, 0, 0, 0xff, 0xff, 0xff, 0xff}), cdr.ErrTruncated, "sequence length 4294967295"},
		{viewError[viewPoint](zeros(17), cdr.Native), cdr.ErrTrailing, "1 bytes left over"},
		{viewError[viewPoint]([]byte(`{"x":1}`)), cdr.ErrHeader, "0x7b22"},
		{viewError[uint8]([]byte{0, 1, 0, 3, 7}), cdr.ErrTruncated, "need 1 bytes, have 0"},
		{viewError[chan int](nil), cdr.ErrType, "chan"},
	} {
		if !errors.Is(c.err, c.kind) || !strings.Contains(c.err.Error(), c.text) {
			t.Errorf("got %v\nwant %v, with %q", c.err, c.kind, c.text)
		}
	}
}

func TestDecodingIntoAViewLeavesItsBuffer(t *testing.T) {
	data := viewBuffer([]byte{1, 2, 3}, 0)
	values, err := cdr.ViewSlice[uint8](data, cdr.Packed)
	if err == nil {
		err = cdr.Unmarshal(viewPayload(t, []uint8{7, 8}, 0), &values)
	}
	if diff := cmp.Diff([][]byte{{1, 2, 3}, {7, 8}}, [][]byte{data, values}); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

// viewAgrees checks that a view, if there is one, holds what Unmarshal gives.
func viewAgrees[T any](t *testing.T, data []byte, opts ...cdr.Option) {
	var one T
	var row []T
	check := func(got, want any, viewErr, err error) {
		if viewErr == nil && (err != nil || fmt.Sprint(got) != fmt.Sprint(want)) { // as text, a NaN equals itself
			t.Errorf("%v with %v: viewed %v, decoded %v, %v", reflect.TypeOf(want), opts, got, want, err)
		}
	}
	if got, viewErr := cdr.View[T](data, opts...); viewErr == nil {
		err := cdr.Unmarshal(data, &one, opts...)
		check(*got, one, nil, err)
	}
	got, viewErr := cdr.ViewSlice[T](data, opts...)
	if len(opts) == 0 {
		err := cdr.Unmarshal(data, &row)
		check(got, row, viewErr, err)
		return
	}
	var flexible struct{ Row []T }
	err := cdr.Unmarshal(data, &flexible, opts...)
	check(got, flexible.Row, viewErr, err)
}

func FuzzView(f *testing.F) {
	f.Add([]byte("\x00\x01\x00\x00\x01\x00\x00\x00abcd\x05\x00\x00\x00\x01\x00ef"), uint8(0))
	f.Add([]byte("\x00\x07\x00\x00\x14\x00\x00\x00\x01\x00\x00\x00abcdefghijklmnop"), uint8(4))
	f.Add([]byte("\x00\x01\x00\x00\x01\x00\x00\x00....abcdefghijklmnop"), uint8(4))
	f.Add(make([]byte, 64), uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, shift uint8) {
		data = viewBuffer(data, int(shift%8))
		for _, opts := range [][]cdr.Option{nil, {cdr.Packed}, {cdr.Native}} {
			viewAgrees[viewCar](t, data, opts...)
			viewAgrees[viewWheel](t, data, opts...)
			viewAgrees[viewPoint](t, data, opts...)
			viewAgrees[viewTailed](t, data, opts...)
			viewAgrees[viewGear](t, data, opts...)
			viewAgrees[[3]bool](t, data, opts...)
			viewAgrees[struct {
				A, B uint32
				C    uint64
			}](t, data, opts...)
		}
	})
}

func ExampleViewSlice() {
	type Sample struct {
		Range float32
		Ring  uint8
	}
	// Such bytes usually come from a mapped file or from shared memory.
	data, err := cdr.Marshal(&[2]Sample{{1.5, 7}, {2.5, 8}}, cdr.Native)
	if err != nil {
		log.Fatal(err)
	}

	samples, err := cdr.ViewSlice[Sample](data, cdr.Native)
	fmt.Println(samples, err)
	_, err = cdr.ViewSlice[Sample](data, cdr.Packed)
	fmt.Println(err)
	// Output:
	// [{1.5 7} {2.5 8}] <nil>
	// cdr: view Sample.Range: it lies at offset 8 in memory but at 5 in the buffer
}
