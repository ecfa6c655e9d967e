package bag

import (
	"cmp"
	"io"
	"math"
	"time"

	"github.com/cdr/cdr/bag/internal/db3"
	"github.com/cdr/cdr/bag/internal/fault"
)

// sqliteBatchSize is how many bytes of messages are fetched at once.
const sqliteBatchSize = 512 << 10

type sqliteStorage struct {
	file     *db3.File
	channels map[int64]*Channel // by id
}

func (b *Bag) openSQLite(path string, content *io.SectionReader) (storage, []error, error) {
	log, err := b.openLog(path)
	if err != nil {
		return nil, nil, err
	}
	file, err := db3.Open(db3.Source{Database: content, Log: log, Limit: b.options.maxMemory})
	if err != nil {
		return nil, nil, err
	}
	b.cleanup = append(b.cleanup, file.Close)
	s := &sqliteStorage{file: file, channels: map[int64]*Channel{}}
	for _, t := range file.Topics {
		metadata := map[string]string{qosKey: t.QoS}
		if t.Hash != "" {
			metadata[hashKey] = t.Hash
		}
		// Dashing's column may be null.
		s.channels[t.ID] = b.channelOf(t.Name, cmp.Or(t.Encoding, cdrEncoding), metadata, b.definitionOf(definitionKey{t.Type, t.DefinitionFormat, t.Definition}))
	}
	if file.Fault != nil {
		return s, []error{file.Fault}, nil
	}
	return s, nil, nil
}

func (s *sqliteStorage) timeRange() (first, last time.Time) {
	if s.file.First > s.file.Last {
		return first, last
	}
	return time.Unix(0, s.file.First), time.Unix(0, s.file.Last)
}

func (s *sqliteStorage) count(counts map[*Channel]uint64) error {
	byID, err := s.file.Counts()
	for id, count := range byID {
		counts[s.channels[id]] += count
	}
	return err
}

func (s *sqliteStorage) verify(*selection) error { return nil }

func (s *sqliteStorage) parts(sel *selection) []part {
	first, last := s.timeRange()
	if first.IsZero() || !sel.overlaps(first, last) {
		return nil
	}
	query := db3.Query{First: math.MinInt64, Last: math.MaxInt64}
	if sel.start.After(first) {
		first, query.First = sel.start, sel.start.UnixNano()
	}
	if !sel.end.After(last) {
		query.Last = sel.end.UnixNano() - 1
	}
	for id, c := range s.channels {
		if !sel.channels[c] {
			query.Without = append(query.Without, id)
		}
	}
	rows := s.file.Select(query)
	fill := func(b *batch) (bool, error) { return s.fill(b, rows) }
	return []part{{first: first, size: sqliteBatchSize, fill: fill, close: rows.Close}}
}

func (s *sqliteStorage) fill(b *batch, rows *db3.Cursor) (more bool, err error) {
	var skipped error
	more, err = rows.Read(func(row db3.Message) bool {
		c, at := s.channels[row.Topic], time.Unix(0, row.Timestamp)
		if c == nil {
			skipped = fault.Corrupt("a message at %d is of topic %d, which is not defined", row.Timestamp, row.Topic)
			return true
		}
		start := len(b.data)
		b.data = append(b.data, row.Data...)
		data := b.data[start:len(b.data):len(b.data)]
		skipped = cmp.Or(b.add(Message{Topic: c.Topic, Channel: c, LogTime: at, PublishTime: at, Data: data}), skipped)
		return b.size() < sqliteBatchSize
	})
	return more, cmp.Or(err, skipped)
}
