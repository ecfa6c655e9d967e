package mcap

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cdr/cdr/bag/internal/fault"
	"github.com/cdr/cdr/internal/wire"
)

// File is the index of an MCAP file. It is safe for concurrent use.
type File struct {
	Schemas  map[uint16]Schema
	Channels map[uint16]Channel
	// Spans hold every message, in the order of the file.
	Spans []Span
	// Extras are the attachments and metadata records.
	Extras []Extent
	// Faults say what could not be indexed. The rest is still readable.
	Faults []error

	Source
	counts      map[uint16]uint64 // nil if unknown
	defined     int               // bytes of schemas and channels
	dataEnd     int64             // where the DataEnd record is
	dataCRC     uint32
	checkData   func() error
	isIndexed   bool        // the summary told of the chunks
	hasUnsummed atomic.Bool // a span was read that has no CRC of its own
}

// Source is the bytes of a file, and the terms for reading them.
type Source struct {
	Reader io.ReaderAt
	Size   int64
	// Limit is the most memory that one record or chunk may take.
	Limit int
	// Progress is told how far a scan of the whole file has come, from 0 to 1.
	Progress func(float64)
}

// Extent is a range of a file's bytes.
type Extent struct{ Offset, Length int64 }

func (e Extent) end() int64 { return e.Offset + e.Length }

// Open indexes a file that starts with [Magic]. It takes what the summary tells, and
// scans the parts that the summary does not cover, which may be all.
func Open(src Source) (*File, error) {
	f := newFile(src)
	end, err := f.readSummary()
	if errors.Is(err, wire.ErrLimit) {
		return nil, err
	}
	if err != nil {
		f = newFile(src)
	} else if !f.isSelfContained() {
		f.Spans = nil
	}
	if err := f.scanGaps(end, isTruncation(err)); err != nil {
		return nil, err
	}
	if err != nil && !slices.ContainsFunc(f.Faults, isTruncation) {
		f.Faults = append(f.Faults, err)
	}
	return f, nil
}

func isTruncation(err error) bool { return errors.Is(err, fault.ErrTruncated) }

func newFile(src Source) *File {
	f := &File{Source: src, Schemas: map[uint16]Schema{}, Channels: map[uint16]Channel{}}
	f.checkData = sync.OnceValue(f.sumData)
	return f
}

// read returns the bytes of e, in buf if they fit.
func (s *Source) read(buf []byte, e Extent) ([]byte, error) {
	if e.Offset < 0 || e.Length < 0 || e.Length > s.Size-e.Offset {
		return buf[:0], fault.Corrupt("%d bytes at byte %d are outside the file", uint64(e.Length), uint64(e.Offset))
	}
	if e.Length > int64(s.Limit) {
		return buf[:0], fault.TooLarge(fmt.Sprintf("the %d bytes at byte %d", e.Length, e.Offset), s.Limit)
	}
	buf = slices.Grow(buf[:0], int(e.Length))[:e.Length]
	if n, err := s.Reader.ReadAt(buf, e.Offset); n < len(buf) {
		return buf[:0], fmt.Errorf("reading %d bytes at byte %d: %w", e.Length, e.Offset, err)
	}
	return buf, nil
}

// readSummary takes in the summary, if any, and returns where the data ends at the latest.
func (f *File) readSummary() (end int64, err error) {
	const tailSize = int64(footerSize + len(Magic))
	footer := f.Size - tailSize
	var tail []byte
	if footer >= int64(len(Magic)) {
		if tail, err = f.read(nil, Extent{footer, tailSize}); err != nil {
			return f.Size, err
		}
	}
	if tail == nil || opcode(tail[0]) != opFooter || string(tail[footerSize:]) != Magic {
		return f.Size, fault.Truncated("it has no footer")
	}
	start, crc := int64(le.Uint64(tail[prefixSize:])), le.Uint32(tail[footerSize-crcSize:])
	if start == 0 {
		return footer, nil
	}
	if start < int64(len(Magic)) || start > footer {
		return footer, fault.Corrupt("the footer puts the summary at byte %d, outside the file", uint64(start))
	}
	summary, err := f.read(nil, Extent{start, footer - start})
	if err != nil {
		return footer, err
	}
	if crc != 0 && crc != crc32.Update(crc32.ChecksumIEEE(summary), crc32.IEEETable, tail[:footerSize-crcSize]) {
		return footer, fault.Corrupt("the summary at byte %d fails its CRC", start)
	}
	if err := eachRecord(summary, f.addSummaryRecord); err != nil {
		return footer, fault.Corrupt("the summary at byte %d: %v", start, err)
	}
	if !f.sortSpans(start) {
		return footer, fault.Corrupt("the summary at byte %d has chunks that overlap or lie outside the data", start)
	}
	return start, nil
}

func (f *File) addSummaryRecord(op opcode, body []byte) error {
	switch op {
	case opChunkIndex:
		span, err := parseChunkIndex(body)
		f.Spans = append(f.Spans, span)
		return err
	case opStatistics:
		return f.addStatistics(body)
	}
	return f.define(op, body)
}

func (f *File) addStatistics(body []byte) error {
	const otherCountsAndTimes = 2 + 4*4 + 2*8
	r := fields{rest: body}
	uncounted := r.uint64()
	r.take(otherCountsAndTimes)
	counts := map[uint16]uint64{}
	r.each(func(entry *fields) {
		id := entry.uint16()
		counts[id] = entry.uint64()
		uncounted -= counts[id]
	})
	if uncounted == 0 && len(counts) > 0 {
		f.counts = counts
	}
	return r.check("statistics")
}

// define takes in a schema or a channel, and ignores any other record.
func (f *File) define(op opcode, body []byte) error {
	isNew := false
	switch op {
	case opSchema:
		s, err := parseSchema(body)
		if err != nil || s.ID == 0 {
			return err
		}
		known, repeated := f.Schemas[s.ID]
		if repeated && known != s {
			return fault.Corrupt("schema %d is defined twice, differently", s.ID)
		}
		f.Schemas[s.ID], isNew = s, !repeated
	case opChannel:
		c, err := parseChannel(body)
		if err != nil {
			return err
		}
		known, repeated := f.Channels[c.ID]
		if repeated && (known.Topic != c.Topic || known.SchemaID != c.SchemaID || known.Encoding != c.Encoding) {
			return fault.Corrupt("channel %d is defined twice, differently", c.ID)
		}
		f.Channels[c.ID], isNew = c, !repeated
	}
	if !isNew {
		return nil
	}
	if len(body) > f.Limit-f.defined {
		return fault.TooLarge("the schemas and channels", f.Limit)
	}
	f.defined += len(body)
	return nil
}

// sortSpans orders the spans, and reports whether they lie apart and before end.
func (f *File) sortSpans(end int64) bool {
	slices.SortFunc(f.Spans, func(a, b Span) int { return cmp.Compare(a.Offset, b.Offset) })
	at := int64(len(Magic))
	for _, s := range f.Spans {
		if s.Offset < at || s.Offset > end || s.Length < prefixSize || s.Length > end-s.Offset || s.indexLength < 0 || s.indexLength > end-s.end() {
			return false
		}
		at = s.end() + s.indexLength
	}
	return true
}

// isSelfContained reports whether the summary defines all that it refers to.
func (f *File) isSelfContained() bool {
	for _, c := range f.Channels {
		if _, known := f.Schemas[c.SchemaID]; !known && c.SchemaID != 0 {
			return false
		}
	}
	isUnknown := func(id uint16) bool {
		_, known := f.Channels[id]
		return !known
	}
	return len(f.Channels) > 0 && !slices.ContainsFunc(f.Spans, func(s Span) bool { return slices.ContainsFunc(s.Channels, isUnknown) })
}

// Counts returns the number of messages of each channel. It scans the file if the
// summary does not tell.
func (f *File) Counts() (map[uint16]uint64, error) {
	if f.counts != nil {
		return f.counts, nil
	}
	scanned := newFile(f.Source)
	scanned.Channels = maps.Clone(f.Channels)
	if err := scanned.scanGaps(f.Size, false); err != nil {
		return nil, err
	}
	return scanned.counts, errors.Join(scanned.Faults...)
}

// Verify checks the CRC of the whole data, if there is one and a span was read that has
// none of its own. After a read of only some messages it does so only if the file was scanned,
// since it would else undo what the indexes saved.
func (f *File) Verify(wasAllRead bool) error {
	if f.dataCRC == 0 || !f.hasUnsummed.Load() || !wasAllRead && f.isIndexed {
		return nil
	}
	return f.checkData()
}

func (f *File) sumData() error {
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, io.NewSectionReader(f.Reader, 0, f.dataEnd)); err != nil {
		return err
	}
	if sum.Sum32() != f.dataCRC {
		return fault.Corrupt("the data before byte %d fails its CRC", f.dataEnd)
	}
	return nil
}
