// Command rosbag prints a rosbag2 recording in SQLite form as JSON lines.
//
//	go run . recording_0.db3
package main

import (
	"bufio"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite"

	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/rosmsg"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: rosbag FILE.db3")
		os.Exit(2)
	}
	if err := printBag(os.Stdout, os.Args[1]); err != nil {
		fmt.Fprintf(os.Stderr, "rosbag: %s: %v\n", os.Args[1], err)
		os.Exit(1)
	}
}

// topic is what the messages of one topic share.
type topic struct {
	name   string
	prefix []byte // of each line
	codec  *dynamic.Codec
	err    error // why there is no codec
}

// printBag prints every message that it can, and returns why it left out others.
func printBag(w io.Writer, path string) (err error) {
	db, err := open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	topics, err := readTopics(db)
	if err != nil {
		return fmt.Errorf("reading it as a rosbag2 .db3: %w", err)
	}

	rows, err := db.Query(`SELECT topic_id, timestamp, data FROM messages ORDER BY timestamp, id`)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	var line []byte
	var faults []error
	reported := map[int64]bool{}
	for rows.Next() {
		var id, timestamp int64
		var payload sql.RawBytes
		if err := rows.Scan(&id, &timestamp, &payload); err != nil {
			return errors.Join(err, rows.Close())
		}
		t, known := topics[id]
		if !known {
			t.err = fmt.Errorf("topic %d is not declared", id)
		}
		if t.err == nil {
			line = fmt.Appendf(append(line[:0], t.prefix...), `"timestamp":%d,"message":`, timestamp)
			line, t.err = t.codec.AppendJSON(line, payload)
		}
		if t.err == nil {
			line = append(line, "}\n"...)
			_, _ = out.Write(line) // Flush reports a failure
		} else if !reported[id] {
			reported[id] = true
			faults = append(faults, fmt.Errorf("left out messages of %q, first at %d: %w", t.name, timestamp, t.err))
		}
	}
	return errors.Join(append(faults, rows.Err(), out.Flush())...)
}

func open(path string) (*sql.DB, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/"), RawQuery: "mode=ro"}
	return sql.Open("sqlite", uri.String())
}

func readTopics(db *sql.DB) (map[int64]topic, error) {
	query := `SELECT id, name, type, '', '' FROM topics`
	// Recordings hold their definitions since ROS 2 Iron.
	var hasDefinitions bool
	if err := db.QueryRow(`SELECT count(*) FROM sqlite_master WHERE name = 'message_definitions'`).Scan(&hasDefinitions); err != nil {
		return nil, err
	}
	if hasDefinitions {
		query = `SELECT t.id, t.name, t.type, coalesce(d.encoding, ''), coalesce(d.encoded_message_definition, '')
			FROM topics t LEFT JOIN message_definitions d ON d.topic_type = t.type`
	}
	rows, err := db.Query(query)
	if err != nil {
		return nil, err
	}
	topics := map[int64]topic{}
	for rows.Next() {
		var id int64
		var t topic
		var typeName, encoding, definition string
		if err := rows.Scan(&id, &t.name, &typeName, &encoding, &definition); err != nil {
			return nil, errors.Join(err, rows.Close())
		}
		fields, err := json.Marshal(map[string]string{"topic": t.name, "type": typeName})
		if err != nil {
			return nil, errors.Join(err, rows.Close())
		}
		t.prefix = append(fields[:len(fields)-1], ',')
		t.codec, t.err = newCodec(typeName, encoding, definition)
		topics[id] = t
	}
	return topics, rows.Err()
}

func newCodec(typeName, encoding, definition string) (*dynamic.Codec, error) {
	if encoding != "" && encoding != "unknown" {
		return dynamic.ForRecord(typeName, encoding, definition)
	}
	t, err := rosmsg.Standard(typeName)
	if err != nil {
		return nil, err
	}
	return dynamic.New(t)
}
