package report

import (
	"fmt"
	"strings"
)

// ReplaceSection returns page with body between <!-- name --> and <!-- /name -->.
func ReplaceSection(page, name, body string) (string, error) {
	opening, closing := "<!-- "+name+" -->", "<!-- /"+name+" -->"
	before, rest, opened := strings.Cut(page, opening)
	_, after, closed := strings.Cut(rest, closing)
	if !opened || !closed {
		return "", fmt.Errorf("no %s followed by %s", opening, closing)
	}
	newline := "\n"
	if strings.HasPrefix(rest, "\r\n") {
		newline = "\r\n"
	}
	body = strings.ReplaceAll("\n\n"+strings.TrimSpace(body)+"\n\n", "\n", newline)
	return before + opening + body + closing + after, nil
}
