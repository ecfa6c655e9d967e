package bag_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bag"
)

var compressions = []bag.Compression{bag.Uncompressed, bag.Zstd, bag.LZ4}

func TestFiltersAgreeWithASort(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		samples := randomSamples(rapid.Uint64().Draw(r, "seed"), 60, 30, rapid.SampledFrom([]int{0, 3, 100}).Draw(r, "jitter"))
		compression := bag.Compress(rapid.SampledFrom(compressions).Draw(r, "compression"))
		start, end := rapid.Int64Range(0, 80).Draw(r, "start"), rapid.Int64Range(0, 200).Draw(r, "end")
		topics := rapid.SliceOfN(rapid.SampledFrom([]string{"/a", "/b", "/c"}), 0, 2).Draw(r, "topics")
		limit := rapid.IntRange(0, 100).Draw(r, "limit")
		perChunk := rapid.IntRange(1, 30).Draw(r, "perChunk")

		want := slices.DeleteFunc(inOrder(samples), func(s sample) bool {
			return s.Time < start || s.Time >= end || len(topics) > 0 && !slices.Contains(topics, s.Topic)
		})
		var b *bag.Bag
		if rapid.Bool().Draw(r, "sqlite") {
			b = openBytes(t, database(t, samples, rapid.Bool().Draw(r, "indexed")))
		} else {
			b = openBytes(t, written(t, samples, perChunk, compression))
		}
		got := readClean(t, b, bag.Topics(topics...), bag.Start(time.Unix(0, start)), bag.End(time.Unix(0, end)), bag.Limit(limit))
		if diff := cmp.Diff(want[:min(limit, len(want))], got, cmpopts.EquateEmpty()); diff != "" {
			r.Fatalf("(-want +got):\n%s", diff)
		}
	})
}

func TestUnusualFiles(t *testing.T) {
	channel := channelRecord(0, 0, "/a")
	early, late := messageRecord(0, 1, "early"), messageRecord(0, 2, "late")
	chunk := func(at uint64, records ...[]byte) []byte {
		plain := slices.Concat(records...)
		return chunkRecord(at, at, uint64(len(plain)), "", plain)
	}
	indexOf := func(chunk []byte, at uint64) []byte {
		return record(8, at, at, dataStart, uint64(len(chunk)), "", uint64(0), "", uint64(0), uint64(0))
	}
	first := chunk(2, channel, late)
	both := []sample{{"/a", 1, "early"}, {"/a", 2, "late"}}
	for _, c := range []struct {
		name string
		file []byte
		want []sample
		err  error
	}{
		{"no messages", mcapFile(true, nil), nil, nil},
		{"no chunks", mcapFile(true, nil, channel, late, early), both, nil},
		{"unknown records", mcapFile(true, nil, record(0x80, "x"), chunk(2, record(0x81), channel, late), early), both, nil},
		{"a message outside the indexed chunks", mcapFile(true, slices.Concat(channel, indexOf(first, 2)), first, early), both, nil},
		{"a chunk without an index", mcapFile(true, slices.Concat(channel, indexOf(first, 2)), first, chunk(1, early)), both, nil},
		{"a summary without channels", mcapFile(true, indexOf(first, 2), first, chunk(1, early)), both, nil},
		{"a chunk indexed twice", mcapFile(true, slices.Concat(channel, indexOf(first, 2), indexOf(first, 2)), first, early), both, bag.ErrCorrupt},
		{"an undefined channel", mcapFile(true, nil, channel, late, messageRecord(7, 1, "x"), early), both, bag.ErrCorrupt},
		{"an unknown compression", mcapFile(true, nil, channel, late, chunkRecord(1, 1, 1, "brotli", []byte("x")), early), both, bag.ErrCorrupt},
		{"a channel defined anew", mcapFile(true, nil, channel, late, channelRecord(0, 0, "/b"), early), both, bag.ErrCorrupt},
		{
			"a wrong CRC of the data", bytes.Replace(mcapFile(true, nil, channel, messageRecord(0, 2, "gate"), early), []byte("gate"), []byte("late"), 1),
			both, bag.ErrCorrupt,
		},
		{"zeros after a loss of power", slices.Concat([]byte(magic), channel, late, early, make([]byte, 4096)), both, bag.ErrTruncated},
		{
			"a chunk whose sizes were to be filled in",
			slices.Concat([]byte(magic+"\x06\xff\xff\xff\xff\xff\xff\xff\xff"), chunkRecord(0, 0, 0, "", nil)[9:], channel, late, early), both, bag.ErrTruncated,
		},
		{"an empty file", nil, nil, bag.ErrTruncated},
		{"a ROS 1 bag", []byte("#ROSBAG V2.0\n"), nil, bag.ErrFormat},
		{"text", []byte("float64 data\n"), nil, bag.ErrFormat},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, errs := readBytes(c.file)
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if err := errors.Join(errs...); !errors.Is(err, c.err) || len(errs) > 1 {
				t.Errorf("got %v, want %v", errs, c.err)
			}
		})
	}
}

func TestFilteredReadOfAScannedFileChecksItsCRC(t *testing.T) {
	file := mcapFile(true, nil, channelRecord(1, 0, "/a"), channelRecord(2, 0, "/b"), messageRecord(1, 1, "right"))
	_, errs := readAll(openBytes(t, bytes.Replace(file, []byte("right"), []byte("wrong"), 1)), bag.Topics("/a"))
	if !errors.Is(errors.Join(errs...), bag.ErrCorrupt) {
		t.Errorf("got %v", errs)
	}
}

func TestTimesBeyondInt64(t *testing.T) {
	b := openBytes(t, mcapFile(true, nil, channelRecord(1, 0, "/a"), messageRecord(1, math.MaxUint64, ""), messageRecord(1, 1<<63, ""), messageRecord(1, 0, "")))
	var got []string
	for m, err := range b.Messages() {
		check(t, err)
		got = append(got, string(bag.AppendTime(nil, m.LogTime)))
	}
	if diff := cmp.Diff([]string{"0", "9223372036854775808", "18446744073709551615"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEveryCut(t *testing.T) {
	samples := randomSamples(1, 12, 40, 0)
	for i := range samples {
		samples[i].Data += fmt.Sprintf("end of %d.", i)
	}
	for _, compression := range compressions {
		file := written(t, samples, 5, bag.Compress(compression))
		previous := 0
		for size := range len(file) {
			got, errs := readBytes(file[:size])
			if len(errs) != 1 || !errors.Is(errs[0], bag.ErrTruncated) {
				t.Fatalf("%s, cut at %d: got %v", compression, size, errs)
			}
			least := previous
			if compression == bag.Uncompressed {
				least = bytes.Count(file[:size], []byte("end of "))
				if least > 0 && !bytes.Contains(file[:size], []byte(samples[least-1].Data)) {
					least--
				}
			}
			if len(got) < least || !slices.Equal(got, samples[:len(got)]) {
				t.Fatalf("%s, cut at %d: got %v, want the first %d messages", compression, size, got, least)
			}
			previous = len(got)
		}
		if previous != len(samples) {
			t.Errorf("%s: a cut in the footer leaves %d messages", compression, previous)
		}
	}
}

func TestCutChunkGivesItsWholeBlocks(t *testing.T) {
	samples := randomSamples(2, 900, 2000, 0)
	for _, compression := range compressions {
		file := written(t, samples, len(samples), bag.Compress(compression))
		got, _ := readBytes(file[:len(file)*3/4])
		if len(got) < len(samples)/2 || !slices.Equal(got, samples[:len(got)]) {
			t.Errorf("%s: three quarters of the chunk give %d of %d messages", compression, len(got), len(samples))
		}
	}
}

func TestNoFlippedBitGivesAWrongMessage(t *testing.T) {
	samples := randomSamples(3, 6, 20, 0)
	for _, compression := range compressions {
		file := written(t, samples, 2, bag.Compress(compression))
		for i := range file {
			file[i] ^= 1 << (i % 8)
			got, errs := readBytes(file, bag.MaxMemory(1<<20))
			file[i] ^= 1 << (i % 8)
			if slices.ContainsFunc(got, func(s sample) bool { return !slices.Contains(samples, s) }) || len(got) != len(samples) && len(errs) == 0 {
				t.Fatalf("%s, byte %d: got %v and %v", compression, i, got, errs)
			}
		}
	}
}

func TestDamagedChunkCostsOnlyItself(t *testing.T) {
	samples := randomSamples(4, 9, 20, 0)
	samples[4].Data = "to be damaged"
	file := bytes.Replace(written(t, samples, 3, bag.Compress(bag.Uncompressed)), []byte("damaged"), []byte("dAmaged"), 1)
	got, errs := readBytes(file)
	if diff := cmp.Diff(slices.Delete(samples, 3, 6), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if len(errs) != 1 || !errors.Is(errs[0], bag.ErrCorrupt) || !strings.Contains(errs[0].Error(), "fails its CRC") {
		t.Errorf("got %v", errs)
	}
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestClaimedSizesAreNotAllocated(t *testing.T) {
	small := compressed(messageRecord(1, 1, "x"))
	// A frame of one segment that claims 900 MiB, with an empty last block.
	boastful := append(binary.LittleEndian.AppendUint32([]byte("\x28\xb5\x2f\xfd\xa0"), 900<<20), 1, 0, 0)
	channel := channelRecord(1, 0, "/a")
	for _, c := range []struct {
		name string
		file []byte
		err  error
	}{
		{"chunk past the limit", mcapFile(false, nil, chunkRecord(1, 1, 1<<40, "zstd", small)), cdr.ErrLimit},
		{"zstd chunk", mcapFile(false, nil, chunkRecord(1, 1, 900<<20, "zstd", small)), bag.ErrCorrupt},
		{"lz4 chunk", mcapFile(false, nil, chunkRecord(1, 1, 900<<20, "lz4", small)), bag.ErrCorrupt},
		{"frame of a chunk", mcapFile(false, nil, chunkRecord(1, 1, 900<<20, "zstd", boastful)), bag.ErrCorrupt},
		{"frame of a message", mcapFile(false, nil, channel, messageRecord(1, 1, string(boastful))), bag.ErrCorrupt},
		{"frame of a file", boastful, bag.ErrCorrupt},
		{"record", mcapFile(false, nil, []byte("\x05\x00\x00\x00\x30\x00\x00\x00\x00")), bag.ErrCorrupt},
		{"string", mcapFile(false, nil, record(3, uint16(1), uint32(900<<20))), bag.ErrCorrupt},
	} {
		var errs []error
		size := allocated(func() { _, errs = readBytes(c.file) })
		if !errors.Is(errors.Join(errs...), c.err) || size > 10<<20 {
			t.Errorf("%s: allocated %d bytes and got %v, want %v", c.name, size, errs, c.err)
		}
	}
}

func TestMaxMemory(t *testing.T) {
	large := strings.Repeat("\x00", 400<<10)
	var overlapping []sample
	for i := range int64(4) {
		overlapping = append(overlapping, sample{"/a", i, ""}, sample{"/a", 10 + i, large})
	}
	for name, file := range map[string][]byte{
		"chunk":              written(t, []sample{{"/a", 1, large + large + large}}, 1),
		"overlapping chunks": written(t, overlapping, 2),
		"compressed message": written(t, []sample{{"/a", 1, string(compressed([]byte(large + large + large)))}}, 1),
		"row":                database(t, []sample{{"/a", 1, large + large + large}}, true),
		"compressed file":    compressed(append([]byte(magic), make([]byte, 8<<20)...)),
	} {
		_, errs := readBytes(file, bag.MaxMemory(1<<20))
		if err := errors.Join(errs...); !errors.Is(err, cdr.ErrLimit) || !strings.Contains(err.Error(), "bag.MaxMemory") {
			t.Errorf("%s: got %v", name, err)
		}
		if _, errs := readBytes(file); errors.Is(errors.Join(errs...), cdr.ErrLimit) {
			t.Errorf("%s, with the default: got %v", name, errs)
		}
	}
}

func TestStrayTimesNeedLittleMemory(t *testing.T) {
	large := strings.Repeat("\x00", 900<<10)
	var samples []sample
	for i := range int64(80) {
		samples = append(samples, sample{"/a", 0, fmt.Sprint(i)}, sample{"/b", 1 + i, large})
	}
	got := readClean(t, openBytes(t, written(t, samples, 2), bag.MaxMemory(40<<20)))
	if !slices.Equal(inOrder(samples), got) {
		t.Errorf("got %d messages, not the %d that were written", len(got), len(samples))
	}
}

type countingReader struct {
	*bytes.Reader
	count atomic.Int64
}

func (r *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	r.count.Add(int64(len(p)))
	return r.Reader.ReadAt(p, offset)
}

// withoutChunkCRCs returns an uncompressed file as rosbag2 would have written it.
func withoutChunkCRCs(file []byte) []byte {
	for at := len(magic); at < len(file)-len(magic); at += 9 + int(binary.LittleEndian.Uint64(file[at+1:])) {
		switch file[at] {
		case 6:
			clear(file[at+9+24:][:4])
		case 15:
			clear(file[at+9:][:4])
		}
	}
	return file
}

func TestIndexesSpareReading(t *testing.T) {
	var samples []sample
	for i := range int64(40) {
		samples = append(samples, sample{"/camera", i, strings.Repeat("x", 100<<10)}, sample{"/imu", i, strings.Repeat("y", int(i*40))})
	}
	samples = append(samples, sample{"/rare", 40, "z"})
	file := withoutChunkCRCs(written(t, samples, 4, bag.Compress(bag.Uncompressed)))
	for name, c := range map[string]struct {
		filter bag.Filter
		keep   func(sample) bool
	}{
		"late times":           {bag.Start(time.Unix(0, 38)), func(s sample) bool { return s.Time >= 38 }},
		"topic in one chunk":   {bag.Topics("rare"), func(s sample) bool { return s.Topic == "/rare" }},
		"topic in every chunk": {bag.Topics("/imu"), func(s sample) bool { return s.Topic == "/imu" }},
	} {
		reader := &countingReader{Reader: bytes.NewReader(file)}
		got := readClean(t, must(bag.OpenReader(reader, reader.Size())), c.filter)
		if !slices.Equal(got, slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return !c.keep(s) })) {
			t.Errorf("%s: got the wrong %d messages", name, len(got))
		}
		if read := reader.count.Load(); read > reader.Size()/10 {
			t.Errorf("%s: read %d of %d bytes", name, read, reader.Size())
		}
	}
}

func FuzzOpen(f *testing.F) {
	samples := randomSamples(5, 5, 10, 3)
	for _, compression := range compressions {
		f.Add(written(f, samples, 2, bag.Compress(compression)))
	}
	f.Add(withoutChunkCRCs(written(f, samples, 2, bag.Compress(bag.Uncompressed))))
	plain := slices.Concat(schemaRecord(1, "a/msg/B", "ros2msg", "int8 x"), channelRecord(1, 1, "/a"), messageRecord(1, 1, "\x00\x01\x00\x00\x01"))
	chunk := chunkRecord(1, 1, uint64(len(plain)), "zstd", compressed(plain))
	index := record(8, uint64(1), uint64(1), dataStart, uint64(len(chunk)), "", uint64(0), "zstd", uint64(0), uint64(0))
	f.Add(mcapFile(false, slices.Concat(plain, index), chunk, messageRecord(1, 0, "")))
	f.Add(mcapFile(false, nil, plain))
	f.Add(database(f, samples, true))
	f.Add(database(f, randomSamples(5, 200, 600, 0), false)[:8<<10])
	f.Fuzz(func(t *testing.T, file []byte) {
		b, err := bag.OpenReader(bytes.NewReader(file), int64(len(file)), bag.MaxMemory(1<<20))
		if err != nil {
			return
		}
		defer func() { check(t, b.Close()) }()
		_, _ = b.Info()
		readAll(b, bag.Topics("/a"), bag.Start(time.Unix(0, 1)))

		var kept []sample
		var copied bytes.Buffer
		w := must(bag.NewWriter(&copied, bag.Compress(bag.Uncompressed)))
		for m, err := range b.Messages() {
			_, _ = m.AppendJSON(nil)
			_ = m.Unmarshal(new(struct{ X float32 }))
			if err == nil && !bytes.HasPrefix(m.Data, []byte("\x28\xb5\x2f\xfd")) && w.WriteMessage(m) == nil {
				kept = append(kept, sampleOf(m))
			}
		}
		check(t, w.Close())
		if got := readClean(t, openBytes(t, copied.Bytes())); len(got) != len(kept) {
			t.Errorf("a copy of %d messages has %d", len(kept), len(got))
		}
	})
}
