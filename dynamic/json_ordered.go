package dynamic

import (
	"bytes"
	"math"
	"strings"

	"github.com/cdr/cdr/plan/storage"
	"github.com/cdr/cdr/xtypes"
)

const (
	// maxOrderedDepth leaves it to jsontext to limit nesting.
	maxOrderedDepth = 256
	// textBlockSize is the most memory that a short string, once kept, holds on to.
	textBlockSize = 256
)

// orderedReader is the fast way for JSON that has every member in declared order, as
// this package writes it. Knowing what comes next, it compares where a tokenizer
// would search. It gives the value that [jsonReader] gives, or it gives up; it words
// no errors. It overwrites all of a value, and so can reuse its memory. Through jsontext
// alone, reading takes five times as long as writing; this way, less than twice.
//
// Each method takes the text that is left, and returns the text after its part, or
// nil to give up.
type orderedReader struct {
	general jsonReader // for the forms that have no fast way
	depth   int
	block   strings.Builder // holds the short strings of this text
}

// forget drops what refers to the text just read.
func (r *orderedReader) forget() {
	r.block.Reset()
	r.general.maker = storage.Maker{}
	if r.general.text != nil {
		r.general.reset(nil)
	}
}

// skipSpace and the other helpers pass nil on.
func skipSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' && (text[0] == ' ' || text[0] == '\n' || text[0] == '\t' || text[0] == '\r') {
		text = text[1:]
	}
	return text
}

func startsWith(text []byte, word string) bool {
	return len(text) >= len(word) && string(text[:len(word)]) == word
}

// after returns what follows the next byte but for space, which must be c.
func after(text []byte, c byte) []byte {
	text = skipSpace(text)
	if len(text) == 0 || text[0] != c {
		return nil
	}
	return text[1:]
}

func (r *orderedReader) value(text []byte, n *node, v storage.Ref) []byte {
	text = skipSpace(text)
	if len(text) == 0 {
		return nil
	}
	switch first := text[0]; {
	case first == '"' && n.isText():
		return r.text(text, n, v)
	case first == '"' && n.kind == xtypes.Enum:
		return r.enumerator(text, n, v)
	case first == '"':
	case n.kind == xtypes.Float64:
		f, rest := scanFloat[float64](text)
		v.SetBits(math.Float64bits(f))
		return rest
	case n.kind == xtypes.Float32:
		f, rest := scanFloat[float32](text)
		v.SetBits(uint64(math.Float32bits(f)))
		return rest
	case n.isInteger:
		bits, rest := n.scanInteger(text)
		v.SetBits(bits)
		return rest
	case n.kind == xtypes.Bool && startsWith(text, "true"):
		v.SetBits(1)
		return text[len("true"):]
	case n.kind == xtypes.Bool && startsWith(text, "false"):
		v.SetBits(0)
		return text[len("false"):]
	case r.depth == maxOrderedDepth:
		return nil
	case first == '{' && n.kind == xtypes.Struct && !n.hidden && len(n.members) > 0:
		r.depth++
		text = r.members(text, n, v)
		r.depth--
		return text
	case first == '[' && (n.kind == xtypes.Sequence || n.kind == xtypes.Map || len(n.typ.Dims) == 1):
		r.depth++
		text = r.list(text[1:], n, v)
		r.depth--
		return text
	}
	return r.delegate(text, n, v)
}

func (r *orderedReader) delegate(text []byte, n *node, v storage.Ref) []byte {
	v.Clear()
	r.general.reset(text)
	if r.general.value(n, v) != nil {
		return nil
	}
	return text[r.general.decoder.InputOffset():]
}

func (r *orderedReader) text(text []byte, n *node, v storage.Ref) []byte {
	end := 1 + plainPrefix(text[1:])
	if end == len(text) || text[end] != '"' || n.typ.Bound > 0 && int64(end-1) > int64(n.typ.Bound) {
		return r.delegate(text, n, v)
	}
	content := text[1:end]
	if len(content) > r.block.Cap()-r.block.Len() {
		r.block.Reset()
		r.block.Grow(max(len(content), textBlockSize))
	}
	r.block.Write(content)
	v.SetText(r.block.String()[r.block.Len()-len(content):])
	return text[end+1:]
}

func (r *orderedReader) enumerator(text []byte, n *node, v storage.Ref) []byte {
	end := 1 + plainPrefix(text[1:])
	value, known := n.values[string(text[1:end])]
	if !known || !startsWith(text[end:], `"`) {
		return r.delegate(text, n, v)
	}
	v.SetBits(uint64(value))
	return text[end+1:]
}

func (r *orderedReader) members(text []byte, n *node, v storage.Ref) []byte {
	for i := range n.members {
		m := &n.members[i]
		if startsWith(text, m.jsonKey) {
			text = text[len(m.jsonKey):]
		} else if text = afterSpacedKey(text, m.jsonKey); text == nil {
			return nil
		}
		if m.Optional && startsWith(skipSpace(text), "null") {
			v.ClearField(i)
			text = skipSpace(text)[len("null"):]
			continue
		}
		field, present := v.Field(i)
		if !present {
			text = r.member(text, n, v, i)
			continue
		}
		text = r.value(text, m.node, field)
	}
	return after(text, '}')
}

// member reads member i of v, making it if it is absent.
func (r *orderedReader) member(text []byte, n *node, v storage.Ref, i int) []byte {
	field, err := r.general.maker.MakeField(v, i)
	if err != nil {
		return nil
	}
	return r.value(text, n.members[i].node, field)
}

// entry reads a map's [key, value].
func (r *orderedReader) entry(text []byte, n *node, v storage.Ref) []byte {
	text = r.member(after(text, '['), n, v, 0)
	text = r.member(after(text, ','), n, v, 1)
	return after(text, ']')
}

// afterSpacedKey returns what follows a member's jsonKey, with space between its tokens.
func afterSpacedKey(text []byte, key string) []byte {
	name := key[1 : len(key)-1]
	text = skipSpace(after(text, key[0]))
	if !startsWith(text, name) {
		return nil
	}
	return after(text[len(name):], ':')
}

// list reads the elements of a sequence, array or map, and the closing bracket.
func (r *orderedReader) list(text []byte, n *node, v storage.Ref) []byte {
	if rest := after(text, ']'); rest != nil {
		return r.endList(rest, n, v, 0)
	}
	if n.elem.isNumber() {
		return r.numbers(text, n, v)
	}
	for count := 1; text != nil; count++ {
		if !r.makeRoom(v, count) {
			return nil
		}
		if n.kind == xtypes.Map {
			text = r.entry(text, n.elem, v.Index(count-1))
		} else {
			text = r.value(text, n.elem, v.Index(count-1))
		}
		if rest := after(text, ']'); rest != nil {
			return r.endList(rest, n, v, count)
		}
		text = after(text, ',')
	}
	return nil
}

// makeRoom reports whether v could be given at least count elements.
func (r *orderedReader) makeRoom(v storage.Ref, count int) bool {
	return count <= v.Len() || r.general.maker.Grow(v, count) == nil && count <= v.Len()
}

func (r *orderedReader) endList(rest []byte, n *node, v storage.Ref, count int) []byte {
	if n.checkLength(count) != nil {
		return nil
	}
	v.Resize(count)
	if n.kind == xtypes.Map && n.repeatsKey(v) {
		return nil
	}
	return rest
}

// repeatsKey reports whether the map v has a key twice. Most are written in key order,
// and need no table.
func (n *node) repeatsKey(v storage.Ref) bool {
	keyAt := func(i int) mapKey { return n.keyOf(v.Index(i).MakeField(0)) }
	ascending := true
	for i := 1; i < v.Len() && ascending; i++ {
		a, b := keyAt(i-1), keyAt(i)
		ascending = int64(a.bits) < int64(b.bits) || a.text < b.text
	}
	if ascending {
		return false
	}
	keys := make(map[mapKey]bool, v.Len())
	for i := range v.Len() {
		keys[keyAt(i)] = true
	}
	return len(keys) < v.Len()
}

// numbers is list for integers and floats, whose count the commas give in advance.
func (r *orderedReader) numbers(text []byte, n *node, v storage.Ref) []byte {
	end := bytes.IndexByte(text, ']')
	if end < 0 {
		return nil
	}
	count := 1 + bytes.Count(text[:end], []byte(","))
	if !r.makeRoom(v, count) {
		return nil
	}
	switch size := n.elem.typ.ScalarSize(); {
	case n.elem.kind == xtypes.Float32:
		text = r.floats(text, n.elem, v, v.Elems[float32]()[:count])
	case n.elem.kind == xtypes.Float64:
		text = r.floats(text, n.elem, v, v.Elems[float64]()[:count])
	case size == 1:
		text = n.elem.scanBytes(text, v.Elems[uint8]()[:count])
	case size == 2:
		text = n.elem.scanIntegers(text, v.Elems[uint16]()[:count])
	case size == 4:
		text = n.elem.scanIntegers(text, v.Elems[uint32]()[:count])
	default:
		text = n.elem.scanIntegers(text, v.Elems[uint64]()[:count])
	}
	return r.endList(after(text, ']'), n, v, count)
}

func (r *orderedReader) floats[F float32 | float64](text []byte, elem *node, v storage.Ref, list []F) []byte {
	for i := range list {
		if i > 0 {
			text = after(text, ',')
		}
		f, rest := scanFloat[F](text)
		list[i] = f
		if rest == nil { // space, or a word such as "NaN"
			rest = r.value(text, elem, v.Index(i))
		}
		text = rest
	}
	return text
}
