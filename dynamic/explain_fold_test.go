package dynamic_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
)

func TestLongListsFold(t *testing.T) {
	type row struct{ Cells []int16 }
	rows := slices.Repeat([]row{{make([]int16, 1)}}, 100)
	rows[99].Cells = make([]int16, 50)
	codec := codecT(`struct Row { sequence<int16> cells; }; struct T { sequence<Row> rows; int8 end; };`)
	payload := append(must(cdr.Marshal(struct{ Rows []row }{rows})), 7)
	for name, c := range map[string]struct {
		codec   *dynamic.Codec
		payload []byte
		lines   int
		want    []string // the rows that are folded, and the last two
	}{
		"whole": {codec, payload, 71, []string{
			"136 rows[16..98] (folded: 664 bytes)", "836 rows[99].cells[16..48] (folded: 66 bytes)",
			"902 00 00 rows[99].cells[49] = 0 int16", "904 07 end = 7 int8",
		}},
		"cut": {codec, payload[:804], 52, []string{
			"136 rows[16..98] (folded: 664 bytes)",
			"800 32 00 00 00 rows[99].cells (fault: truncated: sequence length 50 needs at least 100 bytes, have 0)",
		}},
		"unfolded": {codec.Unfolded(), payload, 351, []string{"902 00 00 rows[99].cells[49] = 0 int16", "904 07 end = 7 int8"}},
	} {
		var out strings.Builder
		_ = c.codec.WriteExplanation(&out, c.payload, false)
		lines := slices.Collect(strings.Lines(out.String()))
		var got []string
		for i, line := range lines {
			if i >= len(lines)-2 || strings.Contains(line, "folded") {
				got = append(got, strings.Join(strings.Fields(line), " "))
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" || len(lines) != c.lines {
			t.Errorf("%s: %d lines, want %d\n%s", name, len(lines), c.lines, diff)
		}
	}
}
