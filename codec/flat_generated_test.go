package codec

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/codec/internal/flattest"
)

// fullMap has every kind of field, and each member of the union.
func fullMap() *flattest.MapT {
	pose, stats := &flattest.PoseT{Cell: &flattest.CellT{X: 1, Y: 2}, Heading: 3}, &flattest.StatsT{Count: 4}
	detailed := func(tag flattest.Detail, value any) *flattest.MapT {
		return &flattest.MapT{Pixels: []byte{9}, Detail: &flattest.DetailT{Type: tag, Value: value}}
	}
	return &flattest.MapT{
		Scale: 1, Name: "hall", Floor: new(int64(5)), Origin: pose, Pixels: []byte{1, 2}, Mask: []byte{3},
		Weights: []float64{6}, Labels: []string{"a", "b"}, Path: []*flattest.CellT{pose.Cell, pose.Cell}, Stats: stats,
		Tiles: []*flattest.MapT{
			detailed(flattest.DetailStats, stats), detailed(flattest.DetailMap, detailed(flattest.DetailStats, stats)),
		},
	}
}

func marshalMap(t testing.TB, m *flattest.MapT) []byte {
	t.Helper()
	data, err := mustFor[flattest.MapT](t).Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEveryFieldIsLearnt(t *testing.T) {
	got := map[string][2]int64{}
	for _, f := range (shapes{}).of(reflect.TypeFor[*flattest.MapT]()).fields {
		got[f.name] = [2]int64{f.slot, f.wireSize}
	}
	want := map[string][2]int64{
		"MapT.Scale": {4, 4}, "MapT.Name": {8, 1}, "MapT.Level": {10, 2}, "MapT.Floor": {12, 8}, "MapT.Origin": {14, 16},
		"MapT.Pixels": {16, 1}, "MapT.Mask": {18, 1}, "MapT.Weights": {20, 8}, "MapT.Labels": {22, 4},
		"MapT.Path": {24, 4}, "MapT.Tiles": {26, 4}, "MapT.Stats": {28, 0}, "MapT.Detail": {30, 0},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("slots and sizes: %s", diff)
	}
}

// checkAccessors has UnPack call every accessor of a table that was accepted.
func checkAccessors(t *testing.T, c *Codec[flattest.Map], data []byte) (accepted bool) {
	var table flattest.Map
	if err := c.Unmarshal(data, &table); err != nil {
		wantError(t, err, ErrInvalid, "")
		return false
	}
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%x was accepted, and then: %v", data, cause)
		}
	}()
	table.UnPack()
	return true
}

func TestAcceptedTableCanBeRead(t *testing.T) {
	c, data := mustFor[flattest.Map](t), marshalMap(t, fullMap())
	var table flattest.Map
	if err := c.Unmarshal(data, &table); err != nil || !cmp.Equal(fullMap(), table.UnPack(), alike) {
		t.Fatalf("the intact payload is not read: %v", err)
	}
	refused := 0
	for at := range data {
		checkAccessors(t, c, data[:at])
		for value := range 256 {
			damaged := slices.Clone(data)
			damaged[at] = byte(value)
			if !checkAccessors(t, c, damaged) {
				refused++
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func FuzzTable(f *testing.F) {
	c := mustFor[flattest.Map](f)
	f.Add(marshalMap(f, fullMap()))
	f.Fuzz(func(t *testing.T, data []byte) { checkAccessors(t, c, data) })
}

func TestByteVectorsOwnTheirMemory(t *testing.T) {
	for _, pixels := range []int{2, 1 << 16} {
		want, got := fullMap(), new(flattest.MapT)
		want.Pixels = bytes.Repeat([]byte{7}, pixels)
		data := marshalMap(t, want)
		if err := mustFor[flattest.MapT](t).Unmarshal(data, got); err != nil {
			t.Fatal(err)
		}
		clear(data)
		inUnion := got.Tiles[1].Detail.Value.(*flattest.MapT)
		for _, vector := range [][]byte{got.Pixels, got.Mask, got.Tiles[0].Pixels, inUnion.Pixels} {
			if cap(vector) > max(8, 2*len(vector)) {
				t.Errorf("%d bytes hold %d", len(vector), cap(vector))
			}
			clear(vector[len(vector):cap(vector)])
		}
		if diff := cmp.Diff(want, got, alike); diff != "" {
			t.Error(diff)
		}
	}
}

func TestScratchKeepsNoMessage(t *testing.T) {
	c := mustFor[flattest.MapT](t)
	loan := func(size int) ([]byte, error) { return make([]byte, size), nil }
	_, bigErr := c.MarshalLoan(&flattest.MapT{Pixels: make([]byte, 1<<20)}, loan)
	_, smallErr := c.MarshalLoan(&flattest.MapT{Name: "secret"}, loan)
	_, againErr := c.MarshalLoan(&flattest.MapT{Name: "secret"}, loan)
	if err := errors.Join(bigErr, smallErr, againErr); err != nil {
		t.Fatal(err)
	}
	for _, buf := range [][]byte{*scratch.Get().(*[]byte), builders.Get().(*flatbuffers.Builder).Bytes} {
		if cap(buf) > 1<<12 || bytes.Contains(buf[:cap(buf)], []byte("secret")) {
			t.Errorf("a pooled buffer has %d bytes, or a message in it", cap(buf))
		}
	}
}
