package bag_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/cdr/cdr/bag"
)

// sample is a message in a form that compares.
type sample struct {
	Topic string
	Time  int64
	Data  string
}

func sampleOf(m bag.Message) sample { return sample{m.Topic, m.LogTime.UnixNano(), string(m.Data)} }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, path string, opts ...bag.Option) *bag.Bag {
	t.Helper()
	b, err := bag.Open(path, opts...)
	check(t, err)
	t.Cleanup(func() { check(t, b.Close()) })
	return b
}

func openBytes(t testing.TB, file []byte, opts ...bag.Option) *bag.Bag {
	t.Helper()
	b, err := bag.OpenReader(bytes.NewReader(file), int64(len(file)), opts...)
	check(t, err)
	t.Cleanup(func() { check(t, b.Close()) })
	return b
}

// readAll keeps the messages until the loop has ended, as a caller may.
func readAll(b *bag.Bag, filters ...bag.Filter) (samples []sample, errs []error) {
	var kept []bag.Message
	for m, err := range b.Messages(filters...) {
		if err != nil {
			errs = append(errs, err)
		} else {
			kept = append(kept, m)
		}
	}
	for _, m := range kept {
		samples = append(samples, sampleOf(m))
	}
	return samples, errs
}

// readBytes is readAll for a file that may not even open.
func readBytes(file []byte, opts ...bag.Option) ([]sample, []error) {
	b, err := bag.OpenReader(bytes.NewReader(file), int64(len(file)), opts...)
	if err != nil {
		return nil, []error{err}
	}
	defer func() { _ = b.Close() }()
	return readAll(b)
}

func readClean(t testing.TB, b *bag.Bag, filters ...bag.Filter) []sample {
	t.Helper()
	samples, errs := readAll(b, filters...)
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	return samples
}

// written returns an MCAP file of the samples, with a chunk for every perChunk of them.
func written(t testing.TB, samples []sample, perChunk int, opts ...bag.Option) []byte {
	t.Helper()
	var file bytes.Buffer
	w := must(bag.NewWriter(&file, opts...))
	channel := &bag.Channel{Type: "std_msgs/msg/String"}
	for i, s := range samples {
		check(t, w.WriteMessage(bag.Message{Topic: s.Topic, Channel: channel, LogTime: time.Unix(0, s.Time), Data: []byte(s.Data)}))
		if i%perChunk == perChunk-1 {
			check(t, w.Flush())
		}
	}
	check(t, w.Close())
	return file.Bytes()
}

// randomSamples returns messages on /a, /b and /c whose times rise, give or take jitter.
func randomSamples(seed uint64, count, maxSize, jitter int) []sample {
	source := rand.NewChaCha8([32]byte{byte(seed)})
	r := rand.New(source)
	samples := make([]sample, count)
	for i := range samples {
		data := make([]byte, 1+r.IntN(maxSize))
		_, _ = source.Read(data[1:])
		samples[i] = sample{"/" + string(rune('a'+r.IntN(3))), int64(i + r.IntN(jitter+1)), string(data)}
	}
	return samples
}

func inOrder(samples []sample) []sample {
	return slices.SortedStableFunc(slices.Values(samples), func(a, b sample) int { return int(a.Time - b.Time) })
}

func save(t testing.TB, path string, content []byte) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, content, 0o666))
	return path
}

// snapshot returns the content of each file in dir.
func snapshot(dir string) map[string]string {
	files := map[string]string{}
	for _, entry := range must(os.ReadDir(dir)) {
		files[entry.Name()] = string(must(os.ReadFile(filepath.Join(dir, entry.Name()))))
	}
	return files
}

var encoder = must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest)))

func compressed(data []byte) []byte { return encoder.EncodeAll(data, nil) }

// What follows spells MCAP records, for the files that our writer never makes.

const magic = "\x89MCAP0\r\n"

// record joins fields: a string has its length before it, and numbers and bytes do not.
func record(op byte, fields ...any) []byte {
	var body []byte
	for _, field := range fields {
		if text, ok := field.(string); ok {
			body = append(binary.LittleEndian.AppendUint32(body, uint32(len(text))), text...)
		} else {
			body = must(binary.Append(body, binary.LittleEndian, field))
		}
	}
	return append(binary.LittleEndian.AppendUint64([]byte{op}, uint64(len(body))), body...)
}

func schemaRecord(id uint16, name, encoding, text string) []byte {
	return record(3, id, name, encoding, text)
}

func channelRecord(id, schema uint16, topic string) []byte {
	return record(4, id, schema, topic, "cdr", "")
}

func messageRecord(channel uint16, at uint64, data string) []byte {
	return record(5, channel, uint32(0), at, at, []byte(data))
}

func chunkRecord(first, last, size uint64, compression string, records []byte) []byte {
	return record(6, first, last, size, uint32(0), compression, uint64(len(records)), records)
}

// mcapFile returns a file of the records and the summary, with a CRC for the data if summed.
func mcapFile(summed bool, summary []byte, records ...[]byte) []byte {
	file := slices.Concat([]byte(magic), record(1, "", ""), slices.Concat(records...))
	var crc uint32
	if summed {
		crc = crc32.ChecksumIEEE(file)
	}
	file = append(file, record(15, crc)...)
	var start uint64
	if summary != nil {
		start = uint64(len(file))
	}
	return slices.Concat(file, summary, record(2, start, uint64(0), uint32(0)), []byte(magic))
}

// dataStart is where mcapFile puts the first of its records.
const dataStart = uint64(len(magic) + 9 + 8)
