package dynamic

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
)

const (
	rowBytes = 8
	// faultBytes is how much the table shows of what follows a fault.
	faultBytes = 4 * rowBytes
	// foldedBytes is how much a folded table shows of any other span.
	foldedBytes = 16 * rowBytes
)

// WriteExplanation writes what [Codec.Explain] reports as a table: offset, bytes,
// and member and value or role. With color it uses a terminal's escape codes. It
// returns the payload's fault after writing everything up to it.
//
// Of a long list it shows the first 16 elements and the last, unless c is [Codec.Unfolded].
func (c *Codec) WriteExplanation(w io.Writer, payload []byte, color bool) error {
	t := table{out: bufio.NewWriter(w), color: color, folded: !c.unfolded}
	f := folder{emit: t.add}
	add := t.add
	if t.folded {
		add = f.add
	}
	err := c.Explain(payload, add)
	f.flush()
	t.endRun()
	return cmp.Or(t.out.Flush(), err)
}

type table struct {
	out           *bufio.Writer
	color, folded bool
	// run holds neighbouring one-byte elements, which share a row.
	run []Span
}

func (t *table) add(s Span) {
	joins := s.Role == RoleValue && len(s.Bytes) == 1 && strings.HasSuffix(s.Path, "]")
	if len(t.run) > 0 && (!joins || len(t.run) == rowBytes || collectionOf(s.Path) != collectionOf(t.run[0].Path)) {
		t.endRun()
	}
	if joins {
		t.run = append(t.run, s)
	} else {
		t.write(s)
	}
}

// collectionOf returns an element's path up to and including its last bracket.
func collectionOf(path string) string { return path[:strings.LastIndexByte(path, '[')+1] }

func (t *table) endRun() {
	if len(t.run) == 0 {
		return
	}
	row := t.run[0]
	for _, s := range t.run[1:] {
		row.Bytes, row.Text = append(row.Bytes, s.Bytes...), row.Text+" "+s.Text
	}
	if len(t.run) > 1 {
		row.Path = strings.TrimSuffix(row.Path, "]") + ".." + t.run[len(t.run)-1].Path[len(collectionOf(row.Path)):]
	}
	t.run = t.run[:0]
	t.write(row)
}

// The parameters of the escape codes.
const (
	colorValue   = "32"
	colorFraming = "36"
	colorQuiet   = "2"
	colorSkipped = "33"
	colorFault   = "1;31"
)

func (t *table) write(s Span) {
	path, shade := printable(s.Path), colorFraming
	switch s.Role {
	case RoleValue:
		shade = colorValue
	case RolePadding, roleFolded:
		shade = colorQuiet
	case RoleSkipped, RoleUnread:
		shade = colorSkipped
	case RoleFault:
		shade = colorFault
	}
	var meaning string
	switch {
	case s.Role == RoleValue:
		meaning = strings.TrimSpace(path+" = ") + " " + t.paint(shade, s.Text) + "  " + t.paint(colorQuiet, printable(s.Type.String()))
	case s.Text == "":
		meaning = strings.TrimSpace(path + " " + t.paint(shade, "("+string(s.Role)+")"))
	default:
		meaning = strings.TrimSpace(path + " " + t.paint(shade, "("+string(s.Role)+": "+printable(s.Text)+")"))
	}

	for at := 0; at == 0 || at < len(s.Bytes); at += rowBytes {
		if s.Role == RoleFault && at == faultBytes || t.folded && at == foldedBytes {
			_, _ = fmt.Fprintf(t.out, "%6d  ... and %d more\n", s.Offset+at, len(s.Bytes)-at) // Flush reports a failure
			return
		}
		hex := fmt.Sprintf("% x", s.Bytes[at:min(at+rowBytes, len(s.Bytes))])
		if at == 0 {
			meaning = strings.Repeat(" ", 3*rowBytes+1-len(hex)) + meaning
		}
		_, _ = fmt.Fprintf(t.out, "%6d  %s%s\n", s.Offset+at, t.paint(shade, hex), meaning)
		meaning = ""
	}
}

func (t *table) paint(shade, text string) string {
	if !t.color || text == "" {
		return text
	}
	return "\x1b[" + shade + "m" + text + "\x1b[0m"
}

// printable keeps a schema's names from steering the terminal.
func printable(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return unicode.ReplacementChar
		}
		return c
	}, text)
}
