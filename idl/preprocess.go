package idl

import (
	"strings"
)

// input is a source that is being read.
type input struct {
	*file
	lexer      *lexer
	ahead      token
	conditions []condition
}

// condition is an open #if.
type condition struct {
	pos     Position
	active  bool // its current branch is read
	settled bool // no later branch is read
	hasElse bool
}

type macro struct {
	body          []token
	hasParameters bool
	expanding     bool
}

// take returns the next token, whose remark is known once the one after it is read.
func (in *input) take() token {
	t := in.ahead
	in.ahead = in.lexer.next()
	t.remark = in.lexer.comments.remark.text()
	return t
}

func (p *parser) restOfLine(in *input) []token {
	var line []token
	for !in.ahead.lineStart {
		line = p.hold(line, in.take())
	}
	return line
}

func (in *input) active() bool {
	return len(in.conditions) == 0 || in.conditions[len(in.conditions)-1].active
}

// preprocess returns the next tokens of the text, after directives and macros. It
// reuses buf.
func (p *parser) preprocess(buf []token) []token {
	for buf = buf[:0]; len(buf) == 0; {
		in := p.inputs[len(p.inputs)-1]
		switch t := in.take(); {
		case t.kind == endToken && len(in.conditions) > 0:
			p.failAt(in.conditions[len(in.conditions)-1].pos, "#if has no #endif")
		case t.kind == endToken && len(p.inputs) > 1:
			p.inputs = p.inputs[:len(p.inputs)-1]
		case t.text == "#" && t.lineStart:
			if line := p.restOfLine(in); len(line) > 0 && !p.conditional(in, line[0], line[1:]) && in.active() {
				p.directive(in, line[0], line[1:])
			}
		case in.active():
			buf = p.expand(buf, t)
		}
	}
	return buf
}

// expand appends t, or what the macro of that name stands for.
func (p *parser) expand(out []token, t token) []token {
	m := p.macros[t.text]
	if m == nil || m.expanding {
		return append(out, t)
	}
	p.crosstalk.noteMacro(t, false)
	if m.hasParameters {
		p.failAt(t.pos, "macro %s has parameters, which are not supported; run the text through cpp first", t.text)
	}
	defer p.nest(t.pos)()
	m.expanding = true
	for _, part := range m.body {
		p.spend(t.pos, tokenCost+len(part.text))
		part.pos, part.comment, part.remark = t.pos, "", ""
		out = p.expand(out, part)
	}
	m.expanding = false
	return out
}

// conditional handles #if and its kin, and reports whether name is one of them.
func (p *parser) conditional(in *input, name token, args []token) bool {
	switch name.text {
	case "if", "ifdef", "ifndef":
		in.conditions = append(in.conditions, condition{pos: name.pos, settled: !in.active()})
	case "elif", "else", "endif":
		if len(in.conditions) == 0 {
			p.failAt(name.pos, "#%s has no #if", name.text)
		}
	default:
		return false
	}
	last := len(in.conditions) - 1
	switch c := &in.conditions[last]; {
	case name.text == "endif":
		in.conditions = in.conditions[:last]
	case c.hasElse:
		p.failAt(name.pos, "#%s follows #else", name.text)
	default:
		c.active = !c.settled && p.holds(name, args)
		c.settled = c.settled || c.active
		c.hasElse = name.text == "else"
	}
	return true
}

func (p *parser) holds(name token, args []token) bool {
	switch name.text {
	case "else":
		return true
	case "ifdef", "ifndef":
		return (p.macros[p.macroName(name, args)] != nil) == (name.text == "ifdef")
	}
	var tokens []token
	for i := 0; i < len(args); i++ {
		if args[i].text != "defined" {
			tokens = p.expand(tokens, args[i])
			continue
		}
		if i+1 < len(args) && args[i+1].text == "(" {
			i++
			tokens = append(tokens, args[i])
		}
		i++
		answer := token{kind: numberToken, text: "0", pos: name.pos}
		if p.macros[p.macroName(name, args[i:])] != nil {
			answer.text = "1"
		}
		tokens = append(tokens, answer)
	}
	var result bool
	p.within(name.pos, tokens, func() { result = p.condition() })
	return result
}

func (p *parser) macroName(directive token, args []token) string {
	if len(args) == 0 || args[0].kind != wordToken {
		p.failAt(directive.pos, "#%s needs the name of a macro", directive.text)
	}
	p.crosstalk.noteMacro(args[0], directive.text == "define" || directive.text == "undef")
	return args[0].text
}

func (p *parser) directive(in *input, name token, args []token) {
	switch name.text {
	case "include":
		p.include(in, name.pos, args)
	case "define":
		macroName := p.macroName(name, args)
		body := args[1:]
		p.spend(name.pos, len(body)*keptCost)
		p.macros[macroName] = &macro{body: body, hasParameters: len(body) > 0 && body[0].text == "(" && !body[0].spaced}
	case "undef":
		delete(p.macros, p.macroName(name, args))
	case "pragma":
		p.pragma(in, name.pos, args)
	case "error":
		p.failAt(name.pos, "#error %q", spell(args))
	case "warning":
		p.warn(name.pos, "#warning %q", spell(args))
	case "line":
	default:
		if name.kind != numberToken { // a line marker that cpp leaves
			p.failAt(name.pos, "unknown directive %v", name)
		}
	}
}

func (p *parser) pragma(in *input, pos Position, args []token) {
	switch {
	case len(args) == 0 || args[0].text == "DCPS_DATA_TYPE":
	case args[0].text == "once":
		p.included[inclusion{source: in.id}] = true
	case args[0].text == "keylist":
		p.addKeylist(pos, args[1:])
	case args[0].text == "DCPS_DATA_KEY" && len(args) == 2 && args[1].kind == stringToken:
		p.addKeylist(pos, p.split(pos, strings.Trim(args[1].text, `"`)))
	case isNear(args[0].text, "keylist"):
		p.failAt(args[0].pos, "unknown pragma %v; did you mean keylist?", args[0])
	default:
		p.warn(args[0].pos, "unknown pragma %v is ignored", args[0])
	}
}

// spell turns tokens back into text.
func spell(tokens []token) string {
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 && t.spaced {
			b.WriteByte(' ')
		}
		b.WriteString(t.text)
	}
	return b.String()
}
