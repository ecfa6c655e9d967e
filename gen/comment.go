package gen

import (
	"strconv"
	"strings"
	"unicode"
)

// comment returns text as the lines of a Go comment, in which it can be nothing but text.
func comment(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimRight(strings.Map(visible, line), " ")
		// gofmt would turn these into build constraints, or go vet take them for broken ones.
		if strings.Contains(line, "+build") || strings.Contains(line, "go:build") {
			line = strconv.Quote(line)
		}
		out.WriteString("// " + line + "\n")
	}
	return out.String()
}

// visible turns what Go source cannot hold, or an editor would not show, into a space.
func visible(r rune) rune {
	if !unicode.IsPrint(r) {
		return ' '
	}
	return r
}
