package bag

import (
	"cmp"
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/cdr/cdr/bag/internal/fault"
	"github.com/cdr/cdr/bag/internal/mcap"
)

type mcapStorage struct {
	file     *mcap.File
	channels []*Channel // by id; nil where there is none
}

func (b *Bag) openMCAP(content *io.SectionReader, progress func(float64)) (storage, []error, error) {
	file, err := mcap.Open(mcap.Source{Reader: content, Size: content.Size(), Limit: b.options.maxMemory, Progress: progress})
	if err != nil {
		return nil, nil, err
	}
	definitions := map[uint16]*definition{0: b.definitionOf(definitionKey{})}
	for id, s := range file.Schemas {
		definitions[id] = b.definitionOf(definitionKey{s.Name, s.Encoding, s.Data})
	}
	clear(file.Schemas) // each file of a split recording would keep the same text
	s := &mcapStorage{file: file}
	for _, id := range slices.Sorted(maps.Keys(file.Channels)) {
		c := file.Channels[id]
		s.channels = append(s.channels, make([]*Channel, int(id)-len(s.channels))...)
		s.channels = append(s.channels, b.channelOf(c.Topic, c.Encoding, c.Metadata, cmp.Or(definitions[c.SchemaID], definitions[0])))
	}
	return s, file.Faults, nil
}

func (s *mcapStorage) channel(id uint16) *Channel {
	if int(id) < len(s.channels) {
		return s.channels[id]
	}
	return nil
}

func (s *mcapStorage) timeRange() (first, last time.Time) {
	earliest, latest := uint64(math.MaxUint64), uint64(0)
	for i := range s.file.Spans {
		if span := &s.file.Spans[i]; !span.IsEmpty() {
			earliest, latest = min(earliest, span.First), max(latest, span.Last)
		}
	}
	if earliest > latest {
		return first, last
	}
	return timeOf(earliest), timeOf(latest)
}

func (s *mcapStorage) count(counts map[*Channel]uint64) error {
	byID, err := s.file.Counts()
	for id, count := range byID {
		counts[s.channel(id)] += count
	}
	return err
}

func (s *mcapStorage) verify(sel *selection) error { return s.file.Verify(sel.isWhole) }

func (s *mcapStorage) parts(sel *selection) []part {
	r := &mcapRead{mcapStorage: s, selection: sel}
	for _, c := range s.channels {
		r.selected = append(r.selected, sel.channels[c])
	}
	var parts []part
	for i := range s.file.Spans {
		span := &s.file.Spans[i]
		first, last := timeOf(span.First), timeOf(span.Last)
		if sel.overlaps(first, last) && (len(span.Channels) == 0 || slices.ContainsFunc(span.Channels, r.wants)) {
			fill := func(b *batch) (bool, error) { return false, r.fill(b, span) }
			parts = append(parts, part{first: first, size: span.Size, fill: fill})
		}
	}
	return parts
}

// mcapRead is one loop's view of a file.
type mcapRead struct {
	*mcapStorage
	selection *selection
	selected  []bool // by channel id
}

func (r *mcapRead) wants(id uint16) bool { return int(id) < len(r.selected) && r.selected[id] }

func (r *mcapRead) fill(b *batch, span *mcap.Span) (err error) {
	var orphans error
	b.data, err = r.file.Read(b.data, span, r.wants, func(m mcap.Message) error {
		c, logTime := r.channel(m.Channel), timeOf(m.LogTime)
		if c == nil && orphans == nil {
			orphans = fault.Corrupt("messages after byte %d are of channel %d, which is not defined", span.Offset, m.Channel)
		}
		if !r.wants(m.Channel) || !r.selection.overlaps(logTime, logTime) {
			return nil
		}
		return b.add(Message{Topic: c.Topic, Channel: c, LogTime: logTime, PublishTime: timeOf(m.PublishTime), Sequence: m.Sequence, Data: m.Data})
	})
	b.sort()
	return cmp.Or(err, orphans)
}
