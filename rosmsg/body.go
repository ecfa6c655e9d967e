package rosmsg

import (
	"slices"
	"strings"
)

// optionalMark starts a line in ROS 2 Rolling, whose generators ignore it so far.
const optionalMark = "@optional"

const tabWidth = 8

// bodyParser reads the lines of one section. It gives each comment to what rosidl
// gives it to.
type bodyParser struct {
	parts    []*message
	open     []block      // the part, and the fields that indented lines may still define
	last     *declaration // takes indented comments
	comments []string     // wait for the next declaration
	started  bool         // past the comments that describe the whole part
}

// block is a message whose declarations are those indented further than indent.
type block struct {
	*message
	indent   int
	declared map[string]bool
}

// parseMessages returns the one message of a .msg text, the two of a service or
// the three of an action.
func parseMessages(s *section) ([]*message, error) {
	var p bodyParser
	p.startPart()
	for c := range s.lines() {
		if err := p.parseLine(c); err != nil {
			return nil, err
		}
	}
	return p.parts, nil
}

func (p *bodyParser) startPart() {
	part := &message{}
	*p = bodyParser{parts: append(p.parts, part), open: []block{{message: part, indent: -1}}}
}

func (p *bodyParser) parseLine(c cursor) error {
	if part := p.open[0]; !p.started && strings.HasPrefix(c.line, "#") {
		part.comments = append(part.comments, c.rest())
		return nil
	}
	p.started = true
	c.skipSpace()
	indent := indentWidth(c.line[:c.offset])
	if c.word() == "---" {
		return p.parseDivider(c)
	}
	marked := c.word() == optionalMark && c.accept(optionalMark)
	switch {
	case !c.atEnd():
		return p.declare(c, indent)
	case c.rest() == "":
	case indent == 0 || marked:
		p.comments = append(p.comments, c.rest())
	case p.last != nil:
		p.last.comments = append(p.last.comments, c.rest())
	}
	return nil
}

func (p *bodyParser) parseDivider(c cursor) error {
	if len(p.parts) == 3 {
		return c.errorf("too many \"---\": a service has one and an action two")
	}
	c.accept("---")
	if !c.atEnd() {
		return c.errorf("unexpected text after \"---\"")
	}
	p.startPart()
	return nil
}

// declare adds a field or a constant. As "ros2 interface show" prints them, the lines
// that are indented below a message's field are that message's definition.
func (p *bodyParser) declare(c cursor, indent int) error {
	d, constant, err := parseDeclaration(&c)
	if err != nil {
		return err
	}
	d.comments, p.comments = p.comments, nil
	if c.rest() != "" {
		d.comments = append(d.comments, c.rest())
	}
	for indent <= p.open[len(p.open)-1].indent {
		p.open = p.open[:len(p.open)-1]
	}
	owner := &p.open[len(p.open)-1]
	if owner.declared[d.name] {
		return d.at.errorf("%s is declared twice", d.name)
	}
	if owner.declared == nil {
		owner.declared = map[string]bool{}
	}
	owner.declared[d.name] = true
	list := &owner.fields
	if constant {
		list = &owner.constants
	}
	if d.ref.base != "" {
		d.indented = &message{}
		p.open = append(p.open, block{message: d.indented, indent: indent})
	}
	*list = append(*list, d)
	p.last = &(*list)[len(*list)-1]
	return nil
}

func indentWidth(space string) (width int) {
	for _, r := range space {
		if r == '\t' {
			width += tabWidth - width%tabWidth
		} else {
			width++
		}
	}
	return width
}

// docOf joins comments without their marks, their common indentation and spare blank lines.
func docOf(comments []string) string {
	lines, margin := make([]string, len(comments)), -1
	for i, comment := range comments {
		lines[i] = strings.TrimRight(strings.ReplaceAll(strings.TrimLeft(comment, "#"), "\t", " "), " ")
		if indent := len(lines[i]) - len(strings.TrimLeft(lines[i], " ")); lines[i] != "" && (margin < 0 || indent < margin) {
			margin = indent
		}
	}
	for i, line := range lines {
		if line != "" {
			lines[i] = line[margin:]
		}
	}
	lines = slices.CompactFunc(lines, func(a, b string) bool { return a == "" && b == "" })
	return strings.ToValidUTF8(strings.Trim(strings.Join(lines, "\n"), "\n"), "\uFFFD")
}
