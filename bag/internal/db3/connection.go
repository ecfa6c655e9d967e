package db3

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/cdr/cdr/bag/internal/fault"
	"github.com/cdr/cdr/internal/wire"
)

// workingMemory is what SQLite may take beside the message that it reads.
const workingMemory = 16 << 20

// schemaLength is the least limit on a row. Under a lower one SQLite could drop the tables' own definitions.
const schemaLength = 512

// connection serves one goroutine at a time.
type connection struct {
	conn *sqlite3.Conn
	// maxRows is more than the file has room for. A forged tree can repeat its
	// pages without end.
	maxRows int64
}

func (f *File) connect() (*connection, error) {
	memory := min(int64(f.src.Limit), math.MaxInt32-workingMemory) + workingMemory
	// An exclusive connection keeps the index of the log in memory, not in a file.
	// A writable schema makes SQLite accept a file that is cut short.
	uri := "file:" + f.name + "?vfs=" + vfsName + "&mode=ro&_pragma=locking_mode(exclusive)&_pragma=writable_schema(on)"
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), memory), uri)
	if err != nil {
		return nil, err
	}
	conn.Limit(sqlite3.LIMIT_LENGTH, min(max(f.src.Limit, schemaLength), math.MaxInt32))
	// A view in place of a table could run any query.
	_, viewErr := conn.Config(sqlite3.DBCONFIG_ENABLE_VIEW, false)
	_, closeErr := conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
	if err := errors.Join(viewErr, closeErr); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &connection{conn, f.src.Database.Size() + f.src.Log.Size()}, nil
}

// with calls work with a connection of its own.
func (f *File) with(work func(*connection) error) error {
	return f.guard(func() error {
		c, err := f.connect()
		if err != nil {
			return err
		}
		defer c.close()
		return work(c)
	})
}

func (c *connection) close() {
	for _, s := range slices.Collect(c.conn.Stmts()) {
		_ = s.Close() // it repeats the error of its last step
	}
	_ = c.conn.Close() // nothing was written
}

// guard runs work, and turns the library's errors into ours. It reports a lack of
// memory by panicking.
func (f *File) guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.TooLarge(fmt.Sprintf("SQLite (%v)", cause), f.src.Limit)
		}
	}()
	err = work()
	if errors.Is(err, sqlite3.TOOBIG) {
		return fault.TooLarge("a row", f.src.Limit)
	}
	return err
}

func (c *connection) prepare(query string) (*sqlite3.Stmt, error) {
	s, _, err := c.conn.Prepare(query)
	if errors.Is(err, sqlite3.ERROR) { // a table or a column is missing
		return nil, wire.Errorf(fault.ErrFormat, "it is not a rosbag2 database: %q", err.Error())
	}
	return s, asDamage(err)
}

// each calls visit at each row of a query.
func (c *connection) each(query string, visit func(*sqlite3.Stmt)) error {
	s, err := c.prepare(query)
	if err != nil {
		return err
	}
	for rows := int64(0); s.Step(); rows++ {
		if rows > c.maxRows {
			return errEndless
		}
		visit(s)
	}
	return asDamage(s.Close())
}

var errEndless = fault.Corrupt("a table has more rows than the file has bytes")

// finds reports whether a query has a row.
func (c *connection) finds(query string) (found bool, err error) {
	err = c.each(query, func(*sqlite3.Stmt) { found = true })
	return found, err
}

func asDamage(err error) error {
	if errors.Is(err, sqlite3.CORRUPT) || errors.Is(err, sqlite3.NOTADB) {
		return fault.Corrupt("%q", err.Error()) // it may repeat the file's text
	}
	return err
}
