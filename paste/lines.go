package paste

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"regexp"
)

// pieceSize is the length past which a line is read in pieces.
const pieceSize = 64 << 10

// lines reads text a line at a time, with room to put one back.
type lines struct {
	scanner *bufio.Scanner
	digits  bool // the form is hex or base64

	text      []byte // valid until the next line is read
	number    int
	continues bool // text is not the end of its line
	continued bool // nor its start
	putBack   bool
	afterCR   bool
	searched  int // bytes of the coming line that hold no line break
}

func newLines(r io.Reader, form Form) *lines {
	l := &lines{scanner: bufio.NewScanner(Text(r)), digits: form != Literal}
	l.scanner.Buffer(nil, math.MaxInt)
	l.scanner.Split(l.split)
	return l
}

func (l *lines) next() bool {
	if l.putBack {
		l.putBack = false
		return true
	}
	l.continued = l.continues
	if !l.scanner.Scan() {
		return false
	}
	if !l.continued {
		l.number++
	}
	// Files that were joined with cat keep their byte order marks.
	l.text = bytes.TrimPrefix(l.scanner.Bytes(), []byte("\uFEFF"))
	if bytes.IndexByte(l.text, '\x1b') >= 0 {
		l.text = colorCode.ReplaceAll(l.text, nil)
	}
	if l.digits && bytes.Contains(l.text, noBreakSpace) {
		l.text = bytes.ReplaceAll(l.text, noBreakSpace, []byte(" "))
	}
	return true
}

// What a terminal and a web page add to text.
var (
	colorCode    = regexp.MustCompile("\x1b\\[[0-9;]*m")
	noBreakSpace = []byte("\u00a0")
)

// split ends a line at LF, CRLF or, as serial captures have it, CR, without waiting for
// what follows a CR.
func (l *lines) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if l.afterCR && bytes.HasPrefix(data, []byte("\n")) {
		start = 1
	}
	rest := data[start:]
	end := bytes.IndexAny(rest[l.searched:], "\r\n")
	switch {
	case end >= 0:
		end += l.searched
		l.afterCR, l.continues, l.searched = rest[end] == '\r', false, 0
		return start + end + 1, rest[:end], nil
	case atEOF && len(rest) > 0:
		l.afterCR, l.continues, l.searched = false, false, 0
		return len(data), rest, nil
	case l.searched < pieceSize && len(rest) >= pieceSize && l.mayCut(rest[:pieceSize]):
		end = bytes.LastIndexAny(rest[:pieceSize], hexSeparators) + 1
		if end == 0 {
			end = pieceSize
		}
		l.afterCR, l.continues, l.searched = false, true, 0
		return start + end, rest[:end], nil
	}
	l.searched = len(rest)
	return 0, nil, nil
}

// mayCut reports whether each piece of a long line reads as it would in the whole.
func (l *lines) mayCut(piece []byte) bool {
	_, isDump := offsetOf(piece)
	return l.digits && !bytes.ContainsAny(piece, `#"'[`) && (l.continued || !isDump)
}
