package bag_test

import (
	"testing"
)

func TestParseTime(t *testing.T) {
	const first, last = 1_700_000_000_000_000_001, 1_700_000_100_000_000_000
	b := openBytes(t, written(t, []sample{{"/a", first, ""}, {"/a", last, ""}}, 1))
	for text, want := range map[string]int64{
		"0":                           0,
		"1m30s":                       first + 90e9,
		" +0.5s ":                     first + 5e8,
		"-0s":                         last,
		"-10s":                        last - 10e9,
		"1700000000123456789":         1700000000123456789,
		"1700000000.123456789":        1700000000123456789,
		"1700000001.":                 1700000001e9,
		"2023-11-14T22:13:20.5Z":      1700000000_5e8,
		"2023-11-14 23:13:20.5+01:00": 1700000000_5e8,
	} {
		if got, err := b.ParseTime(text); err != nil || got.UnixNano() != want {
			t.Errorf("%q: got %d and %v, want %d", text, got.UnixNano(), err, want)
		}
	}
	for _, text := range []string{"", ".", "10", "2.5", "1700000000", "1700000000123", "1,5s", "2023-11-14T22:13:20", "soon"} {
		if got, err := b.ParseTime(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
