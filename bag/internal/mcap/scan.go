package mcap

import (
	"errors"
	"math"

	"github.com/cdr/cdr/bag/internal/fault"
	"github.com/cdr/cdr/internal/wire"
)

const (
	// looseSpanSize is how many bytes of messages outside chunks are read as one span.
	looseSpanSize = 1 << 20
	windowSize    = 32 << 10
)

// scanner indexes the records that no summary covers.
type scanner struct {
	*File
	isCut    bool // the file has no footer
	counts   map[uint16]uint64
	loose    Span // the messages outside chunks since the last span
	window   []byte
	windowAt int64
	plain    []byte
}

// scanGaps indexes what lies between the known spans, and from the last up to end.
func (f *File) scanGaps(end int64, isCut bool) error {
	s := scanner{File: f, isCut: isCut, counts: map[uint16]uint64{}}
	known, at := f.Spans, int64(len(Magic))
	f.Spans = make([]Span, 0, len(known))
	for _, span := range known {
		if err := s.scan(at, span.Offset); err != nil {
			return err
		}
		f.Spans = append(f.Spans, span)
		at = span.end() + span.indexLength
	}
	f.isIndexed = len(known) > 0
	if !f.isIndexed {
		f.counts = s.counts
	}
	return s.scan(at, end)
}

// scan indexes the records from at up to end or the end of the data. Damage goes
// to the faults; the error is for what makes the file unreadable.
func (s *scanner) scan(at, end int64) error {
	defer s.endLoose()
	for at < end {
		head, err := s.peek(Extent{at, min(prefixSize+messageHeaderSize, end-at)}, end)
		if err != nil {
			return err
		}
		op := opcode(head[0])
		if len(head) < prefixSize || op == 0 || le.Uint64(head[1:]) > uint64(end-at-prefixSize) {
			return s.stopAt(op, Extent{at, end - at})
		}
		record := Extent{at, prefixSize + int64(le.Uint64(head[1:]))}
		switch {
		case op == opMessage && record.Length >= prefixSize+messageHeaderSize:
			s.addLoose(record, parseMessage(head[prefixSize:]))
		case op == opMessage:
			return s.stopAt(op, record)
		case op == opDataEnd && record.Length >= prefixSize+crcSize:
			s.dataEnd, s.dataCRC = at, le.Uint32(head[prefixSize:])
			return nil
		case op == opFooter:
			return nil
		default:
			s.endLoose()
			if err := s.note(s.addRecord(op, record, end)); err != nil {
				return err
			}
		}
		at = record.end()
	}
	return nil
}

// peek returns the bytes of e, reading ahead up to end.
func (s *scanner) peek(e Extent, end int64) (data []byte, err error) {
	if e.Offset < s.windowAt || e.end() > s.windowAt+int64(len(s.window)) {
		s.windowAt = e.Offset
		ahead := min(windowSize, end-e.Offset, int64(s.Limit))
		if s.window, err = s.read(s.window, Extent{e.Offset, max(e.Length, ahead)}); err != nil {
			return nil, err
		}
	}
	return s.window[e.Offset-s.windowAt:][:e.Length], nil
}

// note keeps err if it is damage, and else returns it.
func (s *scanner) note(err error) error {
	if !errors.Is(err, fault.ErrCorrupt) {
		return err
	}
	s.Faults = append(s.Faults, err)
	return nil
}

// stopAt ends a scan at a record that is not whole.
func (s *scanner) stopAt(op opcode, rest Extent) error {
	s.endLoose()
	if op == opChunk {
		// Its damage is expected, and told below.
		if err := s.addChunk(Span{Extent: rest, kind: cutChunk}); errors.Is(err, wire.ErrLimit) {
			return err
		}
	}
	if s.isCut {
		s.Faults = append(s.Faults, fault.Truncated("it ends inside the record at byte %d", rest.Offset))
	} else {
		s.Faults = append(s.Faults, fault.Corrupt("the record at byte %d has a wrong opcode or length", rest.Offset))
	}
	return nil
}

func (s *scanner) addRecord(op opcode, record Extent, end int64) error {
	switch op {
	case opChunk:
		return s.addChunk(Span{Extent: record, kind: wholeChunk})
	case opAttachment, opMetadata:
		s.Extras = append(s.Extras, record)
	case opSchema, opChannel:
		data, err := s.peek(record, end)
		if err != nil {
			return err
		}
		return atByte("record", record.Offset, s.define(op, data[prefixSize:]))
	}
	return nil
}

// addChunk finds a chunk's definitions and times. Its header's times are not used,
// since those of a cut chunk cover messages that are lost.
func (s *scanner) addChunk(span Span) (err error) {
	s.Progress(float64(span.Offset) / float64(s.Size))
	s.plain, err = s.records(s.plain, &span)
	if err != nil {
		return atByte("chunk", span.Offset, err)
	}
	span.First, span.Size = math.MaxUint64, uint64(len(s.plain))
	err = eachRecord(s.plain, func(op opcode, body []byte) error {
		if op == opMessage {
			s.count(&span, parseMessage(body))
			return nil
		}
		return s.note(atByte("chunk", span.Offset, s.define(op, body)))
	})
	span.isPartial = err != nil
	if span.isScanned {
		s.Spans = append(s.Spans, span)
	}
	return atByte("chunk", span.Offset, err)
}

func (s *scanner) count(span *Span, m Message) {
	s.counts[m.Channel]++
	span.isScanned = true
	span.First, span.Last = min(span.First, m.LogTime), max(span.Last, m.LogTime)
}

func (s *scanner) addLoose(record Extent, m Message) {
	if s.loose.Length+record.Length > min(looseSpanSize, int64(s.Limit)) {
		s.endLoose()
		s.Progress(float64(record.Offset) / float64(s.Size))
	}
	if s.loose.Length == 0 {
		s.loose = Span{Extent: Extent{Offset: record.Offset}, First: math.MaxUint64, kind: looseMessages}
	}
	s.loose.Length += record.Length
	s.count(&s.loose, m)
}

func (s *scanner) endLoose() {
	if s.loose.Length > 0 {
		s.loose.Size = uint64(s.loose.Length)
		s.Spans = append(s.Spans, s.loose)
	}
	s.loose = Span{}
}
