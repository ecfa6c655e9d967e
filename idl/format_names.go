package idl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cdr/cdr/xtypes"
)

// keywords are those of IDL 4.2, in lower case since a name may not match one in
// any case, and the words of C++ that Parse takes for a slip.
var keywords = strings.Fields(`abstract alias annotation any attribute bitfield bitmask bitset boolean case
	char component connector const consumes context custom default double emits enum eventtype exception
	factory false finder fixed float getraises getter home import in inout int16 int32 int64 int8 interface
	local long manages map mirrorport module multiple native object octet oneway out port porttype
	primarykey private provides public publishes raises readonly sequence setraises setter short string
	struct supports switch true truncatable typedef typeid typename typeprefix uint16 uint32 uint64 uint8
	union unsigned uses valuebase valuetype void wchar wstring class`)

var identifierPattern = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// escape puts an underscore before a keyword, and before a name that starts with
// one, since a reader takes it away.
func escape(name string) string {
	if name[0] == '_' || slices.Contains(keywords, strings.ToLower(name)) {
		return "_" + name
	}
	return name
}

// absolute spells a scoped name so that no nearer declaration can hide it.
func absolute(name string) string {
	var b strings.Builder
	for part := range strings.SplitSeq(name, "::") {
		b.WriteString("::" + escape(part))
	}
	return b.String()
}

// splitName returns a name's scope, with its final "::", and the rest.
func splitName(name string) (scope, local string) {
	cut := strings.LastIndexByte(name, ':') + 1
	return name[:cut], name[cut:]
}

func localName(t *xtypes.Type) string {
	_, local := splitName(t.Name)
	return escape(local)
}

// nameCheck finds the names that IDL refuses.
type nameCheck struct {
	printer
	owners     map[string]string   // what each scoped name declares
	folded     map[string]string   // scoped names by their lower case
	builtinsIn map[string][]string // by scope, the annotations whose names it declares
	caseClash  string
}

// checkExpressible returns why IDL cannot express the types, or else comments
// about any names that trouble compilers.
func checkExpressible(types []*xtypes.Type) (advice string, err error) {
	c := nameCheck{printer: printer{}, owners: map[string]string{}, folded: map[string]string{}, builtinsIn: map[string][]string{}}
	for _, t := range types {
		if err := c.check(t); err != nil {
			return "", &xtypes.TypeError{Type: t, Err: err}
		}
	}
	if c.caseClash != "" {
		advice = "// Compile with case-sensitive names (idlc -f case-sensitive, fastddsgen -cs):\n// " + c.caseClash + ".\n\n"
	}
	for _, t := range types {
		if name, note := c.hiddenAnnotation(t); name != "" {
			return advice + fmt.Sprintf("// Rename %s before using idlc 0.10, which takes a later\n// @%s for that name and may drop it without a word.\n\n", name, note), nil
		}
	}
	return advice, nil
}

// hiddenAnnotation returns a name that idlc finds in place of an annotation of t:
// an earlier member, a name in a module around t, or the start of t's own.
func (c *nameCheck) hiddenAnnotation(t *xtypes.Type) (name, note string) {
	members := map[string]string{}
	all := t.AllMembers()
	for i, m := range all {
		if own := i - (len(all) - len(t.Members)); own >= 0 && len(members) > 0 {
			leading, _ := c.memberAnnotations(t, own)
			for _, note := range annotationNames(strings.Join(leading, " ")) {
				if members[note] != "" {
					return members[note], note
				}
			}
		}
		if lower := strings.ToLower(m.Name); isBuiltin(lower) {
			members[lower] = t.Name + "::" + m.Name
		}
	}
	used := sync.OnceValue(func() []string { return annotationNames(c.declaration(t)) })
	for scope, _ := splitName(t.Name); scope != ""; scope, _ = splitName(strings.TrimSuffix(scope, "::")) {
		for _, note := range c.builtinsIn[scope] {
			if slices.Contains(used(), note) {
				return c.folded[strings.ToLower(scope)+note], note
			}
		}
	}
	// Of the names outside any module, only the one around t counts.
	if top, _, _ := strings.Cut(t.Name, "::"); isBuiltin(strings.ToLower(top)) && slices.Contains(used(), strings.ToLower(top)) {
		return top, strings.ToLower(top)
	}
	return "", ""
}

func annotationNames(text string) []string {
	var names []string
	tokens := slices.Collect(tokensAt(Position{}, text))
	for i, t := range tokens {
		if t.text == "@" && !slices.Contains(names, tokens[i+1].text) {
			names = append(names, tokens[i+1].text)
		}
	}
	return names
}

func (c *nameCheck) check(t *xtypes.Type) error {
	if t.Kind == xtypes.Opaque {
		return errOpaque
	}
	var errs []error
	scope := ""
	for part := range strings.SplitSeq(t.Name, "::") {
		if scope+part == t.Name {
			errs = append(errs, c.claim(scope, part, t.Kind.String()))
			break
		}
		errs = append(errs, c.claim(scope, part, "module"))
		scope += part + "::"
	}
	for _, l := range t.Literals {
		errs = append(errs, c.claim(scope, l.Name, "literal of "+t.Name))
	}
	for _, f := range t.Bitfields {
		if f.Name != "" {
			errs = append(errs, c.claim(t.Name+"::", f.Name, "bitfield"))
		}
	}
	for _, m := range t.AllMembers() {
		errs = append(errs, c.claim(t.Name+"::", m.Name, "member"))
	}
	for _, m := range t.Members {
		if m.Key && m.Optional {
			return fmt.Errorf("member %s: XTypes forbids an optional key", m.Name)
		}
		if err := checkSpelling(m.Type, t.Name); err != nil {
			return fmt.Errorf("member %s: %w", m.Name, err)
		}
	}
	if t.Kind == xtypes.Alias {
		errs = append(errs, checkSpelling(t.Elem, t.Name))
	}
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}

func (c *nameCheck) claim(scope, name, owner string) error {
	full := scope + name
	_, enclosing := splitName(strings.TrimSuffix(scope, "::"))
	switch other, taken := c.owners[full]; {
	case !identifierPattern.MatchString(name):
		return fmt.Errorf("%q is not an IDL name, which has only ASCII letters, digits and underscores", name)
	case taken && other != owner:
		return fmt.Errorf("%s is both a %s and a %s, and IDL has one scope for the two; rename one", full, other, owner)
	case name == enclosing:
		return fmt.Errorf("IDL forbids %s to have the name of its scope; rename one", full)
	case taken:
		return nil
	}
	other, similar := c.folded[strings.ToLower(full)]
	if strings.EqualFold(name, enclosing) {
		other, similar = strings.TrimSuffix(scope, "::"), true
	}
	if similar && c.caseClash == "" {
		c.caseClash = fmt.Sprintf("%s and %s differ only in case", other, full)
	}
	if lower := strings.ToLower(name); isBuiltin(lower) && !slices.Contains(c.builtinsIn[scope], lower) {
		c.builtinsIn[scope] = append(c.builtinsIn[scope], lower)
	}
	c.owners[full], c.folded[strings.ToLower(full)] = owner, full
	return nil
}

var errOpaque = errors.New("a type that writes its own bytes has no IDL")

// checkSpelling looks at the unnamed types that a declaration spells out.
func checkSpelling(t *xtypes.Type, owner string) error {
	switch {
	case t.Kind == xtypes.Opaque:
		return errOpaque
	case t.Name != "":
		return nil
	case t.Kind == xtypes.Array && t.Len() == 0:
		return errors.New("IDL has no array of length 0")
	case t.Kind == xtypes.WString && t.ROSForm != xtypes.IsROSName(owner):
		return errors.New("in IDL a wstring has ROS 2's form inside a type named pkg::msg::X, and only there")
	}
	for c := range t.Children() {
		if err := checkSpelling(c, owner); err != nil {
			return err
		}
	}
	return nil
}
