// Package report formats results as Markdown tables and an SVG chart.
package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Table is a table of results. Its first column names the row.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
	Notes  []string // paragraphs below the table
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// String returns Markdown that also lines up on a terminal.
func (t Table) String() string {
	widths := make([]int, len(t.Header))
	for _, row := range append([][]string{t.Header}, t.Rows...) {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell), 3)
		}
	}
	rule := make([]string, len(widths))
	for i, width := range widths {
		rule[i] = strings.Repeat("-", width-1) + ":"
	}
	rule[0] = strings.Repeat("-", widths[0])

	var out strings.Builder
	if t.Title != "" {
		fmt.Fprintf(&out, "**%s**\n\n", t.Title)
	}
	for _, row := range append([][]string{t.Header, rule}, t.Rows...) {
		for i, width := range widths {
			cell := ""
			if i < len(row) {
				cell = row[i]
			}
			if i == 0 {
				width = -width
			}
			fmt.Fprintf(&out, "| %*s ", width, cell)
		}
		out.WriteString("|\n")
	}
	for _, note := range t.Notes {
		fmt.Fprintf(&out, "\n%s\n", note)
	}
	return out.String()
}

// Number formats a time or a count with up to three digits and k, M or G.
// Like the other formats, it shows a figure that was not measured as "-".
func Number(v float64) string {
	if math.IsNaN(v) {
		return "-"
	}
	units := []string{"", "k", "M", "G"}
	for ; v >= 999.5 && len(units) > 1; v /= 1000 {
		units = units[1:]
	}
	return strconv.FormatFloat(math.Round(v*100)/100, 'g', 3, 64) + units[0]
}

// Ratio formats a factor.
func Ratio(v float64) string {
	switch {
	case math.IsNaN(v):
		return "-"
	case v < 2:
		return fmt.Sprintf("%.2fx", v)
	case v < 100:
		return fmt.Sprintf("%.1fx", v)
	}
	return fmt.Sprintf("%.0fx", v)
}

// Join formats several figures for one cell.
func Join(format func(float64) string, values ...float64) string {
	cells := make([]string, len(values))
	for i, v := range values {
		cells[i] = format(v)
	}
	return strings.Join(cells, " / ")
}
