package plaingen

import (
	"fmt"
	"strings"
)

// pass is the job of the function being written.
type pass int

const (
	appending pass = iota // to b
	reading               // from b at p
	sizing                // into n, exactly and with the checks of appending
	reserving             // into n, unchecked, with some to spare where the exact size would cost a sort or a conversion
)

// phase is what is known of the position at some line: it is offset past a
// multiple of modulus. Padding that follows from it costs nothing at run time.
type phase struct{ modulus, offset int }

var (
	unknown = phase{modulus: 1}
	aligned = phase{modulus: 8}
)

// meet returns what holds after either of two paths.
func meet(a, b phase) phase {
	m := min(a.modulus, b.modulus)
	for a.offset%m != b.offset%m {
		m /= 2
	}
	return phase{m, a.offset % m}
}

// emitter writes the body of one function.
type emitter struct {
	file *File
	Format
	pass   pass
	lines  []string
	names  int
	at     phase
	origin string // the position that alignment counts from
	loose  bool   // padding is counted at its most

	// Bytes at fixed offsets make a run, which takes one addition and, when read,
	// one check. That check is lines[check], and leaves the run's bytes in window.
	run, check int
	window     string
}

func (e *emitter) measuring() bool { return e.pass == sizing || e.pass == reserving }

func (e *emitter) line(format string, args ...any) {
	e.lines = append(e.lines, fmt.Sprintf(format, args...))
}

// declare gives a value a new name.
func (e *emitter) declare(format string, args ...any) string {
	name := e.name()
	e.line("%s := %s; _ = %[1]s", name, fmt.Sprintf(format, args...))
	return name
}

func (e *emitter) name() string {
	e.names++
	return fmt.Sprint("x", e.names)
}

// refuse fails on a condition, if there is one, with an error of package plain.
func (e *emitter) refuse(err, format string, args ...any) {
	if format == "" || e.pass == reserving {
		return
	}
	failure := map[pass]string{appending: "nil, plain." + err, reading: "0, plain." + err, sizing: "-1"}[e.pass]
	e.line("if %s { return %s }", fmt.Sprintf(format, args...), failure)
}

// position ends the run, and returns the expression for the position.
func (e *emitter) position() string {
	name := "n"
	switch e.pass {
	case appending:
		return "len(b)"
	case reading:
		name = "p"
	}
	if e.run > 0 && e.pass == reading {
		e.lines[e.check] = fmt.Sprintf("if len(b)-p < %d { return 0, plain.ErrShort }\n%s := (*[%[1]d]byte)(b[p:]); _ = %[2]s", e.run, e.window)
	}
	if e.run > 0 {
		e.line("%s += %d", name, e.run)
	}
	e.run = 0
	return name
}

// advance adds size bytes to the run, and returns their offset in it.
func (e *emitter) advance(size int) (offset int) {
	if e.pass == reading && e.run == 0 && size > 0 {
		e.check, e.window = len(e.lines), e.name()
		e.line("")
	}
	offset = e.run
	e.run += size
	e.at.offset = (e.at.offset + size) % e.at.modulus
	return offset
}

// skip passes count units of the given size, which have been checked or appended.
func (e *emitter) skip(count string, size int) {
	if position := e.position(); e.pass != appending {
		e.line("%s += %s * %d", position, count, size)
	}
	e.at = meet(e.at, phase{e.at.modulus, e.at.offset + size})
}

func (e *emitter) zeros(count int) {
	if e.pass == appending && count > 0 {
		e.line("b = append(b%s)", strings.Repeat(", 0", count))
	}
	e.advance(count)
}

func (e *emitter) align(size int) {
	size = min(size, e.maxAlignment())
	switch {
	case size <= e.at.modulus:
		e.zeros(-e.at.offset & (size - 1))
		return
	case e.loose:
		e.advance(size - 1)
	case e.pass == appending:
		e.line("for (len(b)-%s)&%d != 0 { b = append(b, 0) }", e.origin, size-1)
	default:
		e.line("%s += (%s - %[1]s) & %[3]d", e.position(), e.origin, size-1)
	}
	e.at = phase{modulus: size}
}

func (e *emitter) order() string {
	if e.BigEndian {
		return "binary.BigEndian"
	}
	return "binary.LittleEndian"
}

// put writes an integer in size bytes.
func (e *emitter) put(size int, value string) {
	e.align(size)
	e.advance(size)
	switch {
	case e.measuring():
	case size == 1:
		e.line("b = append(b, byte(%s))", value)
	default:
		e.line("b = %s.AppendUint%d(b, uint%[2]d(%s))", e.order(), 8*size, value)
	}
}

// load returns the expression for the unsigned integer at an offset of some bytes.
func (e *emitter) load(size int, bytes, offset string) string {
	if size == 1 {
		return fmt.Sprintf("%s[%s]", bytes, offset)
	}
	return fmt.Sprintf("%s.Uint%d(%s[%s:])", e.order(), 8*size, bytes, offset)
}

// get reads an unsigned integer of size bytes.
func (e *emitter) get(size int) string {
	e.align(size)
	offset := e.advance(size)
	return e.declare("%s", e.load(size, e.window, fmt.Sprint(offset)))
}

// take reads count units of the given size.
func (e *emitter) take(count string, size int) string {
	e.position()
	e.refuse("ErrShort", "uint64(%s)*%d > uint64(max(len(b)-p, 0))", count, size)
	bytes := e.declare("b[p:p+int(%s)*%d]", count, size)
	e.skip("int("+count+")", size)
	return bytes
}

// block writes body between braces.
func (e *emitter) block(header string, body func()) {
	e.position()
	e.line("%s {", header)
	body()
	e.position()
	e.line("}")
}

// either writes an if statement. Otherwise may be nil.
func (e *emitter) either(condition string, then, otherwise func()) {
	before := e.at
	e.block("if "+condition, then)
	after := e.at
	e.at = before
	if otherwise != nil {
		e.lines = e.lines[:len(e.lines)-1]
		e.block("} else", otherwise)
	}
	e.at = meet(e.at, after)
}

// loop writes a for statement, again and again until its body assumes only what
// holds on every turn.
func (e *emitter) loop(header string, body func()) {
	e.position()
	for {
		before := *e
		e.block("for "+header, body)
		always := meet(before.at, e.at)
		if always == before.at {
			e.at = always
			return
		}
		*e = before
		e.at = always
	}
}

// stride returns the bytes that body adds to a size, if they are always the same.
func (e *emitter) stride(body func()) (size int, constant bool) {
	trial := *e
	defer func() { *e = trial }()
	body()
	return e.run - trial.run, len(e.lines) == len(trial.lines) && e.at == trial.at
}

// counted writes a length of size bytes, and then body, whose length it is.
func (e *emitter) counted(size int, body func()) {
	e.put(size, "0")
	if e.measuring() {
		body()
		return
	}
	start := e.declare("len(b)")
	body()
	e.refuse("ErrBound", "uint64(len(b)-%s) > math.MaxUint%d", start, 8*size)
	e.line("%s.PutUint%d(b[%s-%d:], uint%[2]d(len(b)-%[3]s))", e.order(), 8*size, start, size)
}

// within reads body from the next length bytes, and passes over what it leaves.
func (e *emitter) within(length string, body func()) {
	e.position()
	e.refuse("ErrShort", "uint64(%s) > uint64(len(b)-p)", length)
	e.block("", func() {
		e.line("b := b[:p+int(%s)]", length)
		body()
		e.position()
		e.line("p = len(b)")
	})
	e.at = unknown
}

// delimited puts body behind a DHEADER, if it needs one and the encoding has them.
func (e *emitter) delimited(needed bool, body func()) {
	switch {
	case !needed || e.Encoding != XCDR2:
		body()
	case e.pass == reading:
		e.within(e.get(4), body)
	default:
		e.counted(4, body)
	}
}

// rebased aligns body from its own start, as in an XCDR1 parameter.
func (e *emitter) rebased(body func()) {
	outer := e.origin
	e.origin = e.declare("%s", e.position())
	e.at = aligned
	body()
	e.origin = outer
	e.at = meet(e.at, phase{4, e.at.offset}) // the two origins are a multiple of 4 apart
}
