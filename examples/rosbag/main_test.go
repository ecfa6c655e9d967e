package main

import (
	"database/sql"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPrintBag(t *testing.T) {
	const common = `
		CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT);
		CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);
		INSERT INTO topics VALUES (1, '/"on"', 'std_msgs/msg/Bool'), (2, '/joint', 'robot/msg/Joint');
		INSERT INTO messages VALUES (1, 1, 30, x'0001000001'), (2, 2, 20, x'0001000007'), (3, 1, 10, x'0001000009');`
	const (
		on    = `{"topic":"/\"on\"","type":"std_msgs/msg/Bool","timestamp":30,"message":{"data":true}}` + "\n"
		joint = `{"topic":"/joint","type":"robot/msg/Joint","timestamp":20,"message":{"id":7}}` + "\n"
	)
	for name, c := range map[string]struct{ tables, want, fault string }{
		"with definitions": {common + `
			CREATE TABLE message_definitions(topic_type TEXT, encoding TEXT, encoded_message_definition TEXT);
			INSERT INTO message_definitions VALUES ('robot/msg/Joint', 'ros2msg', 'uint8 id');`,
			joint + on, "first at 10: cdr: decode Bool.data"},
		"without": {common, on, `left out messages of "/joint"`},
		"no bag":  {`CREATE TABLE other(id);`, "", "reading it as a rosbag2 .db3"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "bag #1.db3")
			db, err := sql.Open("sqlite", path)
			if err != nil {
				t.Fatal(err)
			}
			if _, err = db.Exec(c.tables); errors.Join(err, db.Close()) != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			err = printBag(&out, path)
			if diff := cmp.Diff(c.want, out.String()); diff != "" || err == nil || !strings.Contains(err.Error(), c.fault) {
				t.Error(diff, err)
			}
		})
	}
}
