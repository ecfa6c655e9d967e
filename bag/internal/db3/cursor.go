package db3

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// Query selects messages.
type Query struct {
	First, Last int64   // timestamps, both inclusive
	Without     []int64 // the ids of the topics to leave out
}

// Message is a row of the table of messages.
type Message struct {
	Topic, Timestamp int64
	Data             []byte
}

// Cursor reads messages by timestamp, and then by id. It serves one goroutine at a
// time, and takes no resources before the first read.
type Cursor struct {
	file  *File
	query Query
	conn  *connection
	rows  *sqlite3.Stmt
	steps int64 // rows read; without an index, keys passed
	// message is the one that step has moved to.
	message Message
	buffer  []byte
}

// Select returns a cursor, which must be closed.
func (f *File) Select(q Query) *Cursor {
	q.Without = slices.Sorted(slices.Values(q.Without))
	return &Cursor{file: f, query: q}
}

// Read calls visit with each further message while it returns true, and reports
// whether there may be more. The data is valid during the call only.
func (c *Cursor) Read(visit func(Message) bool) (more bool, err error) {
	err = c.file.guard(func() error {
		if err := c.prepare(); err != nil {
			return err
		}
		for {
			if found, err := c.step(); !found {
				return err
			}
			if !visit(c.message) {
				more = true
				return nil
			}
		}
	})
	return more, err
}

func (c *Cursor) prepare() (err error) {
	if c.conn != nil {
		return nil
	}
	c.conn, err = c.file.connect()
	if err != nil {
		return err
	}
	condition := `id = ?`
	if c.file.isIndexed {
		var ids []string
		for _, id := range c.query.Without {
			ids = append(ids, strconv.FormatInt(id, 10))
		}
		condition = fmt.Sprintf(`timestamp BETWEEN %d AND %d AND topic_id NOT IN (%s) ORDER BY timestamp, id`,
			c.query.First, c.query.Last, strings.Join(ids, ","))
	}
	c.rows, err = c.conn.prepare(`SELECT topic_id, timestamp, data FROM messages WHERE ` + condition)
	return err
}

// step moves to the next message, and reports whether there is one.
func (c *Cursor) step() (found bool, err error) {
	if c.file.isIndexed {
		c.steps++
		if c.steps > c.conn.maxRows {
			return false, errEndless
		}
		return c.stepRows()
	}
	for _, k := range c.file.keys[c.steps:] {
		c.steps++
		if _, unwanted := slices.BinarySearch(c.query.Without, k.topic); unwanted || k.timestamp < c.query.First || k.timestamp > c.query.Last {
			continue
		}
		if found, err := c.seek(k); found || err != nil && !c.file.isPastCut(err) {
			return found, err
		}
	}
	return false, nil
}

// seek moves to the message of k.
func (c *Cursor) seek(k key) (found bool, err error) {
	if k.offset != 0 {
		c.buffer, found, err = c.file.leaves.appendMessage(c.buffer[:0], k)
		c.message = Message{k.topic, k.timestamp, c.buffer}
		return found, err
	}
	_ = c.rows.Reset() // it repeats the error of the last step
	if err := c.rows.BindInt64(1, k.id); err != nil {
		return false, err
	}
	return c.stepRows()
}

func (c *Cursor) stepRows() (found bool, err error) {
	if !c.rows.Step() {
		return false, asDamage(c.rows.Err())
	}
	c.message = Message{c.rows.ColumnInt64(0), c.rows.ColumnInt64(1), c.rows.ColumnRawBlob(2)}
	return true, nil
}

// Close frees the cursor.
func (c *Cursor) Close() {
	if c.conn != nil {
		c.conn.close()
	}
}
