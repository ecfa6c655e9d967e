package paste

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxRepeated is the length up to which a dump's "*", which stands for repeated
// lines, may fill a payload.
const MaxRepeated = 256 << 20

// offset is the first column of a dump's line.
type offset struct {
	digits   string
	isMarked bool // by a colon, a bar or a dash
	isSure   bool // it cannot be data
	end      int  // in the line
}

var (
	// offsetColumn matches an offset, gdb's symbol, a gap, the first group and the next gap.
	offsetColumn = regexp.MustCompile(`^\s*(?:0[xX])?([[:xdigit:]]{1,16})(?: <[^>]*>)?([\s:|-]+)(\w*)([\s:|-]*)`)
	// wiresharkStart matches offset 0, set apart from a little-endian header.
	wiresharkStart = regexp.MustCompile(`^\s*0000\s{2,}00 0[1379bB] 00 0[0-3]`)
)

// offsetOf returns the first column of line, and whether that may start a dump.
func offsetOf(line []byte) (offset, bool) {
	const enough = 128
	line = line[:min(len(line), enough)]
	if !bytes.ContainsAny(line, " \t") { // spares most lines the search
		return offset{}, false
	}
	match := offsetColumn.FindStringSubmatch(string(line))
	if match == nil {
		return offset{}, false
	}
	digits, gap, group, nextGap := match[1], match[2], match[3], match[4]
	o := offset{digits: digits, isMarked: strings.TrimSpace(gap) != "" && gap != nextGap}
	o.end = len(match[0]) - len(group) - len(nextGap)
	isLong := len(digits) >= 4
	o.isSure = o.isMarked && strings.ContainsAny(gap, " \t") || isLong && len(digits)%2 == 1 || wiresharkStart.Match(line)
	standsApart := len(gap) > max(len(nextGap), 1) || isLong && (o.isMarked || len(gap) > 1 || len(group) != len(digits))
	value := o.in(16)
	return o, o.isSure || standsApart && group != "" && value%16 == 0 && value < 1<<16
}

// in returns the offset's value, or 0 if the radix lacks its digits.
func (o offset) in(radix int) uint64 {
	value, _ := strconv.ParseUint(o.digits, radix, 64)
	return value
}

// dump gathers the lines of a hex dump.
type dump struct {
	data     []byte
	first    offset
	radixes  []int // of the offsets, as far as they tell
	lastLine int   // where its bytes start in data
	repeats  bool  // a "*" follows that line
	isSure   bool  // it cannot be plain hex
	hasText  bool
	hasWords bool // groups of several bytes, whose order nothing confirms
}

// readDump reads the dump that may start on the present line. If that line turns out to
// be plain hex, it returns its bytes.
func (p *payloadReader) readDump(dst []byte, first offset) (data []byte, isDump bool, err error) {
	line := p.number
	plain, plainErr := appendHex(nil, p.text)
	d := dump{data: dst, first: first, isSure: first.isSure, radixes: []int{16, 8, 10}}
	if len(first.digits) == 7 { // od's
		d.radixes = []int{8, 16, 10}
	}
	err = d.add(p.text[first.end:])
	for more := err == nil; more && p.next(); {
		more, err = d.follow(p.text)
		p.putBack = !more
		if err != nil {
			line = p.number
		}
	}
	if !d.isSure && plainErr == nil {
		switch {
		case err != nil || p.check(d.data) != nil:
			return append(dst, plain...), false, nil
		case p.check(plain) == nil:
			err = fmt.Errorf("%s may be a dump's offset or data; put a colon after an offset, or no space after data", first.digits)
		}
	}
	if err == nil && d.hasWords {
		err = errors.New("the dump shows words, which hides the order of their bytes; use hexdump -C, od -tx1 or xxd")
	}
	if err == nil && d.repeats {
		err = errors.New("the dump ends in \"*\", without the offset that tells its length")
	}
	if err != nil {
		return nil, true, &Error{Line: line, Err: err}
	}
	return d.data, true, nil
}

// follow adds a line if it goes on with the dump, and reports whether it does.
func (d *dump) follow(line []byte) (bool, error) {
	if string(bytes.TrimSpace(line)) == "*" {
		d.repeats, d.isSure = true, true
		return true, nil
	}
	line = append(slices.Clip(line), ' ') // the last offset stands alone
	o, _ := offsetOf(line)
	if o.isMarked != d.first.isMarked || !o.isMarked && len(o.digits) != len(d.first.digits) || o.digits == d.first.digits {
		return false, nil
	}
	width := uint64(len(d.data) - d.lastLine)
	distance := func(radix int) uint64 { return o.in(radix) - d.first.in(radix) }
	radixes := slices.DeleteFunc(slices.Clone(d.radixes), func(radix int) bool {
		gap := distance(radix) - uint64(len(d.data))
		return gap > 0 && (!d.repeats || width == 0 || gap%width > 0)
	})
	switch {
	case len(radixes) == 0 && !d.isSure:
		return false, nil
	case len(radixes) == 0:
		return false, fmt.Errorf("offset %s does not follow the dump's %d bytes; a line is missing or changed", o.digits, len(d.data))
	case d.repeats && distance(radixes[0]) > MaxRepeated:
		return false, fmt.Errorf("the \"*\" before offset %s stands for more than the limit of %d bytes", o.digits, MaxRepeated)
	}
	if d.repeats {
		missing := distance(radixes[0]) - uint64(len(d.data))
		d.data = append(d.data, bytes.Repeat(d.data[d.lastLine:], int(missing/max(width, 1)))...)
	}
	d.radixes, d.repeats, d.isSure = radixes, false, true
	err := d.add(line[o.end:])
	return err == nil, err
}

// add reads the groups of a line, up to its text column or comment.
func (d *dump) add(rest []byte) error {
	d.lastLine = len(d.data)
	hasWords := false
	for {
		column := bytes.TrimLeftFunc(rest, unicode.IsSpace)
		if d.isText(column, len(rest)-len(column)) {
			d.hasText, d.isSure = true, true
			return nil
		}
		if len(column) == 0 || column[0] == '#' {
			d.hasWords = d.hasWords || hasWords
			return nil
		}
		column = bytes.TrimPrefix(column, []byte("-")) // OpenSSL's, in the middle of a line
		end := bytes.IndexAny(column, " \t-")
		if end < 0 {
			end = len(column)
		}
		data, err := appendGroup(d.data, column[:end])
		if err != nil {
			return fmt.Errorf("%w, nor is %+.20q the text of the line's bytes", err, bytes.TrimSpace(column))
		}
		// xxd and tcpdump keep the order in their groups, unlike od, hexdump and gdb.
		_, prefixed := cutHexPrefix(column[:end])
		hasWords = hasWords || len(data)-len(d.data) > 1 && (prefixed || !d.first.isMarked)
		d.data, rest = data, column[end:]
	}
}

// maxColumns is the most bytes that a line with a text column has, as in xxd.
const maxColumns = 256

// isText reports whether column, after a gap, shows the line's bytes so far as text.
func (d *dump) isText(column []byte, gap int) bool {
	data := d.data[d.lastLine:]
	if len(data) == 0 || len(data) > maxColumns || len(column) > 8*maxColumns {
		return false
	}
	column = bytes.TrimSpace(column)
	if len(column) >= 2 && bytes.ContainsAny(column[:1], "|>") && (shows(column[1:len(column)-1], data) || shows(column[1:], data)) {
		return true
	}
	// The bytes 33 33 show as 33, which could be a third.
	mayBeData := len(bytes.Trim(column, "0123456789abcdefABCDEF ")) == 0 && (gap < 2 || !d.hasText)
	return !mayBeData && shows(column, data)
}

// shows reports whether text is data with a dot for each unprintable byte, spaces aside.
func shows(text, data []byte) bool {
	for _, b := range data {
		if b == ' ' {
			continue
		}
		text = bytes.TrimLeft(text, " ")
		c, size := utf8.DecodeRune(text)
		printable := b > ' ' && b <= '~'
		if size == 0 || printable && c != rune(b) || !printable && c != '.' && c < utf8.RuneSelf {
			return false
		}
		text = text[size:]
	}
	return len(bytes.TrimSpace(text)) == 0
}
