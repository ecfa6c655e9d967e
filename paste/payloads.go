package paste

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
)

// Payload is the bytes of one payload, which the next one overwrites.
type Payload struct {
	Bytes []byte
	Line  int // where it starts, from 1
}

// Payloads yields the payloads of text in the form [Hex], [Base64] or [Literal], each as
// soon as its end is known. It stops after an error, which is an [*Error] unless r failed.
//
// A payload has a line, a dump, or as many lines as it needs, up to a blank one. To tell,
// check is called with candidates. It returns nil for a whole payload, and an error
// that matches io.ErrUnexpectedEOF for one that ends early, as cdr.Unmarshal does. A
// payload that check refuses is still yielded.
func Payloads(r io.Reader, form Form, check func(payload []byte) error) iter.Seq2[Payload, error] {
	return func(yield func(Payload, error) bool) {
		p := payloadReader{lines: newLines(r, form), form: form, check: check}
		for {
			payload, err := p.read()
			if err == nil && len(payload.Bytes) == 0 || !yield(payload, err) || err != nil {
				return
			}
		}
	}
}

var lineReaders = map[Form]func(dst, line []byte) ([]byte, error){
	Hex: appendHex, Base64: appendBase64, Literal: appendLiteral,
}

const (
	headerSize = 4
	// To keep time linear, a payload past eagerSize is checked only after a line that is
	// shorter than the one before, and only lateChecks times.
	eagerSize  = 16 << 10
	lateChecks = 8
)

type payloadReader struct {
	*lines
	form      Form
	check     func([]byte) error
	buffer    []byte
	justEnded bool // the line before ended a payload, which may go on with padding
}

// gathering is a payload that may need more lines.
type gathering struct {
	Payload
	lastLength int // of a line's bytes
	lateChecks int
	midGroup   bool // the last line of base64 ends within a group of four digits
}

// read returns the next payload, which is empty at the end of the text.
func (p *payloadReader) read() (Payload, error) {
	if lineReaders[p.form] == nil {
		return Payload{}, fmt.Errorf("paste: payloads have no form %q", p.form)
	}
	g := gathering{Payload: Payload{Bytes: p.buffer[:0]}}
	for ended := false; !ended && p.next(); {
		var err error
		ended, err = p.gather(&g)
		if err != nil {
			return Payload{}, err
		}
	}
	p.buffer = g.Bytes
	return g.Payload, p.scanner.Err()
}

// gather adds the present line to g, and reports whether g is over.
func (p *payloadReader) gather(g *gathering) (ended bool, err error) {
	start := len(g.Bytes)
	if start == 0 {
		g.Line = p.number
	}
	var first offset
	var mayBeDump bool
	if p.form == Hex && !p.continued {
		first, mayBeDump = offsetOf(p.text)
	}
	switch {
	case start > 0 && (first.isSure || !p.continued && len(bytes.TrimSpace(p.text)) == 0):
		p.putBack = true
		return true, nil
	case start == 0 && mayBeDump:
		var isDump bool
		g.Bytes, isDump, err = p.readDump(g.Bytes, first)
		if isDump {
			return len(g.Bytes) > 0, err
		}
	default:
		g.Bytes, err = lineReaders[p.form](g.Bytes, p.text)
		if err != nil {
			return true, p.fault(err)
		}
	}
	ended = p.isEnded(g, start)
	if p.form != Base64 || len(g.Bytes) == start {
		return ended, nil
	}
	if g.midGroup {
		return true, &Error{Line: p.number, Err: errors.New("the base64 is wrapped within a group of four digits; join its lines")}
	}
	g.midGroup = len(base64Digits(p.text))%4 != 0
	return ended, nil
}

// isEnded reports whether g is over, now that a line has added its bytes from start on.
// It takes them away again if they are not part of it.
func (p *payloadReader) isEnded(g *gathering, start int) bool {
	line := g.Bytes[start:]
	mayBePadding := p.justEnded && start == 0 && len(line) < headerSize
	p.justEnded = false
	switch {
	case len(line) == 0 && !p.continued:
		return false
	case mayBePadding && slices.Max(line) == 0 && p.check(line) != nil:
		g.Bytes = g.Bytes[:0]
		return false
	case start > 0 && !p.continued && p.startsAnother(g, line):
		g.Bytes, p.putBack = g.Bytes[:start], true
		return true
	case p.continues:
		return false
	}
	shorter := len(line) < g.lastLength || p.number == g.Line
	g.lastLength = len(line)
	if len(g.Bytes) > eagerSize {
		if !shorter || g.lateChecks == lateChecks {
			return false
		}
		g.lateChecks++
	}
	p.justEnded = !errors.Is(p.check(g.Bytes), io.ErrUnexpectedEOF)
	return p.justEnded
}

// startsAnother reports whether line begins a payload of its own, so that g was cut short.
// Joined, the two could decode to a wrong value.
func (p *payloadReader) startsAnother(g *gathering, line []byte) bool {
	if len(line) < headerSize || !bytes.HasPrefix(g.Bytes, line[:2]) {
		return false
	}
	// Zeros are big endian's header, but more often data.
	repeatsHeader := p.number == g.Line+1 && line[1] != 0 && bytes.HasPrefix(g.Bytes, line[:headerSize])
	return repeatsHeader || p.check(line) == nil
}

// fault places err on the present line.
func (p *payloadReader) fault(err error) error {
	located := &Error{Line: p.number, Err: err}
	if like := Identify(p.text); like != p.form {
		located.Like = like
	}
	return located
}
