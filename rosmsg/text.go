package rosmsg

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// cursor is a place in one line of a file.
type cursor struct {
	file   string
	number int
	line   string
	offset int
}

func (c *cursor) rest() string { return c.line[c.offset:] }

func (c *cursor) errorf(format string, args ...any) error {
	return c.fault(nil, format, args...)
}

func (c *cursor) fault(cause error, format string, args ...any) error {
	return &Error{c.file, max(c.number, 1), utf8.RuneCountInString(c.line[:c.offset]) + 1, fmt.Sprintf(format, args...), cause}
}

// until takes the text up to the first rune that stop accepts.
func (c *cursor) until(stop func(rune) bool) string {
	text := c.rest()
	if end := strings.IndexFunc(text, stop); end >= 0 {
		text = text[:end]
	}
	c.offset += len(text)
	return text
}

func (c *cursor) skipSpace() { c.until(func(r rune) bool { return !unicode.IsSpace(r) }) }

// accept takes a token if it comes next, after any space.
func (c *cursor) accept(token string) bool {
	ahead := *c
	ahead.skipSpace()
	if !strings.HasPrefix(ahead.rest(), token) {
		return false
	}
	c.offset = ahead.offset + len(token)
	return true
}

// atEnd skips space and reports whether at most a comment is left.
func (c *cursor) atEnd() bool {
	c.skipSpace()
	return c.rest() == "" || c.rest()[0] == '#'
}

// section is one definition of a concatenated text. The first has no heading.
type section struct {
	heading cursor // at the name; its number is that of the line before body
	name    string
	isIDL   bool
	body    string
}

// lines yields the start of each line of the body, with the offset of the next.
func (s *section) lines() iter.Seq2[cursor, int] {
	return func(yield func(cursor, int) bool) {
		c, end := cursor{file: s.heading.file, number: s.heading.number}, 0
		for line := range strings.Lines(s.body) {
			c.number++
			// Files that were joined with cat keep their byte order marks.
			c.line = strings.TrimPrefix(strings.TrimSuffix(line, "\n"), "\uFEFF")
			end += len(line)
			if !yield(c, end) {
				return
			}
		}
	}
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// splitSections cuts text at each line of "=" signs and the heading after it.
func splitSections(file, text string) ([]section, error) {
	whole := section{heading: cursor{file: file}, body: newlines.Replace(text)}
	sections := []section{{heading: whole.heading}}
	start, needHeading := 0, false
	for c, end := range whole.lines() {
		current := &sections[len(sections)-1]
		switch trimmed := strings.TrimSpace(c.line); {
		case strings.Contains(trimmed, "\x00"):
			return nil, c.errorf("the text holds a NUL byte; save it as UTF-8")
		case len(trimmed) >= 3 && strings.Trim(trimmed, "=") == "":
			needHeading = true
		case heading.MatchString(trimmed) && (needHeading || strings.HasSuffix(strings.TrimSpace(current.body), "===")):
			if !needHeading {
				current.body = withoutSeparator(current.body)
			}
			c.until(func(r rune) bool { return r == ':' })
			c.accept(":")
			c.skipSpace()
			sections = append(sections, section{heading: c, name: c.word(), isIDL: strings.HasPrefix(trimmed, "IDL")})
			start, needHeading = end, false
		case !needHeading:
			current.body = whole.body[start:end]
		case !c.atEnd():
			return nil, c.errorf("expected a heading such as \"MSG: pkg/Name\" after the separator")
		}
	}
	return sections, nil
}

var (
	heading        = regexp.MustCompile(`^(MSG|SRV|ACTION|IDL):`)
	serviceHeading = regexp.MustCompile(`^\s*=+\s+(SRV|ACTION):`) // at the start of a text
)

// withoutSeparator drops the separator that ends the last line of a file which had no
// final line break.
func withoutSeparator(body string) string {
	body = strings.TrimRightFunc(body, unicode.IsSpace)
	if text, ok := strings.CutSuffix(body, separator); ok {
		return text
	}
	return strings.TrimRight(body, "=")
}

// word returns the text up to the next space or comment, without taking it.
func (c *cursor) word() string {
	ahead := *c
	return ahead.until(func(r rune) bool { return unicode.IsSpace(r) || r == '#' })
}

// typeName returns the name in the heading of s.
func (s *section) typeName() (typeName, error) {
	// DDS Record & Replay puts this before the names of some sections.
	text := s.name
	if strings.Count(text, "/") == 3 {
		text = strings.TrimPrefix(text, "fastdds/")
	}
	name, err := parseName(text)
	if err != nil {
		return name, s.heading.fault(err, "%v", err)
	}
	return name, nil
}
