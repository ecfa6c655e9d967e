// Package db3 reads the SQLite files of rosbag2, in each of their schemas.
package db3

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/ncruces/go-sqlite3"

	"github.com/cdr/cdr/bag/internal/fault"
)

// Magic starts a file.
const Magic = "SQLite format 3\x00"

// Source is the bytes of a database, and the terms for reading them.
type Source struct {
	Database *io.SectionReader
	// Log is the write-ahead log, which after a crash holds the newest messages.
	// It is empty if there is none.
	Log *io.SectionReader
	// Limit is the most memory that a message may take.
	Limit int
}

// Topic is a row of the table of topics, with its definition if the file has one.
type Topic struct {
	ID                           int64
	Name, Type, Encoding         string
	QoS, Hash                    string
	DefinitionFormat, Definition string
}

// File is an open database. It is safe for concurrent use.
type File struct {
	Topics []Topic
	// First and Last are the range of the timestamps. Without messages, First is the greater.
	First, Last int64
	// Fault says why the end of the messages is lost, if it is.
	Fault error

	src  Source
	name string
	// keys lists the messages in order, for a file that lacks a usable index by time.
	keys      []key
	isIndexed bool
	// leaves is set if the file is cut short, and can be searched page by page.
	leaves *leaves
}

type key struct {
	timestamp, id, topic int64
	offset               int64 // of the row in the file, if leaves found it
}

var opened atomic.Uint64

// Open reads the topics of a database that starts with [Magic].
func Open(src Source) (*File, error) {
	f := &File{src: src, name: strconv.FormatUint(opened.Add(1), 10), First: math.MaxInt64, Last: math.MinInt64}
	if err := f.dropPartialPage(); err != nil {
		return nil, err
	}
	registerVFS()
	sources.Store(f.name, &f.src)
	err := f.with(func(c *connection) error {
		if err := f.readTopics(c); err != nil && (!f.isPastCut(err) || len(f.Topics) == 0) {
			return err
		}
		return f.readTimes(c)
	})
	if err != nil {
		sources.Delete(f.name)
		return nil, cmp.Or(f.Fault, err)
	}
	return f, nil
}

// isPastCut reports whether err is covered by the file's fault.
func (f *File) isPastCut(err error) bool { return f.Fault != nil && errors.Is(err, fault.ErrCorrupt) }

// Close frees the file, but not its source.
func (f *File) Close() error {
	sources.Delete(f.name)
	return nil
}

// dropPartialPage notices a file that is cut short. SQLite would fill half a page
// with zeros, and so give wrong data. See sqlite.org/fileformat.html, 1.3.
func (f *File) dropPartialPage() error {
	var header [100]byte
	size := f.src.Database.Size()
	if size < int64(len(header)) {
		return fault.Truncated("it ends inside its header")
	}
	if _, err := f.src.Database.ReadAt(header[:], 0); err != nil {
		return err
	}
	pageSize, pages := int64(binary.BigEndian.Uint16(header[16:])), int64(binary.BigEndian.Uint32(header[28:]))
	if pageSize <= 1 {
		pageSize = 1 << 16
	}
	f.src.Database = io.NewSectionReader(f.src.Database, 0, size-size%pageSize)
	if f.src.Log.Size() == 0 && size < pages*pageSize {
		f.Fault = fault.Truncated("it has %d of its %d bytes", size, pages*pageSize)
		// A free page may still hold rows that were deleted.
		if freePages := binary.BigEndian.Uint32(header[36:]); freePages == 0 {
			f.leaves = &leaves{file: f.src.Database, pageSize: pageSize, usable: pageSize - int64(header[20]), limit: f.src.Limit}
		}
	}
	return nil
}

func (f *File) readTopics(c *connection) error {
	definitions := map[string]row{}
	hasDefinitions, err := c.finds(`SELECT 1 FROM sqlite_schema WHERE name = 'message_definitions'`)
	if hasDefinitions {
		err = c.each(`SELECT * FROM message_definitions`, func(s *sqlite3.Stmt) {
			definition := rowOf(s)
			definitions[definition["topic_type"]] = definition
		})
	}
	if err != nil && !f.isPastCut(err) {
		return err
	}
	return c.each(`SELECT id, * FROM topics`, func(s *sqlite3.Stmt) {
		topic := rowOf(s)
		definition, ok := definitions[topic["type"]]
		if !ok { // that of a service's events is filed under the service
			definition = definitions[strings.TrimSuffix(topic["type"], "_Event")]
		}
		f.Topics = append(f.Topics, Topic{
			ID: s.ColumnInt64(0), Name: topic["name"], Type: topic["type"], Encoding: topic["serialization_format"],
			QoS: topic["offered_qos_profiles"], Hash: topic["type_description_hash"],
			DefinitionFormat: definition["encoding"], Definition: definition["encoded_message_definition"],
		})
	})
}

// row holds columns by name, so that one which an older schema lacks is empty.
type row map[string]string

func rowOf(s *sqlite3.Stmt) row {
	r := row{}
	for i := range s.ColumnCount() {
		r[s.ColumnName(i)] = s.ColumnText(i)
	}
	return r
}

func (f *File) readTimes(c *connection) error {
	hasIndex, err := c.finds(`SELECT 1 FROM sqlite_schema WHERE name = 'timestamp_idx'`)
	if err != nil {
		return err
	}
	if hasIndex && f.Fault == nil {
		const query = `SELECT (SELECT min(timestamp) FROM messages), (SELECT max(timestamp) FROM messages)`
		err := c.each(query, func(s *sqlite3.Stmt) {
			if s.ColumnType(0) != sqlite3.NULL {
				f.First, f.Last = s.ColumnInt64(0), s.ColumnInt64(1)
			}
		})
		if err == nil {
			f.isIndexed = true
			return nil
		}
	}
	// SQLite's own sort would spill every payload to a file, and yield nothing of a damaged one.
	err = c.each(`SELECT timestamp, id, topic_id FROM messages NOT INDEXED`, func(s *sqlite3.Stmt) {
		f.keys = append(f.keys, key{timestamp: s.ColumnInt64(0), id: s.ColumnInt64(1), topic: s.ColumnInt64(2)})
	})
	if errors.Is(err, fault.ErrCorrupt) {
		f.Fault = cmp.Or(f.Fault, err)
		err = f.searchLeaves()
	}
	slices.SortFunc(f.keys, func(a, b key) int { return cmp.Or(cmp.Compare(a.timestamp, b.timestamp), cmp.Compare(a.id, b.id)) })
	if len(f.keys) > 0 {
		f.First, f.Last = f.keys[0].timestamp, f.keys[len(f.keys)-1].timestamp
	}
	return err
}

// searchLeaves takes the messages that the pages of a cut file hold, if SQLite has reached fewer.
func (f *File) searchLeaves() error {
	if f.leaves == nil {
		return nil
	}
	keys, err := f.leaves.keys(f.Topics)
	if len(keys) > len(f.keys) {
		f.keys = keys
	}
	return err
}

// Counts returns the number of messages of each topic.
func (f *File) Counts() (map[int64]uint64, error) {
	counts := map[int64]uint64{}
	if !f.isIndexed {
		for _, k := range f.keys {
			counts[k.topic]++
		}
		return counts, nil
	}
	return counts, f.with(func(c *connection) error {
		return c.each(`SELECT topic_id FROM messages`, func(s *sqlite3.Stmt) { counts[s.ColumnInt64(0)]++ })
	})
}
