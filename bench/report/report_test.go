package report

import (
	"encoding/xml"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFormats(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{Join(Number, 0.001, 0.25, 8.84, 52, 999.4, 999.6, 72028, 2097293, math.NaN()), "0 / 0.25 / 8.84 / 52 / 999 / 1k / 72k / 2.1M / -"},
		{Join(Ratio, 0.5, 1.234, 6.14, 250.4, math.NaN()), "0.50x / 1.23x / 6.1x / 250x / -"},
		{
			Table{Title: "T", Header: []string{"name", "ns"}, Rows: [][]string{{"a", "1234"}, {"mean"}}, Notes: []string{"N."}}.String(),
			"**T**\n\n| name |   ns |\n| ---- | ---: |\n| a    | 1234 |\n| mean |      |\n\nN.\n",
		},
	} {
		if diff := cmp.Diff(test.want, test.got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestReplaceSection(t *testing.T) {
	for _, test := range []struct{ name, page, want string }{
		{"replaces", "a\n<!-- x -->\nold\n<!-- /x -->\nb", "a\n<!-- x -->\n\nnew\n\n<!-- /x -->\nb"},
		{"keeps CRLF", "<!-- x -->\r\n<!-- /x -->", "<!-- x -->\r\n\r\nnew\r\n\r\n<!-- /x -->"},
		{"not closed", "<!-- x -->", ""},
		{"wrong order", "<!-- /x --><!-- x -->", ""},
	} {
		got, err := ReplaceSection(test.page, "x", "new\n")
		if got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestChartPointsLossesLeft(t *testing.T) {
	chart := Chart{Title: "a < b", Series: []string{"s"}, Groups: []Group{{"gain & more", []float64{2}}, {"loss", []float64{0.5}}}}
	type bar struct {
		X     float64 `xml:"x,attr"`
		Width string  `xml:"width,attr"`
	}
	var svg struct {
		Bars []bar `xml:"rect"`
	}
	if err := xml.Unmarshal([]byte(chart.SVG()), &svg); err != nil {
		t.Fatal(err)
	}
	// The background and the legend come first.
	if diff := cmp.Diff([]bar{{440, "270.0"}, {170, "270.0"}}, svg.Bars[2:]); diff != "" {
		t.Error(diff)
	}
}
