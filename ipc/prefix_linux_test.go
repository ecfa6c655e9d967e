package ipc

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

type packet struct {
	Kind    uint8
	Samples []int16
}

// writeAsC publishes the start of a buffer, and like a C peer knows nothing of extents.
func writeAsC(t testing.TB, s *store, prefix []byte) {
	h, err := s.take(toWrite)
	must(t, err)
	copy(s.data[h.buffer], prefix)
	extent := s.extents[h.buffer]
	s.publish(h, now(), 0)
	s.extents[h.buffer] = extent
}

func prefixesEndInZeros[T comparable](asBytes func(*T) []byte) func(*testing.T) {
	return func(t *testing.T) {
		dir := t.TempDir()
		writer, reader := open[T](t, dir), open[T](t, dir)
		rapid.Check(t, func(r *rapid.T) {
			var sent, got, want T
			size, fill := rapid.IntRange(0, writer.Size()).Draw(r, "size"), rapid.ByteMin(1).Draw(r, "fill")
			copy(asBytes(&sent), bytes.Repeat([]byte{fill}, writer.Size()))
			switch rapid.SampledFrom([]string{"nothing", "whole", "C", "abandoned"}).Draw(r, "before") {
			case "whole":
				must(t, writer.Write(&sent))
			case "C":
				writeAsC(t, writer.store, asBytes(&sent))
			case "abandoned":
				h, err := writer.store.take(toWrite)
				must(t, err)
				record, _ := writer.store.overwrite(h)
				copy(record, asBytes(&sent))
				writer.store.abandon(h)
			}
			must(t, writer.WritePrefix(&sent, size))
			copy(asBytes(&want)[:size], asBytes(&sent))
			if read(t, reader) != want {
				r.Fatal("the value is not the prefix and zeros")
			}
			copy(asBytes(&got), bytes.Repeat([]byte{^fill}, writer.Size()))
			want = got
			copy(asBytes(&want)[:size/2], asBytes(&sent))
			if err := reader.ReadPrefix(&got, size/2); err != nil || got != want {
				r.Fatalf("ReadPrefix did not change the prefix alone: %v", err)
			}
		})
	}
}

func TestPrefixesEndInZeros(t *testing.T) {
	t.Run("small", prefixesEndInZeros(func(v *[40]byte) []byte { return v[:] }))
	t.Run("large", prefixesEndInZeros(func(v *[2 * maxQuickSize]byte) []byte { return v[:] }))
}

func TestPrefixOfAConvertedValue(t *testing.T) {
	v, got := open[padded](t, t.TempDir()), padded{false, 5, "old"}
	wantError(t, v.ReadPrefix(&got, 1), ErrNotWritten)
	for range buffers {
		must(t, v.Write(&padded{true, 2, "abc"}))
	}
	must(t, errors.Join(v.WritePrefix(&padded{true, 3, "xyz"}, 10), v.ReadPrefix(&got, 9)))
	if diff := cmp.Diff([]padded{{true, 3, "x"}, {true, 3, "old"}}, []padded{read(t, v), got}); diff != "" {
		t.Error(diff)
	}
}

func TestBadPrefixes(t *testing.T) {
	fixed, varying := open[int32](t, t.TempDir()), open[bounded](t, t.TempDir(), CDR())
	for _, op := range []func(*int32, int) error{fixed.WritePrefix, fixed.ReadPrefix} {
		wantError(t, op(new(int32), 5), ErrMismatch)
		wantError(t, op(new(int32), -1), ErrMismatch)
		wantError(t, op(nil, 1), errNil)
	}
	wantError(t, varying.WritePrefix(new(bounded), 4), errors.ErrUnsupported)
	wantAtRest(t, fixed)
}

func TestTailKeepsItsLength(t *testing.T) {
	const capacity, most = 100, 49 // the last byte is half an element
	dir := t.TempDir()
	writer, reader := open[packet](t, dir, Capacity(capacity)), open[packet](t, dir, Capacity(capacity))
	asC := open[[capacity]byte](t, dir)
	var got packet
	rapid.Check(t, func(r *rapid.T) {
		sent := packet{7, rapid.SliceOfN(rapid.Int16(), 0, most).Draw(r, "samples")}
		must(t, errors.Join(writer.Write(&sent), reader.Read(&got)))
		raw := read(t, asC)
		if !cmp.Equal(sent, got, cmpopts.EquateEmpty()) || len(bytes.TrimRight(raw[:], "\x00")) > 1+2*len(sent.Samples) {
			r.Fatalf("read %v from %x", got, raw)
		}

		writeAsC(t, writer.store, raw[:])
		must(t, reader.Read(&got))
		if want := slices.Concat(sent.Samples, make([]int16, most-len(sent.Samples))); !slices.Equal(want, got.Samples) {
			r.Fatalf("with no length stored, read %v", got)
		}
		must(t, reader.ReadPrefix(&got, 1+2*len(sent.Samples)))
		if !slices.Equal(sent.Samples, got.Samples) {
			r.Fatalf("read the prefix as %v", got)
		}
	})
	wantError(t, writer.Write(&packet{Samples: make([]int16, most+1)}), io.ErrShortBuffer)
}

func TestPrefixThatEndsBeforeTheTail(t *testing.T) {
	type note struct {
		A, B int32
		Text string
	}
	v := open[note](t, t.TempDir(), Capacity(20))
	must(t, v.Write(&note{1, 2, "new"}))
	for size, want := range map[int]note{0: {8, 9, ""}, 4: {1, 9, ""}, 8: {1, 2, ""}, 9: {1, 2, "n"}} {
		got := note{8, 9, "old"}
		if err := v.ReadPrefix(&got, size); err != nil || got != want {
			t.Errorf("a prefix of %d reads as %v, %v; want %v", size, got, err, want)
		}
	}
	for size, want := range map[int]note{0: {}, 4: {A: 3}, 8: {3, 4, ""}, 9: {3, 4, "t"}} {
		must(t, v.WritePrefix(&note{3, 4, "text"}, size))
		if got := read(t, v); got != want {
			t.Errorf("a prefix of %d is written as %v, want %v", size, got, want)
		}
	}
}
