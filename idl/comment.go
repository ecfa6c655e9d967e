package idl

import (
	"regexp"
	"slices"
	"strings"
)

// comments follows those between two tokens, to tell which token each is about. It keeps
// slices of the text, marks included, since most are never asked for.
type comments struct {
	remark, lead commentRun
	previous     Position // of the earlier token
}

// commentRun is comments on adjacent lines.
type commentRun struct {
	from             string // the text from the first comment on
	size             int
	column, lastLine int
}

func (r commentRun) text() string { return r.from[:r.size] }

// add takes in the comment of the given size with which rest starts.
func (c *comments) add(rest string, size int, pos Position) {
	run := &c.lead
	continuesRemark := c.remark.size > 0 && pos.Line == c.remark.lastLine+1 && pos.Column == c.remark.column
	if pos.Line == c.previous.Line || continuesRemark {
		run = &c.remark
	}
	if run.size == 0 || pos.Line > run.lastLine+1 {
		*run = commentRun{from: rest, column: pos.Column}
	}
	run.size = len(run.from) - len(rest) + size
	run.lastLine = pos.Line + strings.Count(rest[:size], "\n")
}

// above returns the comments about a token on the given line. A blank line parts them from
// it, unless they are marked as documentation.
func (c *comments) above(line int) string {
	text := c.lead.text()
	if line > c.lead.lastLine+1 && !docMark.MatchString(text) {
		return ""
	}
	return text
}

var docMark = regexp.MustCompile(`^(/\*[*!]|//[/!])\s`)

// plainText returns a run of comments without its marks.
func plainText(run string) string {
	var lines []string
	for run = strings.TrimSpace(run); len(run) >= 2; run = strings.TrimSpace(run) {
		end, decoration := "\n", "/"
		if run[1] == '*' {
			end, decoration = "*/", "*"
		}
		var body string
		body, run, _ = strings.Cut(run[2:], end)
		for line := range strings.SplitSeq(body, "\n") {
			line = strings.Trim(strings.TrimSpace(line), "*")
			line = strings.TrimLeft(line, decoration+"!")
			lines = append(lines, strings.TrimPrefix(line, "< "))
		}
	}
	return joinLines(lines...)
}

// joinLines returns a Doc, with no space around its lines or itself.
func joinLines(lines ...string) string {
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// doc returns what is said of the declaration that was just read: above it, in @verbatim,
// and after it on its line.
func (p *parser) doc(notes *annotations) string {
	parts := append([]string{plainText(notes.comment)}, notes.verbatim...)
	parts = append(parts, plainText(p.remark))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// addVerbatim keeps the text of @verbatim(language="comment"), in which ROS 2 writes comments.
func (notes *annotations) addVerbatim(args []token) {
	var name string
	var text []byte
	isComment := false
	for _, t := range args {
		switch {
		case t.kind == wordToken:
			name = t.text
		case t.kind == stringToken && name == "language":
			isComment = t.text == `"comment"`
		case t.kind == stringToken && name == "text":
			text = append(text, commentEscapes.Replace(strings.TrimPrefix(t.text[:len(t.text)-1], `"`))...)
		}
	}
	if isComment {
		notes.verbatim = append(notes.verbatim, joinLines(strings.Split(string(text), "\n")...))
	}
}

// commentEscapes leaves other backslashes alone, so that no comment is a fault.
var commentEscapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\'`, "'", `\\`, `\`)
