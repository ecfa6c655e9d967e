package bag_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/bag"
)

func TestFolders(t *testing.T) {
	want := []sample{{"/a", 1, "1"}, {"/b", 2, "2"}, {"/a", 3, "first of a tie"}, {"/a", 3, "second of a tie"}}
	second, tenth := []sample{want[1], want[2]}, []sample{want[0], want[3]}
	mcap2, mcap10 := written(t, second, 1), written(t, tenth, 1)
	packed := func(samples []sample) (result []sample) {
		for _, s := range samples {
			result = append(result, sample{s.Topic, s.Time, string(compressed([]byte(s.Data)))})
		}
		return result
	}
	listing := func(paths ...string) []byte {
		return []byte("rosbag2_bagfile_information:\n  version: 4\n  relative_file_paths:\n    - " + strings.Join(paths, "\n    - ") + "\n")
	}
	type files = map[string][]byte
	for _, c := range []struct {
		name  string
		files files
		want  []sample
		err   error
	}{
		{"no metadata", files{"r_2.mcap": mcap2, "r_10.mcap": mcap10, "._r_2.mcap": []byte("macOS"), "notes.txt": nil}, want, nil},
		{"empty metadata", files{"metadata.yaml": nil, "r_2.mcap": mcap2, "r_10.mcap": mcap10}, want, nil},
		{"listed files only", files{"metadata.yaml": listing("old/z.mcap", "../../a.mcap", "a.mcap"), "z.mcap": mcap2, "a.mcap": mcap10, "b.mcap": mcap2}, want, nil},
		{
			"metadata saved on Windows",
			files{"metadata.yaml": []byte("\uFEFF" + strings.ReplaceAll(string(listing(`old\z.mcap`, "a.mcap")), "\n", " # note\r\n")), "z.mcap": mcap2, "a.mcap": mcap10}, want, nil,
		},
		{"compressed files", files{"r_2.mcap": mcap2, "r_2.mcap.zstd": compressed(mcap2), "r_10.db3.zstd": compressed(database(t, tenth, true))}, want, nil},
		{"compressed messages", files{"r_2.db3": database(t, packed(second), true), "r_10.mcap": written(t, packed(tenth), 1)}, want, nil},
		{"a missing file", files{"metadata.yaml": listing("gone.mcap", "a.mcap"), "a.mcap": mcap10}, tenth, fs.ErrNotExist},
		{"an empty last file", files{"r_0.mcap": mcap10, "r_1.mcap": nil}, tenth, bag.ErrTruncated},
		{"bad metadata", files{"metadata.yaml": []byte("a: [\n"), "a.mcap": mcap2}, nil, bag.ErrCorrupt},
		{"no recording", files{"notes.txt": nil}, nil, bag.ErrFormat},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir, temporary := t.TempDir(), t.TempDir()
			t.Setenv("TMPDIR", temporary)
			for name, content := range c.files {
				save(t, filepath.Join(dir, name), content)
			}
			before := snapshot(dir)
			var got []sample
			b, err := bag.Open(dir)
			if err == nil {
				var errs []error
				got, errs = readAll(b)
				err = errors.Join(append(errs, b.Close())...)
			}
			if diff := cmp.Diff(c.want, got); diff != "" || !errors.Is(err, c.err) {
				t.Errorf("got %v, want %v; (-want +got):\n%s", err, c.err, diff)
			}
			if !cmp.Equal(before, snapshot(dir)) || len(snapshot(temporary)) > 0 {
				t.Error("reading left or changed a file")
			}
		})
	}
}

func TestCutCompressedFile(t *testing.T) {
	samples := randomSamples(9, 500, 2000, 0)
	file := compressed(written(t, samples, 50, bag.Compress(bag.Uncompressed)))
	got, errs := readBytes(file[:len(file)*3/4])
	if len(got) < len(samples)/3 || !cmp.Equal(samples[:len(got)], got) || len(errs) != 1 || !errors.Is(errs[0], bag.ErrTruncated) {
		t.Errorf("got %d of %d messages, and %v", len(got), len(samples), errs)
	}
	_, errs = readBytes(file[:20])
	if len(errs) != 1 || !strings.Contains(errs[0].Error(), "its zstd stream ends early") {
		t.Errorf("cut in the first block: got %v", errs)
	}
}
