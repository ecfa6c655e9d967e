package mcap

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// chunkSize is the size at which a chunk is written.
const chunkSize = 1 << 20

// Writer writes a file with chunks, every index, a summary and every CRC. It keeps
// its first failure to write, and returns it from then on.
type Writer struct {
	out         io.Writer
	compression string
	zstd        *zstd.Encoder
	err         error
	offset      uint64
	crc         uint32 // of the section being written

	chunk, packed buffer
	indexes       map[uint16]buffer // of the chunk, by channel
	chunkTimes    timeRange

	summary map[opcode]buffer
	records map[opcode]int // how many of them the summary has
	counts  []uint64       // of messages, by channel id less 1
	times   timeRange
}

type timeRange struct {
	first, last uint64
	isSet       bool
}

func (r *timeRange) add(t uint64) {
	if !r.isSet {
		*r = timeRange{t, t, true}
	}
	r.first, r.last = min(r.first, t), max(r.last, t)
}

// NewWriter starts a file. The compression is "", "zstd" or "lz4".
func NewWriter(out io.Writer, profile, library, compression string) (*Writer, error) {
	w := &Writer{
		out: out, compression: compression,
		indexes: map[uint16]buffer{}, summary: map[opcode]buffer{}, records: map[opcode]int{},
	}
	if compression == "zstd" {
		// The chunk has a CRC, so the frame needs none.
		w.zstd, w.err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false))
	}
	w.write(buffer(Magic).record(opHeader, buffer{}.string(profile).string(library)))
	return w, w.err
}

func (w *Writer) write(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
	w.offset += uint64(len(data))
	w.crc = crc32.Update(w.crc, crc32.IEEETable, data)
}

func (w *Writer) summarize(op opcode, body buffer) {
	w.summary[op] = w.summary[op].record(op, body)
	w.records[op]++
}

var errTooMany = errors.New("an MCAP file holds at most 65535 schemas, and as many channels")

// define writes the schema or channel that body makes of a new id. It stands outside
// the chunks, so that a damaged one costs only its own messages.
func (w *Writer) define(op opcode, body func(id uint16) buffer) (uint16, error) {
	if w.records[op] == math.MaxUint16 {
		return 0, errTooMany
	}
	id := uint16(w.records[op] + 1)
	fields := body(id)
	w.summarize(op, fields)
	w.write(buffer{}.record(op, fields))
	return id, w.err
}

// AddSchema writes s under a new id, which it returns.
func (w *Writer) AddSchema(s Schema) (uint16, error) { return w.define(opSchema, s.body) }

// AddChannel writes c under a new id, which it returns.
func (w *Writer) AddChannel(c Channel) (uint16, error) {
	id, err := w.define(opChannel, c.body)
	if err == nil {
		w.counts = append(w.counts, 0)
	}
	return id, err
}

// AddMessage writes a message of a channel that was added.
func (w *Writer) AddMessage(m Message) error {
	w.indexes[m.Channel] = w.indexes[m.Channel].uint64(m.LogTime).uint64(uint64(len(w.chunk)))
	w.chunk = w.chunk.prefix(opMessage, messageHeaderSize+len(m.Data))
	w.chunk = w.chunk.uint16(m.Channel).uint32(m.Sequence).uint64(m.LogTime).uint64(m.PublishTime)
	w.chunk = append(w.chunk, m.Data...)
	w.counts[m.Channel-1]++
	w.chunkTimes.add(m.LogTime)
	w.times.add(m.LogTime)
	if len(w.chunk) >= chunkSize {
		return w.Flush()
	}
	return w.err
}

// AddExtra writes an attachment or a metadata record.
func (w *Writer) AddExtra(e *Extra) error {
	op := opAttachmentIndex
	if e.IsMetadata() {
		op = opMetadataIndex
	}
	w.summarize(op, append(buffer{}.uint64(w.offset).uint64(uint64(len(e.record))), e.index...))
	w.write(e.record)
	return w.err
}

// Flush writes the messages that wait in an unfinished chunk.
func (w *Writer) Flush() error {
	if len(w.chunk) == 0 {
		return w.err
	}
	start, packed := w.offset, w.compress()
	times := buffer{}.uint64(w.chunkTimes.first).uint64(w.chunkTimes.last)
	header := slices.Clone(times).uint64(uint64(len(w.chunk))).uint32(crc32.ChecksumIEEE(w.chunk))
	header = header.string(w.compression).uint64(uint64(len(packed)))
	w.write(append(buffer{}.prefix(opChunk, len(header)+len(packed)), header...))
	w.write(packed)

	var indexes, offsets buffer
	for _, id := range slices.Sorted(maps.Keys(w.indexes)) {
		offsets = offsets.uint16(id).uint64(w.offset + uint64(len(indexes)))
		indexes = indexes.record(opMessageIndex, buffer{}.uint16(id).entries(w.indexes[id]))
	}
	index := times.uint64(start).uint64(w.offset - start).entries(offsets).uint64(uint64(len(indexes)))
	w.summarize(opChunkIndex, index.string(w.compression).uint64(uint64(len(packed))).uint64(uint64(len(w.chunk))))
	w.write(indexes)

	w.chunk, w.chunkTimes = w.chunk[:0], timeRange{}
	clear(w.indexes)
	return w.err
}

func (w *Writer) compress() []byte {
	switch w.compression {
	case "zstd":
		w.packed = w.zstd.EncodeAll(w.chunk, w.packed[:0])
	case "lz4":
		packed := bytes.NewBuffer(w.packed[:0])
		frame := lz4.NewWriter(packed)
		// A cut chunk gives up its whole blocks, so they are small.
		optionErr := frame.Apply(lz4.BlockSizeOption(lz4.Block256Kb), lz4.ChecksumOption(false))
		_, writeErr := frame.Write(w.chunk)
		if err := errors.Join(optionErr, writeErr, frame.Close()); err != nil {
			w.err = err
		}
		w.packed = packed.Bytes()
	default:
		return w.chunk
	}
	return w.packed
}

// Close writes the rest of the file. It does not close the underlying writer.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		return err
	}
	w.write(buffer{}.record(opDataEnd, buffer{}.uint32(w.crc)))

	w.summarize(opStatistics, w.statistics())
	w.crc = 0
	summaryStart := w.offset
	var groups buffer
	for _, op := range []opcode{opSchema, opChannel, opStatistics, opChunkIndex, opAttachmentIndex, opMetadataIndex} {
		if group := w.summary[op]; len(group) > 0 {
			groups = groups.record(opSummaryOffset, buffer{byte(op)}.uint64(w.offset).uint64(uint64(len(group))))
			w.write(group)
		}
	}
	w.write(groups.prefix(opFooter, footerSize-prefixSize).uint64(summaryStart).uint64(w.offset))
	w.write(append(buffer{}.uint32(w.crc), Magic...))
	return w.err
}

func (w *Writer) statistics() buffer {
	var counts buffer
	var total uint64
	for i, count := range w.counts {
		counts = counts.uint16(uint16(i + 1)).uint64(count)
		total += count
	}
	body := buffer{}.uint64(total).uint16(uint16(w.records[opSchema]))
	for _, op := range []opcode{opChannel, opAttachmentIndex, opMetadataIndex, opChunkIndex} {
		body = body.uint32(uint32(w.records[op]))
	}
	return body.uint64(w.times.first).uint64(w.times.last).entries(counts)
}
