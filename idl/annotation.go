package idl

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// weight says what is lost when an annotation is not applied.
type weight uint8

const (
	irrelevant  weight = iota + 1 // to the type model; passed over in silence
	descriptive                   // a warning where it does not apply
	binding                       // changes bytes or keys: an error where it does not apply
)

var builtins = map[string]weight{
	"id": binding, "autoid": binding, "hashid": binding, "optional": binding, "key": binding,
	"must_understand": binding, "non_serialized": binding, "position": binding, "value": binding,
	"bit_bound": binding, "default_literal": binding,
	"extensibility": binding, "final": binding, "appendable": binding, "mutable": binding,

	"default": descriptive, "external": descriptive, "try_construct": descriptive,
	"range": descriptive, "min": descriptive, "max": descriptive, "unit": descriptive,
	"nested": descriptive, "default_nested": descriptive, "topic": descriptive, "top-level": descriptive,
	"data_representation": descriptive,

	"verbatim": irrelevant, "service": irrelevant, "oneway": irrelevant, "ami": irrelevant,
	"ignore_literal_names": irrelevant,
}

func isBuiltin(name string) bool { return builtins[name] != 0 }

var (
	extensibilityWords = []string{"FINAL", "APPENDABLE", "MUTABLE"}
	tryConstructWords  = []string{"DISCARD", "USE_DEFAULT", "TRIM"}
	// olderWords are those of XTypes 1.1.
	olderWords = map[string]string{
		"FINAL_EXTENSIBILITY": "FINAL", "EXTENSIBLE_EXTENSIBILITY": "APPENDABLE", "MUTABLE_EXTENSIBILITY": "MUTABLE",
	}
	textType = &xtypes.Type{Kind: xtypes.String}
)

// annotation is a built-in annotation. Its arguments stay tokens until the type
// that they must have is known.
type annotation struct {
	name    string
	pos     Position
	args    map[string][]token
	applied bool
}

// annotations are those of one declaration.
type annotations struct {
	list     []*annotation
	repeated bool   // they are on a forward declaration of a known type
	comment  string // above the declaration, marks included
	verbatim []string
}

// take returns the annotation with a name, or nil, and marks it as applied.
func (notes *annotations) take(name string) *annotation {
	for _, note := range notes.list {
		if note.name == name {
			note.applied = true
			return note
		}
	}
	return nil
}

// finish reports the annotations that nothing took.
func (p *parser) finish(notes *annotations, what string) {
	for _, note := range notes.list {
		switch {
		case note.applied:
		case builtins[note.name] == binding:
			p.failAt(note.pos, "@%s does not apply to %s", note.name, what)
		default:
			p.warn(note.pos, "@%s on %s is ignored", note.name, what)
		}
	}
}

func (p *parser) readAnnotations() *annotations {
	notes := &annotations{comment: p.tok.comment}
	p.addAnnotations(notes)
	return notes
}

func (p *parser) addAnnotations(notes *annotations) {
	for p.tok.text == "@" {
		pos := p.next().pos
		if p.tok.text == "annotation" {
			p.tok.text = "@annotation"
			return
		}
		var spelled []token
		for more := true; more; more = p.tok.text == "::" && !p.tok.spaced {
			if p.tok.text == "::" {
				spelled = append(spelled, p.next())
			}
			spelled = append(spelled, p.tok)
			p.identifier()
		}
		var args []token
		if p.accept("(") {
			args = p.until(")")
			p.next()
		} else {
			p.refuseBareArgument(spell(spelled))
		}
		switch name := strings.ToLower(spell(spelled)); {
		case name == "verbatim":
			notes.addVerbatim(args)
		case name == "allowed_data_representation": // RTI Connext's name
			p.add(notes, pos, "data_representation", args)
		case name == "value" && len(args) > 1 && args[0].text == "default": // a slip that ROS 2 passes over
			p.warn(pos, "@value(default=...) is ignored; IDL spells it @default(value=...)")
		case isBuiltin(name):
			p.add(notes, pos, name, args)
		case !p.annotations[spelled[len(spelled)-1].text]:
			p.unknownAnnotation(pos, spell(spelled))
		}
	}
}

// refuseBareArgument catches "@autoid hash" and "@id 3".
func (p *parser) refuseBareArgument(name string) {
	word := strings.ToUpper(p.tok.text)
	isChoice := strings.EqualFold(name, "autoid") && (word == "HASH" || word == "SEQUENTIAL") ||
		strings.EqualFold(name, "extensibility") && slices.Contains(extensibilityWords, word)
	switch {
	case isChoice:
		p.fail("IDL spells it @%s(%s)", name, word)
	case p.tok.kind == numberToken || p.tok.kind == stringToken || p.tok.text == "=":
		p.fail("IDL spells an annotation's argument in parentheses: @%s(value)", name)
	}
}

func (p *parser) unknownAnnotation(pos Position, name string) {
	if lower := strings.ToLower(name); !p.warned[lower] {
		for _, builtin := range builtinNames {
			// A slip in these would change what is written or read without a word.
			matters := builtins[builtin] == binding || builtin == "default" || builtin == "external" || builtin == "data_representation"
			if matters && isNear(lower, builtin) {
				p.failAt(pos, "unknown annotation @%s; did you mean @%s? If not, declare it with @annotation", name, builtin)
			}
		}
		p.warned[lower] = true
		p.warn(pos, "unknown annotation @%s is ignored", name)
	}
}

var builtinNames = slices.Sorted(maps.Keys(builtins))

func (p *parser) addTrailer(notes *annotations, t token) {
	parts := trailer.FindStringSubmatch(t.text)
	name := strings.ToLower(parts[1])
	if !slices.ContainsFunc(notes.list, func(note *annotation) bool { return note.name == name }) {
		p.add(notes, t.pos, name, p.split(t.pos, parts[2]+parts[3]))
	}
}

func (p *parser) add(notes *annotations, pos Position, name string, args []token) {
	if builtins[name] == irrelevant {
		return
	}
	note := &annotation{name: name, pos: pos}
	if len(args) > 0 {
		note.args = p.splitArguments(note, append(args, token{kind: symbolToken, text: ",", pos: pos}))
	}
	for _, other := range notes.list {
		if other.name == name {
			if maps.EqualFunc(other.args, note.args, func(a, b []token) bool { return spell(a) == spell(b) }) {
				return
			}
			p.failAt(pos, "@%s is given twice", name)
		}
	}
	notes.list = append(notes.list, note)
}

// splitArguments sorts arguments, each of which ends in a comma, by name.
func (p *parser) splitArguments(note *annotation, tokens []token) map[string][]token {
	names := []string{"value"}
	switch note.name {
	case "range":
		names = []string{"min", "max"}
	case "data_representation":
		names = []string{"allowed_kinds"}
	case "topic":
		names = []string{"name", "platform"}
	case "final", "appendable", "mutable", "default_literal":
		p.failAt(note.pos, "@%s takes no arguments", note.name)
	}
	args := map[string][]token{}
	p.within(note.pos, tokens, func() {
		for p.tok.kind != endToken {
			arg, name := p.until(","), ""
			if len(arg) > 1 && arg[1].text == "=" {
				name, arg = strings.ToLower(arg[0].text), arg[2:]
			} else if len(args) < len(names) {
				name = names[len(args)]
			}
			if name == "value" && len(names) == 1 { // vendors name a lone argument so
				name = names[0]
			}
			if _, given := args[name]; given || !slices.Contains(names, name) {
				p.failAt(note.pos, "@%s takes only %s", note.name, strings.Join(names, " and "))
			}
			args[name] = arg
			p.next()
		}
	})
	return args
}

// argument evaluates an argument as a value of t.
func (p *parser) argument(note *annotation, name string, t *xtypes.Type) *xtypes.Value {
	tokens := note.args[name]
	if len(tokens) == 0 {
		p.failAt(note.pos, "@%s needs an argument: @%[1]s(%s=...)", note.name, name)
	}
	// Several declarators evaluate one annotation again.
	for _, t := range tokens {
		p.spend(note.pos, len(t.text))
	}
	var v xtypes.Value
	p.within(note.pos, tokens, func() { v = p.value(t) })
	return &v
}

// choice returns which of words the argument is. Without an argument it returns
// fallback, unless that is negative.
func (p *parser) choice(note *annotation, fallback int, words ...string) int {
	if tokens := note.args["value"]; len(tokens) > 0 {
		word := strings.ToUpper(tokens[len(tokens)-1].text)
		if newer, ok := olderWords[word]; ok {
			word = newer
		}
		fallback = slices.Index(words, word)
	}
	if fallback < 0 {
		p.failAt(note.pos, "@%s needs one of %s in parentheses", note.name, strings.Join(words, ", "))
	}
	return fallback
}

func (p *parser) setFlag(notes *annotations, name string, flag *bool) {
	if note := notes.take(name); note != nil {
		*flag = len(note.args) == 0 || p.argument(note, "value", p.primitive(xtypes.Bool)).Int != 0
	}
}

func (p *parser) setAutoID(notes *annotations, hashed *bool) {
	if note := notes.take("autoid"); note != nil {
		*hashed = p.choice(note, 1, "SEQUENTIAL", "HASH") == 1
	}
}

// representationMask is XTypes' DataRepresentationMask.
var representationMask = map[string]uint64{"XCDR": 1, "XCDR1": 1, "XML": 2, "XCDR2": 4}

func (p *parser) setRepresentation(notes *annotations, r *xtypes.Representation) {
	note := notes.take("data_representation")
	if note == nil {
		return
	}
	var mask uint64
	for flag := range strings.SplitSeq(spell(note.args["allowed_kinds"]), "|") {
		_, flag = splitName(strings.Trim(flag, "() "))
		bits, err := strconv.ParseUint(flag, 0, 32)
		if err != nil {
			bits = representationMask[strings.ToUpper(flag)]
		}
		if bits == 0 {
			p.failAt(note.pos, "@data_representation needs XCDR1, XCDR2 or XCDR1 | XCDR2 in parentheses")
		}
		mask |= bits
	}
	*r = 0
	if mask&representationMask["XCDR1"] != 0 {
		*r |= xtypes.XCDR1
	}
	if mask&representationMask["XCDR2"] != 0 {
		*r |= xtypes.XCDR2
	}
	if *r == 0 {
		p.warn(note.pos, "@data_representation allows no form of CDR, and is ignored")
	}
}

func (p *parser) setExtensibility(notes *annotations, e *xtypes.Extensibility) {
	note := notes.take("extensibility")
	declared := note != nil
	if declared {
		*e = xtypes.Extensibility(p.choice(note, -1, extensibilityWords...))
	}
	for other := xtypes.Final; other <= xtypes.Mutable; other++ {
		if note := notes.take(other.String()); note != nil {
			if declared && *e != other {
				p.failAt(note.pos, "a type cannot be both %v and %v", *e, other)
			}
			*e, declared = other, true
		}
	}
}
