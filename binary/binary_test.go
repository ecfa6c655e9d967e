package binary_test

import (
	"bufio"
	"bytes"
	std "encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/binary"
	"github.com/cdr/cdr/internal/testkit"
)

// api is one of the two packages.
type api struct {
	size   func(any) int
	append func([]byte, binary.ByteOrder, any) ([]byte, error)
	encode func([]byte, binary.ByteOrder, any) (int, error)
	decode func([]byte, binary.ByteOrder, any) (int, error)
	read   func(io.Reader, binary.ByteOrder, any) error
	write  func(io.Writer, binary.ByteOrder, any) error
}

var (
	ours   = api{binary.Size, binary.Append, binary.Encode, binary.Decode, binary.Read, binary.Write}
	theirs = api{std.Size, std.Append, std.Encode, std.Decode, std.Read, std.Write}
)

// middleEndian is a user's order, with the name and most methods of another.
type middleEndian struct{ binary.ByteOrder }

func (o middleEndian) Uint32(b []byte) uint32 { return bits.RotateLeft32(o.ByteOrder.Uint32(b), 16) }
func (o middleEndian) PutUint32(b []byte, v uint32) {
	o.ByteOrder.PutUint32(b, bits.RotateLeft32(v, 16))
}

var orders = []binary.ByteOrder{
	binary.LittleEndian, binary.BigEndian, std.LittleEndian, std.BigEndian, binary.NativeEndian,
	middleEndian{binary.LittleEndian}, &binary.BigEndian, nil,
}

// outcome is all that a caller can see of a call, but for its data.
type outcome struct {
	Count        int
	Bytes        []byte
	Err, Panic   string
	EOF, Partial bool // the error is io.EOF, or io.ErrUnexpectedEOF
}

// loggingWriter counts its calls, and may refuse them.
type loggingWriter struct {
	*outcome
	err error
}

func (w loggingWriter) Write(p []byte) (int, error) {
	w.Count, w.Bytes = w.Count+1, append(w.Bytes, p...)
	return len(p), w.err
}

var errBroken = errors.New("broken")

// A scenario makes one call. input is random, and may be too short for data.
type scenario func(a api, o *outcome, input []byte, order binary.ByteOrder, data any) error

func reading(open func(input []byte) io.Reader) scenario {
	return func(a api, o *outcome, input []byte, order binary.ByteOrder, data any) error {
		r := open(input)
		defer func() {
			if scanner, ok := r.(io.ByteScanner); ok && o.Count == 1 {
				_ = scanner.UnreadByte() // the rest shows whether it worked
			}
			o.Bytes, _ = io.ReadAll(r) // only the bytes are compared
		}()
		err := a.read(r, order, data)
		if err == nil {
			o.Count = 1
		}
		return err
	}
}

var scenarios = map[string]scenario{
	"Size": func(a api, o *outcome, _ []byte, _ binary.ByteOrder, data any) error {
		o.Count = a.size(data)
		return nil
	},
	"Append": func(a api, o *outcome, input []byte, order binary.ByteOrder, data any) (err error) {
		o.Bytes, err = a.append(input[:min(len(input), 3)], order, data)
		return err
	},
	"Encode": func(a api, o *outcome, input []byte, order binary.ByteOrder, data any) (err error) {
		o.Bytes = input
		o.Count, err = a.encode(input, order, data)
		return err
	},
	"Decode": func(a api, o *outcome, input []byte, order binary.ByteOrder, data any) (err error) {
		o.Bytes = input
		o.Count, err = a.decode(input, order, data)
		return err
	},
	"Write": func(a api, o *outcome, _ []byte, order binary.ByteOrder, data any) error {
		return a.write(loggingWriter{o, nil}, order, data)
	},
	"Write to a broken writer": func(a api, o *outcome, _ []byte, order binary.ByteOrder, data any) error {
		return a.write(loggingWriter{o, errBroken}, order, data)
	},
	"Write to a bytes.Buffer": func(a api, o *outcome, input []byte, order binary.ByteOrder, data any) error {
		w := bytes.NewBuffer(input[:min(len(input), 1)])
		defer func() { o.Bytes = w.Bytes() }()
		return a.write(w, order, data)
	},
	"Write to a bufio.Writer": func(a api, o *outcome, _ []byte, order binary.ByteOrder, data any) error {
		w := bufio.NewWriterSize(loggingWriter{o, nil}, 100)
		return errors.Join(a.write(w, order, data), a.write(w, order, data), w.Flush())
	},
	"Read from a bytes.Reader": reading(func(b []byte) io.Reader { return bytes.NewReader(b) }),
	"Read from a bytes.Buffer": reading(func(b []byte) io.Reader { return bytes.NewBuffer(b) }),
	"Read byte by byte":        reading(func(b []byte) io.Reader { return iotest.OneByteReader(bytes.NewReader(b)) }),
	"Read with an early EOF":   reading(func(b []byte) io.Reader { return iotest.DataErrReader(bytes.NewReader(b)) }),
	"Read from a broken reader": reading(func(b []byte) io.Reader {
		return io.MultiReader(bytes.NewReader(b), iotest.ErrReader(errBroken))
	}),
	"Read from a bufio.Reader": reading(func(b []byte) io.Reader {
		r := bufio.NewReaderSize(bytes.NewReader(b), 100)
		_, _ = r.Peek(1) // fills the buffer, if there is input
		return r
	}),
}

func (s scenario) run(a api, input []byte, order binary.ByteOrder, data any) (o outcome) {
	defer func() {
		if p := recover(); p != nil {
			o.Panic = fmt.Sprint(p)
		}
	}()
	if err := s(a, &o, slices.Clone(input), order, data); err != nil {
		o.Err, o.EOF, o.Partial = err.Error(), err == io.EOF, err == io.ErrUnexpectedEOF
	}
	return o
}

// checkAgreement makes every call in both packages, on data of a type made from the seed.
func checkAgreement(t *testing.T, seed uint64) {
	checkType(t, seed, randomType(rand.New(rand.NewPCG(seed, 1)), 3))
}

func checkType(t *testing.T, seed uint64, typ reflect.Type) {
	r := rand.New(rand.NewPCG(seed, 0))
	newData, order := randomData(r, typ), pick(r, orders...)
	size := max(0, std.Size(newData()))
	input := randomInput(r, pick(r, size, size, size+r.IntN(9), size+1, max(0, size-1), r.IntN(size+1), 0))
	for name, s := range scenarios {
		wantData, gotData := newData(), newData()
		want, got := s.run(theirs, input, order, wantData), s.run(ours, input, order, gotData)
		if name == "Decode" && len(input) > size && got.Panic == "" &&
			slices.Contains(typesOf([]bool{}, []int8{}), reflect.TypeOf(gotData)) {
			// encoding/binary fills the slice, and then panics by going on.
			want = s.run(theirs, input[:size], order, wantData)
			want.Bytes = input
		}
		if !reflect.DeepEqual(want, got) {
			t.Errorf("seed %d: %s of %T in %#v (-want +got):\n%s", seed, name, gotData, order, cmp.Diff(want, got))
		}
		// Unlike cmp, this compares blank fields too.
		if !reflect.DeepEqual(wantData, gotData) {
			t.Errorf("seed %d: %s in %#v left\n%#v, want\n%#v", seed, name, order, gotData, wantData)
		}
	}
}

func TestAgreesWithEncodingBinary(t *testing.T) {
	seeds := uint64(1000)
	if testing.Short() {
		seeds = 60
	}
	for seed := uint64(0); seed < seeds && !t.Failed(); seed++ {
		checkAgreement(t, seed)
	}
}

// table has more fields, counting every element, than are worth listing as moves.
type table struct {
	Count uint16
	Rows  [1200]struct {
		On    bool
		_     int8
		Value float32
		Level level
	}
}

func TestLongArrayOfPaddedStructs(t *testing.T) {
	if testing.Short() {
		t.Skip("slow to fill")
	}
	for seed := range uint64(12) {
		checkType(t, seed, reflect.TypeFor[table]())
	}
}

func FuzzAgreement(f *testing.F) {
	f.Add(uint64(1099511627088)) // a []bool from a longer buffer, in no byte order
	f.Fuzz(checkAgreement)
}

// FuzzDecode checks that any input decodes as it does in encoding/binary.
func FuzzDecode(f *testing.F) {
	type record struct {
		On    bool
		Count uint64
		_     [3]byte
		Flags [3]bool
		Level int16
	}
	f.Add(bytes.Repeat([]byte{0, 1, 2, 0x80, 0xff}, 70), true)
	f.Fuzz(func(t *testing.T, input []byte, big bool) {
		order := map[bool]binary.ByteOrder{false: binary.LittleEndian, true: binary.BigEndian}[big]
		want := make([]record, (len(input)+1)/std.Size(record{}))
		got := slices.Clone(want)
		wantOutcome := scenarios["Decode"].run(theirs, input, order, want)
		if diff := cmp.Diff(wantOutcome, scenarios["Decode"].run(ours, input, order, got)) + cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestNilData(t *testing.T) {
	for name, s := range scenarios {
		want, got := s.run(theirs, nil, binary.BigEndian, nil), s.run(ours, nil, binary.BigEndian, nil)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestSignallingNaNKeepsItsBits(t *testing.T) {
	want := []byte{0x7f, 0x80, 0, 1}
	var v struct{ F float32 }
	if _, err := binary.Decode(want, binary.BigEndian, &v); err != nil || math.Float32bits(v.F) != 0x7f800001 {
		t.Errorf("decoded %#x, %v", math.Float32bits(v.F), err)
	}
	if got, err := binary.Append(nil, binary.BigEndian, &v); err != nil || !bytes.Equal(want, got) {
		t.Errorf("encoded % x, %v", got, err)
	}
}

func TestDecodeBytesOverThemselves(t *testing.T) {
	for n := range 40 {
		want := randomInput(rand.New(rand.NewPCG(1, 0)), n+1)
		got := slices.Clone(want)
		copy(want[1:], want)
		if _, err := binary.Decode(got, binary.BigEndian, got[1:]); err != nil || !bytes.Equal(want, got) {
			t.Errorf("got % x, %v; want % x", got, err, want)
		}
	}
}

// TestAllocations also shows that the calls have plans: encoding/binary allocates
// in Read and Write.
func TestAllocations(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	buf := make([]byte, 1<<12)
	var in bytes.Reader
	var out bytes.Buffer
	for name, call := range map[string]func(order binary.ByteOrder) error{
		"Append": func(order binary.ByteOrder) error {
			_, err := binary.Append(buf[:0], order, fileHeader{Major: uint16(len(buf))})
			return err
		},
		"Encode": func(order binary.ByteOrder) error { _, err := binary.Encode(buf, order, new(padded)); return err },
		"Decode": func(order binary.ByteOrder) error { _, err := binary.Decode(buf, order, make([]padded, 5)); return err },
		"Write":  func(order binary.ByteOrder) error { out.Reset(); return binary.Write(&out, order, new(fileHeader)) },
		"Read":   func(order binary.ByteOrder) error { in.Reset(buf); return binary.Read(&in, order, new(fileHeader)) },
		"Read of embedded and complex fields": func(order binary.ByteOrder) error {
			in.Reset(buf)
			return binary.Read(&in, order, new(struct {
				embedder
				M marked
				Z [2][3]complex64
			}))
		},
		"Write of a long array": func(order binary.ByteOrder) error { out.Reset(); return binary.Write(&out, order, new(table)) },
		"Write to any writer":   func(order binary.ByteOrder) error { return binary.Write(io.Discard, order, new(pod)) },
	} {
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian, binary.NativeEndian} {
			if got := testing.AllocsPerRun(100, func() {
				if err := call(order); err != nil {
					t.Fatal(err)
				}
			}); got != 0 {
				t.Errorf("%s in %v: %v allocations, want none", name, order, got)
			}
		}
	}
}

func TestConcurrentStreams(t *testing.T) {
	type record struct {
		Owner uint8
		Words [9]uint32
	}
	var group sync.WaitGroup
	for owner := range uint8(8) {
		group.Go(func() {
			var stream struct{ bytes.Buffer } // of a type that has no shortcut
			for i := range uint32(200) {
				want, got := record{owner, [9]uint32{8: i}}, record{}
				err := errors.Join(binary.Write(&stream, binary.BigEndian, want), binary.Read(&stream, binary.BigEndian, &got))
				if err != nil || got != want {
					t.Errorf("got %v, %v; want %v", got, err, want)
				}
			}
		})
	}
	group.Wait()
}

func TestVarints(t *testing.T) {
	for _, x := range []int64{0, -1, 300, math.MinInt64, math.MaxInt64} {
		signed, unsigned := std.AppendVarint(nil, x), std.AppendUvarint(nil, uint64(x))
		var a, b [binary.MaxVarintLen64]byte
		got := [][]byte{
			binary.AppendVarint(nil, x), a[:binary.PutVarint(a[:], x)],
			binary.AppendUvarint(nil, uint64(x)), b[:binary.PutUvarint(b[:], uint64(x))],
		}
		if diff := cmp.Diff([][]byte{signed, signed, unsigned, unsigned}, got); diff != "" {
			t.Errorf("%d (-want +got):\n%s", x, diff)
		}
		s, n := binary.Varint(signed)
		u, m := binary.Uvarint(unsigned)
		rs, errS := binary.ReadVarint(bytes.NewReader(signed))
		ru, errU := binary.ReadUvarint(bytes.NewReader(unsigned))
		if s != x || rs != x || u != uint64(x) || ru != u || n != len(signed) || m != len(unsigned) || errS != nil || errU != nil {
			t.Errorf("%d read as %d, %d, %d, %d from %d and %d bytes: %v, %v", x, s, rs, u, ru, n, m, errS, errU)
		}
	}
}

// spy is a stream that notes whether it was ever given anything but zeros to read into.
type spy struct{ sawData bool }

func (s *spy) Read(buf []byte) (int, error) {
	s.sawData = s.sawData || bytes.Count(buf, []byte{0}) != len(buf)
	return len(buf), nil
}

func TestStreamsSeeNothingOfEarlierCalls(t *testing.T) {
	for _, size := range []int{1, 5, 100, 5000} {
		secret, reader := slices.Repeat([]uint16{0x0102}, size), new(spy)
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			err := errors.Join(binary.Write(io.Discard, order, secret), binary.Read(reader, order, make([]uint16, size)))
			if err != nil || reader.sawData {
				t.Errorf("%d numbers: the reader saw data: %t, error %v", size, reader.sawData, err)
			}
		}
	}
}
