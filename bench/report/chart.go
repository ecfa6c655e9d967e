package report

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// Group is a row of a chart, with a value for each series.
type Group struct {
	Name   string
	Values []float64
}

// Chart is a bar chart of up to three series of speed-ups. Its axis is
// logarithmic and bars start at 1x, so a loss points left, as long as the equal gain.
type Chart struct {
	Title  string
	Series []string
	Groups []Group
}

const (
	chartWidth  = 760
	plotLeft    = 170
	plotRight   = chartWidth - 50
	plotTop     = 84
	barHeight   = 10
	groupMargin = 9
)

// The colours stay distinct under colour blindness.
var seriesColours = [...]string{"#0072b2", "#56b4e9", "#e69f00"}

// SVG draws the chart. It has a background of its own, for dark pages.
func (c Chart) SVG() string {
	all := []float64{1, 2}
	for _, g := range c.Groups {
		all = append(all, g.Values...)
	}
	low, high := math.Floor(math.Log2(slices.Min(all))), math.Ceil(math.Log2(slices.Max(all)))
	x := func(v float64) float64 { return plotLeft + (math.Log2(v)-low)/(high-low)*(plotRight-plotLeft) }
	groupHeight := len(c.Series)*barHeight + groupMargin
	bottom := plotTop + len(c.Groups)*groupHeight

	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	text := func(x float64, y, size int, anchor, content string) {
		line(`<text x="%.1f" y="%d" font-size="%d" text-anchor="%s">%s</text>`, x, y, size, anchor, html.EscapeString(content))
	}
	bar := func(x, width float64, y, series int) {
		line(`<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`, x, y, width, barHeight-1, seriesColours[series])
	}
	line(`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" fill="#1f2328">`, chartWidth, bottom+12)
	line(`<title>%s</title>`, html.EscapeString(c.Title))
	line(`<rect width="100%%" height="100%%" rx="6" fill="#fff"/>`)
	text(16, 26, 15, "start", c.Title)
	for i, name := range c.Series {
		left := float64(16 + 180*i)
		bar(left, 18, 41, i)
		text(left+24, 50, 12, "start", name)
	}
	for power := low; power <= high; power++ {
		v, colour := math.Exp2(power), "#d0d7de"
		if power == 0 {
			colour = "#1f2328"
		}
		line(`<path d="M%.1f %dV%d" stroke="%s"/>`, x(v), plotTop-6, bottom, colour)
		text(x(v), plotTop-11, 11, "middle", fmt.Sprintf("%gx", v))
	}
	for row, g := range c.Groups {
		top := plotTop + row*groupHeight
		text(16, top+len(c.Series)*barHeight/2+4, 13, "start", g.Name)
		for i, v := range g.Values {
			y := top + i*barHeight
			bar(min(x(1), x(v)), math.Abs(x(v)-x(1)), y, i)
			text(max(x(1), x(v))+4, y+barHeight-2, 10, "start", Ratio(v))
		}
	}
	line(`</svg>`)
	return out.String()
}
