package mcap

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/cdr/cdr/bag/internal/fault"
	"github.com/cdr/cdr/bag/internal/unpack"
	"github.com/cdr/cdr/internal/wire"
)

// Span is a part of a file that is read at once: a chunk, or a row of messages
// outside any.
type Span struct {
	Extent
	First, Last uint64   // log times, both inclusive
	Size        uint64   // when decompressed, as far as is known
	Channels    []uint16 // those with messages in it; empty if unknown

	kind         spanKind
	isScanned    bool  // else the summary told of it
	isCompressed bool  // known only with Channels
	isPartial    bool  // its last record is not whole, as the file's faults tell
	indexLength  int64 // of the message indexes that follow
}

type spanKind uint8

const (
	wholeChunk spanKind = iota
	cutChunk
	looseMessages
)

// IsEmpty reports whether the summary shows a chunk without messages.
func (s *Span) IsEmpty() bool { return !s.isScanned && s.Last == 0 && len(s.Channels) == 0 }

func parseChunkIndex(body []byte) (Span, error) {
	f := fields{rest: body}
	s := Span{First: f.uint64(), Last: f.uint64(), Extent: Extent{int64(f.uint64()), int64(f.uint64())}}
	f.each(func(entry *fields) {
		s.Channels = append(s.Channels, entry.uint16())
		entry.uint64() // the indexes are read all at once
	})
	s.indexLength = int64(f.uint64())
	s.isCompressed = f.string() != ""
	f.uint64()
	s.Size = f.uint64()
	return s, f.check("chunk index")
}

// chunkHeader is the start of a chunk record.
type chunkHeader struct {
	size        uint64 // when decompressed
	crc         uint32
	compression string
	records     Extent // in the file, as claimed
}

func (f *File) readChunkHeader(chunk Extent) (chunkHeader, error) {
	const room, times = 128, 2 * 8 // room for any compression's name
	head, err := f.read(nil, Extent{chunk.Offset, min(room, chunk.Length)})
	if err != nil {
		return chunkHeader{}, err
	}
	if opcode(head[0]) != opChunk {
		return chunkHeader{}, fault.Corrupt("the record there is no chunk")
	}
	r := fields{rest: head}
	r.take(prefixSize + times)
	h := chunkHeader{size: r.uint64(), crc: r.uint32(), compression: r.string()}
	h.records.Length = int64(r.uint64())
	h.records.Offset = chunk.Offset + int64(len(head)-len(r.rest))
	return h, r.check("chunk")
}

// Read calls visit with each message of a span, in the order of the file. It may leave
// out channels that are not wanted. The messages point into buf, which it returns.
func (f *File) Read(buf []byte, s *Span, wanted func(channel uint16) bool, visit func(Message) error) ([]byte, error) {
	buf, picked := f.pick(buf, s, wanted)
	var err error
	if !picked {
		buf, err = f.records(buf, s)
	}
	if err == nil {
		err = eachRecord(buf, func(op opcode, body []byte) error {
			if op != opMessage {
				return nil
			}
			return visit(parseMessage(body))
		})
	}
	switch {
	case s.isPartial && errors.Is(err, errPartial):
		return buf, nil
	case s.kind == looseMessages:
		return buf, atByte("messages", s.Offset, err)
	}
	return buf, atByte("chunk", s.Offset, err)
}

// atByte says where err is, if there is one.
func atByte(what string, offset int64, err error) error {
	if errors.Is(err, errPartial) {
		err = fault.Corrupt("%v", err)
	}
	if err != nil {
		return fmt.Errorf("the %s at byte %d: %w", what, offset, err)
	}
	return nil
}

// records returns the plain records of a span, in buf if they fit.
func (f *File) records(buf []byte, s *Span) ([]byte, error) {
	if s.kind == looseMessages {
		f.hasUnsummed.Store(true)
		return f.read(buf, s.Extent)
	}
	h, err := f.readChunkHeader(s.Extent)
	if err != nil {
		return buf, err
	}
	room := s.end() - h.records.Offset
	if s.kind == cutChunk {
		return f.salvage(buf, h, room)
	}
	if uint64(h.records.Length) > uint64(room) {
		return buf, fault.Corrupt("its records run past its end")
	}
	if h.size > uint64(f.Limit) {
		return buf, fault.TooLarge(fmt.Sprintf("its %d bytes", h.size), f.Limit)
	}
	buf, err = f.decompress(buf, h, int(h.size))
	switch {
	case errors.Is(err, wire.ErrLimit) && len(buf) > int(h.size), err == nil && len(buf) != int(h.size):
		return buf, fault.Corrupt("its records do not have the %d bytes that it claims", h.size)
	case err != nil:
		return buf, err
	case h.crc == 0:
		f.hasUnsummed.Store(true)
	case h.crc != crc32.ChecksumIEEE(buf):
		return buf, fault.Corrupt("it fails its CRC")
	}
	return buf, nil
}

// salvage returns the start of the records of a chunk that has only room bytes of them.
// A writer that fills in the sizes last has left none that can be used.
func (f *File) salvage(buf []byte, h chunkHeader, room int64) ([]byte, error) {
	if h.records.Length <= 0 || h.records.Length > room {
		h.records.Length = room
	}
	h.size = 0
	buf, err := f.decompress(buf, h, f.Limit)
	if errors.Is(err, fault.ErrCorrupt) {
		return buf, nil
	}
	return buf, err
}

var packedBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (f *File) decompress(buf []byte, h chunkHeader, limit int) (plain []byte, err error) {
	decode := unpack.Zstd
	switch h.compression {
	case "":
		return f.read(buf, h.records)
	case "zstd":
	case "lz4":
		decode = unpack.LZ4
	default:
		return buf[:0], fault.Corrupt("its compression is %q, not zstd or lz4", h.compression)
	}
	packed := packedBuffers.Get().(*[]byte)
	defer packedBuffers.Put(packed)
	*packed, err = f.read(*packed, h.records)
	if err != nil {
		return buf[:0], err
	}
	return decode(buf[:0], *packed, h.size, limit)
}

// pickCost is the bytes that could be read in the time that fetching one message takes.
const pickCost = 16 << 10

// pick fetches the wanted messages one by one through the message indexes, where that
// reads less than the chunk and forgoes no CRC: a small topic beside a camera's, as
// rosbag2 records by default. At any fault it gives up, and reading the chunk tells.
func (f *File) pick(buf []byte, s *Span, wanted func(channel uint16) bool) (records []byte, ok bool) {
	if s.isCompressed || !slices.ContainsFunc(s.Channels, func(id uint16) bool { return !wanted(id) }) {
		return buf, false
	}
	h, err := f.readChunkHeader(s.Extent)
	if err != nil || h.crc != 0 || h.compression != "" {
		return buf, false
	}
	offsets, ok := f.indexedOffsets(s, wanted)
	if !ok || int64(len(offsets))*pickCost > s.Length {
		return buf, false
	}
	room, previousEnd := uint64(s.end()-h.records.Offset), uint64(0)
	var piece []byte
	buf = buf[:0]
	for _, offset := range offsets {
		if offset < previousEnd || offset > room || room-offset < prefixSize {
			return buf, false
		}
		at := h.records.Offset + int64(offset)
		piece, err = f.read(piece, Extent{at, int64(min(room-offset, pickCost/16))})
		if err != nil || opcode(piece[0]) != opMessage || le.Uint64(piece[1:]) > min(room-offset-prefixSize, pickCost) {
			return buf, false
		}
		length := prefixSize + int(le.Uint64(piece[1:]))
		if length > len(piece) {
			if piece, err = f.read(piece, Extent{at, int64(length)}); err != nil {
				return buf, false
			}
		}
		buf, previousEnd = append(buf, piece[:length]...), offset+uint64(length)
	}
	return buf, true
}

// indexedOffsets returns where the wanted messages lie in a chunk's records, in order.
func (f *File) indexedOffsets(s *Span, wanted func(channel uint16) bool) (offsets []uint64, ok bool) {
	indexes, err := f.read(nil, Extent{s.end(), s.indexLength})
	if err != nil {
		return nil, false
	}
	found := 0
	err = eachRecord(indexes, func(op opcode, body []byte) error {
		r := fields{rest: body}
		if op != opMessageIndex {
			return nil
		}
		found++
		if wanted(r.uint16()) {
			r.each(func(entry *fields) {
				entry.uint64() // the log time
				offsets = append(offsets, entry.uint64())
			})
		}
		return r.check("message index")
	})
	slices.Sort(offsets)
	return offsets, err == nil && found == len(s.Channels)
}
