package idl

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	stringToken
	charToken
	symbolToken
	// trailerToken is XTypes' annotation after a declaration: "long id; //@key".
	trailerToken
	// invalidToken holds a complaint, which counts only outside a skipped #if.
	invalidToken
)

type token struct {
	kind      tokenKind
	lineStart bool // first on its line
	spaced    bool // after a space or a comment
	text      string
	pos       Position
	comment   string // the comments above it, marks included
	remark    string // those after it on its line; see [input.take]
}

func (t token) String() string {
	if t.kind == endToken {
		return "nothing more"
	}
	return fmt.Sprintf("%.60q", t.text)
}

type lexer struct {
	rest     string
	pos      Position
	last     token
	comments comments // those before last
}

var trailer = regexp.MustCompile(`^//@([A-Za-z_-]+)(?:\s*\((.*)\)|\s+(\w+))?\s*$`)

const byteOrderMark = '\uFEFF'

func newLexer(name, text string) *lexer {
	text = strings.TrimPrefix(text, string(byteOrderMark))
	return &lexer{rest: withPlainNewlines(text), pos: Position{name, 1, 1}}
}

// withPlainNewlines copies text only if it has a carriage return.
func withPlainNewlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// tokensAt yields the tokens of text, all of them at pos.
func tokensAt(pos Position, text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		l := newLexer(pos.File, text)
		for t := l.next(); t.kind != endToken; t = l.next() {
			t.pos = pos
			if !yield(t) {
				return
			}
		}
	}
}

func (l *lexer) take(n int) string {
	text := l.rest[:n]
	l.rest = l.rest[n:]
	lastLine := text
	if end := strings.LastIndexByte(text, '\n'); end >= 0 {
		l.pos.Line += strings.Count(text, "\n")
		l.pos.Column, lastLine = 1, text[end+1:]
	}
	l.pos.Column += utf8.RuneCountInString(lastLine)
	return text
}

func (l *lexer) next() token {
	t := token{lineStart: l.last.pos.Line == 0}
	l.comments = comments{previous: l.last.pos}
	for l.rest != "" {
		r, size := utf8.DecodeRuneInString(l.rest)
		switch {
		case r == ' ':
			size = len(l.rest) - len(strings.TrimLeft(l.rest, " "))
		case unicode.IsSpace(r) || r == byteOrderMark:
			t.lineStart = t.lineStart || r == '\n'
		case strings.HasPrefix(l.rest, "\\\n"):
			size = 2
		case strings.HasPrefix(l.rest, "//"):
			comment, _, _ := strings.Cut(l.rest, "\n")
			size = len(comment)
			if l.mayTrail() && strings.HasPrefix(comment, "//@") {
				// Another comment may follow on the line, unless the slashes are in an argument.
				first, _, _ := strings.Cut(comment[2:], "//")
				for _, text := range []string{comment[:2+len(first)], comment} {
					if isTrailer(text) {
						return l.emit(t, trailerToken, len(text))
					}
				}
			}
			if swallowsCode(comment, l.rest[size:]) {
				t.lineStart = true // so that no directive passes over it
				return l.invalid(t, size, "this comment ends in a backslash, so some compilers drop the next line and others keep it; remove the backslash")
			}
			l.comments.add(l.rest, size, l.pos)
		case strings.HasPrefix(l.rest, "/*"):
			end := strings.Index(l.rest[2:], "*/")
			if end < 0 {
				return l.invalid(t, len(l.rest), "comment is not closed")
			}
			size = end + 4
			l.comments.add(l.rest, size, l.pos)
		default:
			t.comment = l.comments.above(l.pos.Line)
			return l.scan(t, r, size)
		}
		t.spaced = true
		l.take(size)
	}
	t.lineStart = true
	return l.emit(t, endToken, 0)
}

// swallowsCode reports whether a C preprocessor would join code to a line comment. The
// parser of ROS 2 would not.
func swallowsCode(comment, after string) bool {
	if !strings.HasSuffix(strings.TrimRight(comment, " \t"), `\`) {
		return false
	}
	next, _, _ := strings.Cut(strings.TrimPrefix(after, "\n"), "\n")
	next = strings.TrimSpace(next)
	return next != "" && !strings.HasPrefix(next, "//")
}

// mayTrail tells an annotation from one that is commented out: it follows a
// declaration or another annotation on its line, or stands right below another.
func (l *lexer) mayTrail() bool {
	trails := l.last.kind == trailerToken
	return (trails || l.last.text == ";") && l.last.pos.Line == l.pos.Line ||
		trails && l.last.pos.Line+1 == l.pos.Line && l.last.pos.Column == l.pos.Column
}

func isTrailer(comment string) bool {
	parts := trailer.FindStringSubmatch(comment)
	if parts == nil {
		return false
	}
	// Without parentheses, only the forms that vendors write count: "//@unit m" is prose.
	switch name := strings.ToLower(parts[1]); name {
	case "id", "extensibility", "top-level":
		return parts[2]+parts[3] != ""
	case "default", "unit", "min", "max", "range", "value", "position":
		return parts[2] != ""
	default:
		return isBuiltin(name) && parts[3] == ""
	}
}

func (l *lexer) scan(t token, r rune, size int) token {
	s := l.rest
	switch {
	case r == '"' || r == '\'':
		return l.quoted(t, 0)
	case strings.HasPrefix(s, `L"`) || strings.HasPrefix(s, "L'"):
		return l.quoted(t, 1)
	case isDigit(s[0]) || r == '.' && len(s) > 1 && isDigit(s[1]):
		return l.emit(t, numberToken, numberLength(s))
	case isWordByte(s[0]):
		for size < len(s) && isWordByte(s[size]) {
			size++
		}
		return l.emit(t, wordToken, size)
	case r == 0 || strings.HasPrefix(s, "\xff\xfe") || strings.HasPrefix(s, "\xfe\xff"):
		return l.invalid(t, size, "this is UTF-16 or binary data; save the text as UTF-8")
	case r < ' ' || r > '~':
		return l.invalid(t, size, fmt.Sprintf("character %+q can stand only in a comment or a string", s[:size]))
	}
	switch s[:min(2, len(s))] {
	case "::", "<<", ">>", "&&", "||", "==", "!=", "<=", ">=":
		size = 2
	}
	return l.emit(t, symbolToken, size)
}

func (l *lexer) quoted(t token, open int) token {
	kind, quote := stringToken, l.rest[open]
	if quote == '\'' {
		kind = charToken
	}
	i := open + 1
	for ; i < len(l.rest) && l.rest[i] != '\n'; i++ {
		switch l.rest[i] {
		case '\\':
			i++
		case quote:
			return l.emit(t, kind, i+1)
		}
	}
	return l.invalid(t, min(i, len(l.rest)), "quote is not closed on its line")
}

func (l *lexer) emit(t token, kind tokenKind, size int) token {
	t.kind, t.pos = kind, l.pos
	t.text = l.take(size)
	l.last = t
	return t
}

func (l *lexer) invalid(t token, size int, complaint string) token {
	t = l.emit(t, invalidToken, size)
	t.text = complaint
	return t
}

func numberLength(s string) int {
	hex := hasHexPrefix(s)
	n := 1
	for n < len(s) && (isWordByte(s[n]) || s[n] == '.' ||
		!hex && (s[n] == '+' || s[n] == '-') && (s[n-1] == 'e' || s[n-1] == 'E')) {
		n++
	}
	return n
}

func hasHexPrefix(s string) bool { return strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool {
	return c == '_' || isDigit(c) || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
