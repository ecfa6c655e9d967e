package bag_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/ncruces/go-sqlite3"

	"github.com/cdr/cdr/bag"
)

// The tables are those of Dashing, whose files lack the index.
const (
	tables = `PRAGMA page_size = 512; PRAGMA synchronous = OFF;
CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT NOT NULL, type TEXT NOT NULL, serialization_format TEXT);
CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL, timestamp INTEGER NOT NULL, data BLOB NOT NULL);
INSERT INTO topics VALUES (1, '/a', 'std_msgs/String', 'cdr'), (2, '/b', 'std_msgs/String', 'cdr'), (3, '/c', 'std_msgs/String', 'cdr');`
	timeIndex = `CREATE INDEX timestamp_idx ON messages (timestamp ASC);`
)

func createDatabase(t testing.TB, setup string) (*sqlite3.Conn, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run_0.db3")
	conn := must(sqlite3.Open(path))
	check(t, conn.Exec(setup))
	return conn, path
}

func insert(t testing.TB, conn *sqlite3.Conn, samples []sample) {
	t.Helper()
	check(t, conn.Exec("BEGIN"))
	s, _, err := conn.Prepare(`INSERT INTO messages (topic_id, timestamp, data) SELECT id, ?, ? FROM topics WHERE name = ?`)
	check(t, err)
	for _, m := range samples {
		check(t, errors.Join(s.BindInt64(1, m.Time), s.BindBlob(2, []byte(m.Data)), s.BindText(3, m.Topic), s.Exec()))
	}
	check(t, errors.Join(s.Close(), conn.Exec("COMMIT")))
}

func databaseWith(t testing.TB, setup string, samples []sample) []byte {
	t.Helper()
	conn, path := createDatabase(t, setup)
	insert(t, conn, samples)
	check(t, conn.Close())
	return must(os.ReadFile(path))
}

func database(t testing.TB, samples []sample, indexed bool) []byte {
	t.Helper()
	if indexed {
		return databaseWith(t, tables+timeIndex, samples)
	}
	return databaseWith(t, tables, samples)
}

func TestDatabaseOfManyBatches(t *testing.T) {
	samples := randomSamples(6, 300, 20_000, 50)
	for _, indexed := range []bool{true, false} {
		if got := readClean(t, openBytes(t, database(t, samples, indexed))); !slices.Equal(inOrder(samples), got) {
			t.Errorf("indexed %v: got %d messages, not the %d that were written", indexed, len(got), len(samples))
		}
	}
}

func TestWriteAheadLogIsReadAndNothingChanges(t *testing.T) {
	samples := randomSamples(7, 40, 100, 0)
	conn, path := createDatabase(t, tables+timeIndex+`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;`)
	insert(t, conn, samples[:10])
	check(t, conn.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`))
	insert(t, conn, samples[10:])
	crashed := snapshot(filepath.Dir(path))
	check(t, conn.Close())

	for name, c := range map[string]struct {
		files map[string]string
		want  []sample
	}{
		"after a crash":  {crashed, samples},
		"with a cut log": {map[string]string{"run_0.db3": crashed["run_0.db3"], "run_0.db3-wal": crashed["run_0.db3-wal"][:700]}, samples[:10]},
		"closed":         {snapshot(filepath.Dir(path)), samples},
	} {
		dir := t.TempDir()
		for name, content := range c.files {
			save(t, filepath.Join(dir, name), []byte(content))
		}
		b := open(t, dir)
		if diff := cmp.Diff(c.want, readClean(t, b)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		check(t, b.Close())
		if !cmp.Equal(c.files, snapshot(dir)) {
			t.Errorf("%s: reading changed the folder", name)
		}
	}
}

func TestCutDatabase(t *testing.T) {
	samples := randomSamples(8, 30, 1500, 0)
	file := database(t, samples, true)
	for size := 50; size < len(file); size += 333 {
		got, errs := readBytes(file[:size])
		if len(errs) != 1 || !errors.Is(errs[0], bag.ErrTruncated) {
			t.Fatalf("cut at %d: got %v", size, errs)
		}
		if slices.ContainsFunc(got, func(s sample) bool { return !slices.Contains(samples, s) }) {
			t.Fatalf("cut at %d: got a wrong message", size)
		}
		if least := len(samples)*size/len(file) - 6; len(got) < least {
			t.Errorf("cut at %d of %d: got %d messages, want at least %d", size, len(file), len(got), least)
		}
	}
}

// A tree of three levels has its inner pages behind the first leaves.
func TestCutHidesTheInnerPages(t *testing.T) {
	samples := randomSamples(9, 400, 700, 0)
	conn, path := createDatabase(t, tables+timeIndex)
	insert(t, conn, samples[:40])
	early := len(must(os.ReadFile(path)))
	insert(t, conn, samples[40:])
	// The pages of late topics are lost too.
	check(t, conn.Exec(`INSERT INTO topics VALUES (4, '/late', printf('%2000s', 'x'), 'cdr')`))
	check(t, conn.Close())
	file := must(os.ReadFile(path))

	for _, size := range []int{early, early + 700, len(file) / 2} {
		got, errs := readBytes(file[:size])
		if len(errs) != 1 || !errors.Is(errs[0], bag.ErrTruncated) {
			t.Fatalf("cut at %d: got %v", size, errs)
		}
		if diff := cmp.Diff(inOrder(samples[:max(40, len(got))]), got); diff != "" {
			t.Errorf("cut at %d (-want +got):\n%s", size, diff)
		}
	}
}

func TestASmallLimitKeepsTheTables(t *testing.T) {
	if got := must(openBytes(t, database(t, randomSamples(8, 3, 20, 0), true), bag.MaxMemory(100)).Info()); got.Messages != 3 {
		t.Errorf("got %d messages, want 3", got.Messages)
	}
}

func TestForeignDatabases(t *testing.T) {
	for name, setup := range map[string]string{
		"other tables": `CREATE TABLE notes(text)`,
		"an endless view": strings.Replace(tables, "TABLE messages", "TABLE unused", 1) + `CREATE VIEW messages AS
			WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id, 1 topic_id, id timestamp, x'00' data FROM n WHERE id < 0`,
	} {
		conn, path := createDatabase(t, setup)
		check(t, conn.Close())
		if _, err := bag.Open(path); !errors.Is(err, bag.ErrFormat) || !strings.Contains(err.Error(), "not a rosbag2 database") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
