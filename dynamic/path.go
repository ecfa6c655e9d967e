package dynamic

import (
	"errors"
	"strconv"
	"strings"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/storage"
	"github.com/cdr/cdr/xtypes"
)

func pathErrorf(format string, args ...any) error { return wire.Errorf(ErrPath, format, args...) }

// cutMember splits a member of a record off the start of a path.
func (n *node) cutMember(path string) (i int, rest string, err error) {
	path = strings.TrimPrefix(path, ".")
	end := strings.IndexAny(path, ".[")
	if end < 0 {
		end = len(path)
	}
	i, known := n.byName[path[:end]]
	if !known {
		return 0, "", n.unknownMember(ErrPath, path[:end])
	}
	return i, path[end:], nil
}

// cutBracket splits [text] or ["text"] off the start of a path.
func (n *node) cutBracket(path string) (text, rest string, err error) {
	inside, found := strings.CutPrefix(path, "[")
	if !found || n.elem == nil {
		return "", "", pathErrorf("%v has no %s", n.typ, excerpt(path))
	}
	if quoted, err := strconv.QuotedPrefix(inside); err == nil && strings.HasPrefix(inside[len(quoted):], "]") {
		text, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		rest = inside[len(quoted)+1:]
	} else if text, rest, found = strings.Cut(inside, "]"); !found {
		return "", "", pathErrorf("%s lacks its ]", excerpt(path))
	}
	if rest != "" && rest[0] != '.' && rest[0] != '[' {
		return "", "", pathErrorf("%s needs a . or [ after its ]", excerpt(path))
	}
	return text, rest, nil
}

// cutIndex splits an index below limit off the start of a path. An array takes one
// for each dimension.
func (n *node) cutIndex(path string, limit int) (i int, rest string, err error) {
	flat := uint64(0)
	for d := range max(1, len(n.typ.Dims)) {
		if path == "" {
			return 0, "", pathErrorf("%v needs %d indices", n.typ, len(n.typ.Dims))
		}
		var text string
		text, path, err = n.cutBracket(path)
		if err != nil {
			return 0, "", err
		}
		index, err := strconv.ParseUint(text, 10, 32)
		if err != nil {
			return 0, "", pathErrorf("%s is not an index", excerpt(text))
		}
		if n.kind == xtypes.Array {
			if index >= uint64(n.typ.Dims[d]) {
				return 0, "", pathErrorf("index %d is out of range for %v", index, n.typ)
			}
			flat *= uint64(n.typ.Dims[d])
		}
		flat += index
	}
	if flat >= uint64(limit) {
		return 0, "", pathErrorf("index %d is past the end", flat)
	}
	return int(flat), path, nil
}

// mapKey is a map's key in a form that compares.
type mapKey struct {
	bits uint64
	text string
}

// keyOf returns key, which is one of the map n.
func (n *node) keyOf(key storage.Ref) mapKey {
	if n.elem.members[0].node.isText() {
		return mapKey{text: key.Text()}
	}
	return mapKey{bits: key.Bits()}
}

// cutKey splits a key of the map v off the start of a path, and finds its entry.
// If there is none, i is the map's length.
func (c *Codec) cutKey(n *node, v storage.Ref, path string) (i int, key storage.Ref, rest string, err error) {
	text, rest, err := n.cutBracket(path)
	if err != nil {
		return 0, key, "", err
	}
	k := n.elem.members[0].node
	key = c.storage.Zero(k.typ)
	switch {
	case k.kind == xtypes.Bool && (text == "true" || text == "false"):
		err = k.setBool(key, text == "true")
	case k.kind.IsInteger() || k.kind == xtypes.Bitmask:
		err = k.parseInteger(key, []byte(text))
	default:
		err = k.setText(key, text)
	}
	if err != nil {
		return 0, key, "", pathErrorf("key: %v", err)
	}
	return n.findKey(v, key), key, rest, nil
}

// findKey returns the index of a key's entry in the map v, or the map's length.
func (n *node) findKey(v, key storage.Ref) int {
	for i := range v.Len() {
		if other, _ := v.Index(i).Field(0); n.keyOf(other) == n.keyOf(key) {
			return i
		}
	}
	return v.Len()
}

// byDimension rewrites a path of the engine, which counts an array's elements over
// all dimensions, with an index for each. What it cannot follow stays as it is.
func (c *Codec) byDimension(path string) string {
	if !c.hasGrids {
		return path
	}
	var out strings.Builder
	for n := c.root; path != ""; {
		if n.isRecord() {
			i, rest, err := n.cutMember(path)
			if err != nil {
				break
			}
			out.WriteString(path[:len(path)-len(rest)])
			n, path = n.members[i].node, rest
			continue
		}
		text, rest, _ := n.cutBracket(path)
		flat, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			break
		}
		for d := 1; d < len(n.typ.Dims); d++ {
			stride := rowLen(n.typ.Dims[d:])
			out.WriteString(indexStep(flat / stride))
			flat %= stride
		}
		out.WriteString(indexStep(flat))
		n, path = n.elem, rest
	}
	return out.String() + path
}

func indexStep(i int64) string { return "[" + strconv.FormatInt(i, 10) + "]" }

// rowLen returns the number of elements in a row of the given dimensions.
func rowLen(dims []uint32) int64 { return (&xtypes.Type{Dims: dims}).Len() }

// field returns member i of a record, if it is present or selected.
func (n *node) field(v storage.Ref, i int) (storage.Ref, bool) {
	if n.kind == xtypes.Union && i > 0 {
		if d, _ := v.Field(0); n.selected(int64(d.Bits())) != i {
			return storage.Ref{}, false
		}
	}
	return v.Field(i)
}

// step follows the first step of a path.
func (v Value) step(path string) (next Value, rest string, err error) {
	n, i := v.node, 0
	switch {
	case n.isRecord():
		i, rest, err = n.cutMember(path)
		if err != nil {
			return Value{}, "", err
		}
		next, ok := v.member(i)
		if !ok {
			return Value{}, "", wire.Errorf(ErrAbsent, "%s is absent", n.members[i].Name)
		}
		return next, rest, nil
	case n.kind == xtypes.Map:
		i, _, rest, err = v.codec.cutKey(n, v.ref, path)
		if err != nil {
			return Value{}, "", err
		}
		if i == v.Len() {
			return Value{}, "", wire.Errorf(ErrAbsent, "the map has no key %s", strings.TrimSuffix(path, rest))
		}
		return v.Index(i).step("value" + rest)
	}
	i, rest, err = n.cutIndex(path, v.Len())
	if err != nil {
		return Value{}, "", err
	}
	return v.Index(i), rest, nil
}

var errNoValue = errors.New("the Value is empty; get one from a Codec")
