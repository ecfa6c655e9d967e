package cdr_test

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/testkit"
)

func TestAllocations(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	// Other tests decode a mixed with ZeroCopy, which ends the reuse of its fields.
	type unborrowed mixed
	type evolving struct {
		_     struct{} `cdr:"mutable"`
		ID    uint64   `cdr:"key"`
		Name  cdr.Optional[string]
		Where *cell `cdr:"optional"`
		Shape shape
		Table map[string][]float64
		Heat  celsius
	}
	v := unborrowed(sampleMixed())
	e := &evolving{ID: 1, Name: cdr.Some("name"), Where: &cell{}, Shape: shape{Label: "x"}, Table: map[string][]float64{"a": {2}, "b": {4}}}
	buf, payload, mutable := make([]byte, 1000), marshal(t, &v), marshal(t, e)
	codec, _ := cdr.For[unborrowed](cdr.BigEndian)
	var stream bytes.Buffer
	var nested [][]int32
	var first base
	long, short := marshal(t, [][]int32{make([]int32, 999), make([]int32, 999)}), marshal(t, [][]int32{{1}})
	encoder, decoder := cdr.NewEncoder(&stream), cdr.NewDecoder(&stream)
	tests := []struct {
		name string
		want float64
		call func() error
	}{
		{"Append", 0, func() error { _, err := cdr.Append(buf[:0], &v); return err }},
		{"Append by value with options", 0, func() error { _, err := cdr.Append(buf[:0], v, cdr.XCDR2); return err }},
		{"Append of a local", 0, func() error { local := cell{X: 1}; _, err := cdr.Append(buf[:0], &local); return err }},
		{"Append mutable", 0, func() error { _, err := cdr.Append(buf[:0], e); return err }},
		{"MarshalTo", 0, func() error { _, err := codec.MarshalTo(buf, &v); return err }},
		{"Size", 0, func() error { _, err := cdr.Size(&v); return err }},
		{"KeyHash", 0, func() error { _, err := cdr.KeyHash(e); return err }},
		{"Marshal", 1, func() error { _, err := cdr.Marshal(&v); return err }},
		{"Unmarshal", 0, func() error { return cdr.Unmarshal(payload, &v) }},
		{"Unmarshal mutable", 0, func() error { return cdr.Unmarshal(mutable, e, cdr.MaxDepth(5)) }},
		{"Unmarshal of first fields", 0, func() error { return cdr.Unmarshal(payload, &first, cdr.AllowTrailing) }},
		{"Unmarshal of varying lengths", 0, func() error { _ = cdr.Unmarshal(short, &nested); return cdr.Unmarshal(long, &nested) }},
		{"stream", 0, func() error { _ = encoder.Encode(&v); return decoder.Decode(&v) }},
	}
	for _, tt := range tests {
		got := testing.AllocsPerRun(100, func() {
			if err := tt.call(); err != nil {
				t.Fatal(err)
			}
		})
		if got != tt.want {
			t.Errorf("%s: %v allocations, want %v", tt.name, got, tt.want)
		}
	}
}

type packet struct {
	Data []byte
	Text string
	Nums []uint32
}

func packetOf(fill byte, n int) packet {
	return packet{bytes.Repeat([]byte{fill}, n), strings.Repeat(string(rune(fill)), n), slices.Repeat([]uint32{uint32(fill)}, n)}
}

func within[T any](p *T, b []byte) bool {
	// Addresses are only compared.
	return uintptr(unsafe.Pointer(p))-uintptr(unsafe.Pointer(&b[0])) < uintptr(len(b))
}

func TestZeroCopyBorrows(t *testing.T) {
	hostOrder := cdr.LittleEndian
	if marshal(t, uint16(1), cdr.Native)[0] == 0 {
		hostOrder = cdr.BigEndian
	}
	payload := marshal(t, packetOf('a', 100), hostOrder)
	var v packet
	unmarshal(t, payload, &v, cdr.ZeroCopy)
	if !within(&v.Data[0], payload) || !within(unsafe.StringData(v.Text), payload) || !within(&v.Nums[0], payload) || cap(v.Data) != 100 {
		t.Error("ZeroCopy copied, or left room to append into the packet")
	}
	odd := append(make([]byte, 1, 1000), payload...)[1:]
	if unmarshal(t, odd, &v, cdr.ZeroCopy); within(&v.Nums[0], odd) || diff(packetOf('a', 100), v) != "" {
		t.Error("ZeroCopy made a misaligned slice or a wrong value")
	}
}

func TestDecodeNeverWritesToABorrowedPacket(t *testing.T) {
	for _, size := range []int{0, 10, 100, 200} {
		for _, opts := range [][]cdr.Option{nil, {cdr.BigEndian}, {cdr.ZeroCopy, cdr.BigEndian}} {
			first := marshal(t, packetOf('a', 100))
			original := bytes.Clone(first)
			var v packet
			unmarshal(t, first, &v, cdr.ZeroCopy)
			v.Data = v.Data[1:5]
			unmarshal(t, marshal(t, packetOf('b', size), opts...), &v, opts...)
			_ = append(v.Data, 'c')
			if !bytes.Equal(first, original) || diff(packetOf('b', size), v) != "" {
				t.Errorf("size %d, options %v: the earlier packet or the value is wrong", size, opts)
			}
		}
	}
}

func TestDecodeKeepsNoReferenceToItsInput(t *testing.T) {
	for _, size := range []int{5, 100} {
		payload := marshal(t, packetOf('a', size))
		var v packet
		unmarshal(t, payload, &v, cdr.ZeroCopy)
		unmarshal(t, payload, &v)
		if clear(payload); diff(packetOf('a', size), v) != "" {
			t.Errorf("size %d: the value changed with its input", size)
		}
	}
}

func TestDecodeFromTheValuesOwnBytes(t *testing.T) {
	want := packetOf('a', 40)
	v := packet{Data: marshal(t, want), Nums: make([]uint32, 40)}
	input, original := v.Data, bytes.Clone(v.Data)
	if unmarshal(t, input, &v); diff(want, v) != "" || !bytes.Equal(input, original) {
		t.Errorf("got %v", v)
	}
}

func TestReuseKeepsEarlierStringsAndExposesNothing(t *testing.T) {
	var v packet
	var texts []string
	for i := range 300 {
		unmarshal(t, marshal(t, packetOf('a'+byte(i%26), i%45)), &v)
		texts = append(texts, v.Text)
		var fresh packet
		if unmarshal(t, marshal(t, v), &fresh); cap(fresh.Data) != len(fresh.Data) || cap(fresh.Nums) != len(fresh.Nums) {
			t.Fatal("a fresh slice reaches past its own bytes")
		}
	}
	for i, text := range texts {
		if want := packetOf('a'+byte(i%26), i%45).Text; text != want {
			t.Fatalf("string %d became %q", i, text)
		}
	}
}

func TestSkippedFieldsSurvive(t *testing.T) {
	type partial struct {
		A      uint8
		hidden *int
		B      bool
		Local  uint8 `cdr:"-"`
		C      uint16
	}
	for _, count := range []int{9, 20} { // in place, and in a larger slice
		got := slices.Repeat([]partial{{hidden: new(5), Local: 6}}, 9)
		unmarshal(t, marshal(t, slices.Repeat([]partial{{A: 1, B: true, Local: 9, C: 2}}, count)), &got)
		want := append(slices.Repeat([]partial{{1, new(5), true, 6, 2}}, 9), slices.Repeat([]partial{{A: 1, B: true, C: 2}}, count-9)...)
		if d := diff(want, got); d != "" {
			t.Errorf("%d elements (-want +got):\n%s", count, d)
		}
	}
}

func TestSkippedFieldsSurviveInARecursiveType(t *testing.T) {
	type label struct {
		Text  string
		Local int `cdr:"-"`
	}
	type tree struct {
		Edges []struct{ To *tree }
		Label label // comes after the way back to tree
	}
	withEdges := func(labels ...label) (forest [1]tree) {
		for _, l := range labels {
			forest[0].Edges = append(forest[0].Edges, struct{ To *tree }{&tree{Label: l}})
		}
		return forest
	}
	got := withEdges(label{"old", 7})
	unmarshal(t, marshal(t, withEdges(label{Text: "a"}, label{Text: "b"})), &got)
	if d := diff(withEdges(label{"a", 7}, label{Text: "b"}), got); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}

func TestPaddingInMemoryStaysOffTheWire(t *testing.T) {
	cells := make([]cell, 9)
	// cell holds no pointers, and both fields are set afterwards.
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&cells[0])), 9*unsafe.Sizeof(cell{})), bytes.Repeat([]byte{0xff}, 1000))
	for i := range cells {
		cells[i].X, cells[i].On = 0, false
	}
	for _, layout := range options(cdr.XCDR1, cdr.XCDR2, cdr.Native) {
		if payload := marshal(t, (*[9]cell)(cells), layout); bytes.IndexByte(payload, 0xff) >= 0 {
			t.Errorf("layout %d: %x", layout, payload)
		}
	}
}

// keeper keeps the addresses that it is given, and moves the stack while it has them.
type keeper struct{ P *int32 }

var kept []*keeper

func growStack(frames int) byte {
	var frame [512]byte
	if frames > 0 {
		frame[frames%512] = growStack(frames - 1)
	}
	return frame[1]
}

func (k *keeper) MarshalCDR(w *cdr.Writer) error {
	kept = append(kept, k)
	growStack(500)
	w.Int32(*k.P)
	return nil
}

func (k *keeper) UnmarshalCDR(r *cdr.Reader) error {
	kept = append(kept, k)
	growStack(2000)
	k.P = new(r.Int32())
	return nil
}

func TestStackValuesNeverReachUserCode(t *testing.T) {
	type outer struct {
		A [2]uint8
		K keeper
	}
	calls := []func() ([]byte, error){
		func() ([]byte, error) { n := int32(7); return cdr.Marshal(&outer{K: keeper{&n}}) },
		func() ([]byte, error) { n := int32(7); return cdr.Marshal(keeper{&n}) },
		func() ([]byte, error) { n := int32(7); return cdr.Marshal(struct{ K *keeper }{&keeper{&n}}) },
		func() ([]byte, error) { n := int32(7); return cdr.Marshal([]keeper{{&n}}) },
		func() ([]byte, error) { n := int32(7); return cdr.Marshal(map[int8]keeper{1: {&n}}) },
		func() ([]byte, error) {
			var v outer
			if err := cdr.Unmarshal(bytesOf("00010000 01020000 07000000"), &v); err != nil {
				return nil, err
			}
			return cdr.Marshal(v)
		},
	}
	for i, call := range calls {
		var wait sync.WaitGroup
		wait.Go(func() { // a new goroutine starts with a small stack
			if payload, err := call(); !bytes.HasSuffix(payload, bytesOf("07000000")) {
				t.Errorf("call %d: %x, %v", i, payload, err)
			}
			growStack(4000)
		})
		wait.Wait()
	}
	runtime.GC()
	for i, k := range kept {
		if k.P != nil && *k.P != 7 { // a map's values are copies, which are cleared
			t.Errorf("receiver %d now reads %d", i, *k.P)
		}
	}
}

func TestConcurrentFirstUseUnderCollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	var wait sync.WaitGroup
	for worker := range 4 {
		wait.Go(func() {
			for i := range 30 {
				typ := reflect.StructOf([]reflect.StructField{{Name: fmt.Sprint("F", i), Type: reflect.TypeFor[map[string][]*mixed]()}})
				want, got := reflect.New(typ), reflect.New(typ)
				want.Elem().Field(0).Set(reflect.ValueOf(map[string][]*mixed{fmt.Sprint(worker, i): {new(sampleMixed())}}))
				payload, err := cdr.Marshal(want.Interface())
				if err == nil {
					err = cdr.Unmarshal(payload, got.Interface())
				}
				if d := diff(want.Interface(), got.Interface()); err != nil || d != "" {
					t.Errorf("%v (-want +got):\n%s", err, d)
				}
			}
		})
	}
	wait.Wait()
}

// locked has a Marshaler that takes its own lock, which a copy would not share.
type locked struct {
	mu   sync.Mutex
	self *locked
}

func (l *locked) MarshalCDR(w *cdr.Writer) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	w.Bool(l.self == l)
	return nil
}

type lazy func() bool

func (f lazy) MarshalCDR(w *cdr.Writer) error { w.Bool(f()); return nil }

func TestMarshalersOnTheHeapAreNotCopied(t *testing.T) {
	v := &struct{ L locked }{}
	v.L.self = &v.L
	for _, value := range []any{v, struct{ L *locked }{&v.L}, lazy(func() bool { return v != nil })} {
		if payload := marshal(t, value, cdr.NoHeader); payload[0] != 1 {
			t.Errorf("%T was copied", value)
		}
	}
}

// counter counts the calls of its Marshaler.
type counter struct{ calls uint32 }

func (c *counter) MarshalCDR(w *cdr.Writer) error {
	c.calls++
	w.Uint32(c.calls)
	return nil
}

// What an interface holds by value is shared by all its copies, and a constant is in read-only memory.
func TestMarshalersNeverWriteToAnInterfacesValue(t *testing.T) {
	type keyed struct {
		ID counter `cdr:"key"`
	}
	for _, v := range []any{keyed{counter{3}}, keyed{}, reflect.Zero(reflect.TypeFor[keyed]()).Interface()} {
		want := v.(keyed)
		marshal(t, v)
		if _, err := cdr.Key(v); err != nil {
			t.Fatal(err)
		}
		if v != want {
			t.Errorf("%v has become %v", want, v)
		}
	}
}

func TestReuseAfterFilteringInPlace(t *testing.T) {
	want := [][]int32{{1}, {2}, {3}}
	for _, between := range [][][]int32{want, want[:1], nil} {
		var got [][]int32
		unmarshal(t, marshal(t, want), &got)
		got = append(got[:0], got[1:]...)
		unmarshal(t, marshal(t, between), &got)
		if unmarshal(t, marshal(t, want), &got); diff(want, got) != "" {
			t.Errorf("after %v: got %v", between, got)
		}
	}
}

// mover moves the stack of the goroutine that encodes or decodes it.
type mover struct{ N uint8 }

func (m *mover) MarshalCDR(w *cdr.Writer) error {
	growStack(4000)
	w.Uint8(m.N)
	return nil
}

func (m *mover) UnmarshalCDR(r *cdr.Reader) error {
	growStack(4000)
	m.N = r.Uint8()
	return nil
}

func TestTheStackMayMoveDuringACall(t *testing.T) {
	type row struct {
		Mover mover
		Name  string `cdr:"bound=4"`
	}
	type table struct {
		Rows []row
		Last uint16
	}
	good := table{[]row{{mover{1}, "a"}, {mover{2}, "b"}}, 3}
	payload := bytesOf("00010000 02000000 01000000 02000000 6100 0200 02000000 6200 0300")
	tests := map[string]func(t *testing.T){
		"encode": func(t *testing.T) {
			local := good
			if got, err := cdr.Append(make([]byte, 0, 100), &local); err != nil || !bytes.Equal(got, payload) {
				t.Errorf("got %x, %v", got, err)
			}
		},
		"decode": func(t *testing.T) {
			var local table
			if err := cdr.Unmarshal(payload, &local); err != nil || diff(good, local) != "" {
				t.Errorf("got %v, %v", local, err)
			}
		},
		"encode error": func(t *testing.T) {
			_, err := cdr.Marshal(table{Rows: []row{{}, {Name: "too long"}}})
			wantError(t, err, cdr.ErrBound, "table.Rows[1].Name")
		},
		"decode error": func(t *testing.T) {
			var local table
			wantError(t, cdr.Unmarshal(payload[:len(payload)-1], &local, cdr.MaxDepth(9)), cdr.ErrTruncated, "table.Last")
		},
	}
	for name, test := range tests {
		for range 3 { // on a new stack each time, and by the shortcuts that a first call sets up
			t.Run(name, test)
		}
	}
}

func TestAFailedDecodeShowsNoEarlierMessage(t *testing.T) {
	type flagged struct {
		On bool
		N  uint32
	}
	type list struct{ Items []flagged }
	type secret struct{ Text string }
	for i := range 300 {
		// Refused text is left in memory that the next decode is given.
		refused := marshal(t, secret{fmt.Sprint(i, strings.Repeat("s", 100))})
		refused[len(refused)-2] = 0
		wantError(t, cdr.Unmarshal(refused, new(secret)), cdr.ErrInvalid, "NUL")
		var got list
		wantError(t, cdr.Unmarshal(bytesOf("00010000 03000000 01000000 07000000 01000000 080000"), &got), cdr.ErrTruncated, "Items")
		if d := diff([]flagged{{true, 7}, {On: true}, {}}, got.Items); d != "" {
			t.Fatalf("(-want +got):\n%s", d)
		}
	}
}
