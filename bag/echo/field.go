package echo

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/xtypes"
)

// field is a path that is checked against a type, with no wildcard for members left.
type field struct {
	name    string
	jsonKey []byte
	steps   []step
	isFloat bool
}

// step follows a path of package dynamic, and then may take elements of what is there.
type step struct {
	path  string
	take  taking
	index int // from the end if negative
}

type taking uint8

const (
	takeWhole taking = iota
	takeOne
	takeEach
)

// maxFieldWork bounds the parts of a type that wildcards may visit. A short schema can
// have any number of them.
const maxFieldWork = 100_000

// fieldCompiler expands paths into fields.
type fieldCompiler struct {
	flattens bool // a struct stands for its members
	fields   []*field
	names    map[string]bool
	work     int
}

func compileFields(t *xtypes.Type, paths []string, flattens bool) ([]*field, error) {
	c := fieldCompiler{flattens: flattens, fields: []*field{}, names: map[string]bool{}}
	if len(paths) == 0 && !t.IsPlaceholder() {
		paths = []string{"*"}
	}
	for _, p := range paths {
		p = strings.TrimPrefix(strings.TrimSpace(p), ".")
		if err := c.follow(t, "."+p, trail{}); err != nil {
			return nil, fmt.Errorf("field %q: %w", p, err)
		}
	}
	return c.fields, nil
}

// trail is the way from the message to one of its parts.
type trail struct {
	name    string
	steps   []step
	pending string // the path since the last step
}

func (t trail) then(path string) trail { return trail{t.name + path, t.steps, t.pending + path} }

func (t trail) thenTake(text string, take taking, index int) trail {
	return trail{name: t.name + text, steps: append(slices.Clip(t.steps), step{strings.TrimPrefix(t.pending, "."), take, index})}
}

// follow adds the fields that rest names in t.
func (c *fieldCompiler) follow(t *xtypes.Type, rest string, at trail) error {
	c.work += 1 + len(at.name)/100
	if c.work > maxFieldWork {
		return errTooMany
	}
	switch t = t.Resolve(); {
	case rest == "" && c.flattens && isFlattened(t):
		return c.followMember(t, ".*", at)
	case rest == "":
		c.add(t, at.thenTake("", takeWhole, 0))
		return nil
	case rest[0] == '.':
		return c.followMember(t, rest, at)
	}
	return c.followIndex(t, rest, at)
}

var errTooMany = fmt.Errorf("it has more than %d parts", maxFieldWork)

// isFlattened leaves out structs with optional members, which may nest without end.
func isFlattened(t *xtypes.Type) bool {
	members := t.AllMembers()
	return t.Kind == xtypes.Struct && len(members) > 0 && !t.IsPlaceholder() &&
		!slices.ContainsFunc(members, func(m xtypes.Member) bool { return m.Optional && m.Type.Resolve().Kind == xtypes.Struct })
}

func (c *fieldCompiler) add(t *xtypes.Type, at trail) {
	name := strings.TrimPrefix(at.name, ".")
	if !c.names[name] {
		c.names[name] = true
		isFloat := t.Kind == xtypes.Float32 || t.Kind == xtypes.Float64 || t.Kind == xtypes.Float128
		c.fields = append(c.fields, &field{name, append(appendQuoted(nil, name), ':'), at.steps, isFloat})
	}
}

// followMember follows ".name". A name with a wildcard stands for each member that
// matches it and has the rest of the path.
func (c *fieldCompiler) followMember(t *xtypes.Type, rest string, at trail) error {
	pattern := rest[1:]
	if end := strings.IndexAny(pattern, ".["); end >= 0 {
		pattern = pattern[:end]
	}
	rest = rest[1+len(pattern):]
	if t.Elem != nil {
		return fmt.Errorf("%s is a %v; add an index, such as [0] or [*]", strings.TrimPrefix(at.name, "."), t)
	}
	members := t.AllMembers()
	if t.Kind == xtypes.Union {
		members = slices.Concat([]xtypes.Member{{Name: "_d", Type: t.Discriminator}}, members)
	}
	var names []string
	var lastErr error
	isFound := false
	for _, m := range members {
		names = append(names, m.Name)
		if matches, _ := path.Match(pattern, m.Name); !matches {
			continue
		}
		if lastErr = c.follow(m.Type, rest, at.then("."+m.Name)); c.work > maxFieldWork {
			return errTooMany
		}
		isFound = isFound || lastErr == nil
	}
	switch {
	case isFound:
		return nil
	case lastErr != nil:
		return lastErr
	case len(names) == 0:
		return fmt.Errorf("%v has no members", t)
	}
	return fmt.Errorf("%v has no member %q; it has %s", t, pattern, strings.Join(names, ", "))
}

// followIndex follows "[3]", "[-1]", "[*]" or a map's key.
func (c *fieldCompiler) followIndex(t *xtypes.Type, rest string, at trail) error {
	inside, rest, isClosed := strings.Cut(rest, "]")
	inside, isOpened := strings.CutPrefix(inside, "[")
	text := "[" + inside + "]"
	index, indexErr := strconv.Atoi(strings.TrimSpace(inside))
	switch {
	case !isOpened || !isClosed:
		return fmt.Errorf("%s must be followed by .member or [index]", strings.TrimPrefix(at.name, "."))
	case t.Elem == nil:
		return fmt.Errorf("%v has no elements", t)
	case t.Kind == xtypes.Map && inside != "*":
		return c.follow(t.Elem, rest, at.then(text))
	case inside == "*" && t.Kind != xtypes.Map:
		return c.follow(t.Elem, rest, at.thenTake(text, takeEach, 0))
	case indexErr != nil:
		return fmt.Errorf("%s is not an index of %v", text, t)
	case t.Kind == xtypes.Array && (index >= int(t.Dims[0]) || index < -int(t.Dims[0])):
		return fmt.Errorf("%s is out of range for %v", text, t)
	case len(t.Dims) > 1 && (rest == "" || rest[0] != '[' || strings.HasPrefix(rest, "[*]")):
		return fmt.Errorf("%v needs a number for each dimension", t)
	}
	if t.Kind == xtypes.Array {
		return c.followArray(t, text, (index+int(t.Dims[0]))%int(t.Dims[0]), rest, at)
	}
	return c.follow(t.Elem, rest, at.thenTake(text, takeOne, index))
}

// followArray follows a valid index of an array's first dimension.
func (c *fieldCompiler) followArray(t *xtypes.Type, text string, index int, rest string, at trail) error {
	at.name += text
	at.pending += "[" + strconv.Itoa(index) + "]"
	if len(t.Dims) == 1 {
		return c.follow(t.Elem, rest, at)
	}
	return c.follow(&xtypes.Type{Kind: xtypes.Array, Dims: t.Dims[1:], Elem: t.Elem}, rest, at)
}

// appendPath appends the JSON of what steps lead to in v, which is null if it is not there.
func appendPath(dst []byte, v dynamic.Value, steps []step) (_ []byte, err error) {
	s := steps[0]
	v, err = v.At(s.path)
	if err != nil {
		return append(dst, "null"...), nil
	}
	switch s.take {
	case takeWhole:
		return v.AppendJSON(dst)
	case takeOne:
		if s.index < 0 {
			s.index += v.Len()
		}
		if s.index < 0 || s.index >= v.Len() {
			return append(dst, "null"...), nil
		}
		return appendPath(dst, v.Index(s.index), steps[1:])
	}
	dst = append(dst, '[')
	for i := range v.Len() {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst, err = appendPath(dst, v.Index(i), steps[1:])
		if err != nil {
			return dst, err
		}
	}
	return append(dst, ']'), nil
}
