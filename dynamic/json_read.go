package dynamic

import (
	"bytes"
	"encoding/base64"
	"encoding/json/v2"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/plan/storage"
	"github.com/cdr/cdr/xtypes"
)

// jsonReader fills zeroed memory from any JSON text. It defines what is accepted, and
// words the errors.
type jsonReader struct {
	jsonInput
	maker storage.Maker
	seen  []bool   // for each record being read, which members it has had
	path  []string // of a fault, innermost step first
}

func (r *jsonReader) read(text []byte, n *node, v storage.Ref) error {
	r.reset(text)
	r.seen, r.path = r.seen[:0], nil
	err := r.value(n, v)
	if err == nil {
		err = r.end()
	}
	if err == nil {
		return nil
	}
	located := r.locate(err)
	slices.Reverse(r.path)
	const most = 64 // of thousands, in a text that nests too deep
	if len(r.path) > most {
		r.path = append(r.path[:most], "...")
	}
	located.Path = strings.TrimPrefix(strings.Join(r.path, ""), ".")
	return located
}

func (r *jsonReader) inMember(name string, err error) error {
	r.path = append(r.path, "."+name)
	return err
}

func (r *jsonReader) inElement(i int, err error) error {
	r.path = append(r.path, indexStep(int64(i)))
	return err
}

func (r *jsonReader) value(n *node, v storage.Ref) error {
	switch first := r.peek(); {
	case first == '{' && n.isRecord():
		return r.record(n, v)
	case first == '{' && n.isText():
		return r.invalidText(n, v)
	case first == '{':
		return n.mismatch("an object")
	case first == '[' && n.elem != nil:
		return r.rows(n, v, n.typ.Dims, 0)
	case first == '[':
		return n.mismatch("an array")
	}
	raw, err := r.literal()
	if err != nil {
		return err
	}
	return r.scalar(n, v, raw)
}

func (r *jsonReader) scalar(n *node, v storage.Ref, raw []byte) error {
	switch raw[0] {
	case '"':
		if n.isBytes() {
			return r.base64(n, v, unquote(raw))
		}
		return n.setText(v, string(unquote(raw)))
	case 't', 'f':
		return n.setBool(v, raw[0] == 't')
	case 'n':
		return n.mismatch("null")
	}
	switch {
	case n.holdsInteger():
		return n.parseInteger(v, raw)
	case n.kind == xtypes.Float128:
		q, ok := parseLongDouble(string(raw))
		if !ok {
			return n.outOfRange(string(raw))
		}
		copy(v.Bytes(), q[:])
		return nil
	case n.kind.IsFloat():
		f, err := strconv.ParseFloat(string(raw), 8*n.typ.ScalarSize())
		if err != nil {
			return n.outOfRange(string(raw))
		}
		return n.setFloat(v, f)
	}
	return n.mismatch("a number")
}

func (n *node) parseInteger(v storage.Ref, number []byte) error {
	digits, negative := bytes.CutPrefix(number, []byte("-"))
	if point := bytes.IndexByte(digits, '.'); point >= 0 && len(bytes.TrimRight(digits[point+1:], "0")) == 0 {
		digits = digits[:point]
	}
	bits, err := strconv.ParseUint(string(digits), 10, 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return invalidf("%v needs an integer, not %s", n.typ, excerpt(string(number)))
	case err != nil || negative && bits > 1<<63:
		return n.outOfRange(string(number))
	case negative && bits > 0:
		return n.setInteger(v, -bits, true)
	}
	return n.setInteger(v, bits, false)
}

func decodeBase64(text []byte) ([]byte, error) {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return nil, invalidf("a string of bytes must be base64: %v", err)
	}
	return data, nil
}

func (r *jsonReader) base64(n *node, v storage.Ref, text []byte) error {
	data, err := decodeBase64(text)
	if err != nil {
		return err
	}
	if err := n.checkLength(len(data)); err != nil {
		return err
	}
	v.Resize(len(data))
	copy(v.Elems[byte](), data)
	return nil
}

// invalidText reads the object that stands for a string that is not UTF-8.
func (r *jsonReader) invalidText(n *node, v storage.Ref) error {
	raw, err := r.literal()
	if err != nil {
		return err
	}
	var object map[string]string
	err = json.Unmarshal(raw, &object)
	text, found := object[invalidTextKey]
	if err != nil || !found || len(object) > 1 {
		return n.mismatch(`an object other than {"` + invalidTextKey + `": "..."}`)
	}
	data, err := decodeBase64([]byte(text))
	if err != nil {
		return err
	}
	return n.setText(v, string(data))
}

func (r *jsonReader) record(n *node, v storage.Ref) error {
	if err := r.bracket(); err != nil {
		return err
	}
	base := len(r.seen)
	r.seen = append(r.seen, make([]bool, len(n.members))...)
	for i := 0; r.peek() != '}'; i++ {
		name, err := r.name()
		if err != nil {
			return err
		}
		if i >= len(n.members) || n.members[i].Name != string(name) { // most come in declared order
			var known bool
			i, known = n.byName[string(name)]
			if !known {
				return n.unknownMember(cdr.ErrInvalid, string(name))
			}
		}
		if r.seen[base+i] {
			return invalidf("member %s is given twice", name)
		}
		r.seen[base+i] = true
		if err := r.member(n, v, i); err != nil {
			return r.inMember(n.members[i].Name, err)
		}
	}
	if err := r.bracket(); err != nil {
		return err
	}
	seen := r.seen[base:]
	r.seen = r.seen[:base]
	if n.kind == xtypes.Union {
		return r.completeUnion(n, v, seen)
	}
	for i := range seen {
		if !seen[i] && !n.members[i].Optional {
			if err := r.maker.DefaultField(v, i); err != nil {
				return r.inMember(n.members[i].Name, err)
			}
		}
	}
	return nil
}

func (r *jsonReader) member(n *node, v storage.Ref, i int) error {
	if r.peek() == 'n' && n.members[i].Optional {
		_, err := r.literal()
		return err
	}
	field, err := r.maker.MakeField(v, i)
	if err != nil {
		return err
	}
	return r.value(n.members[i].node, field)
}

// completeUnion supplies whichever of the discriminator and its member is missing.
func (r *jsonReader) completeUnion(n *node, v storage.Ref, seen []bool) error {
	given := 0
	for i := 1; i < len(seen); i++ {
		if seen[i] && given > 0 {
			return invalidf("a union holds one member, not both %s and %s", n.members[given].Name, n.members[i].Name)
		} else if seen[i] {
			given = i
		}
	}
	d := v.MakeField(0)
	switch selected := n.selected(int64(d.Bits())); {
	case !seen[0] && given == 0:
		return r.maker.SetDefault(v)
	case !seen[0]:
		label, err := n.label(given)
		d.SetBits(uint64(label))
		return err
	case given == 0 && selected > 0:
		return r.maker.DefaultField(v, selected)
	case given != selected:
		return invalidf("discriminator %s does not select %s", n.members[0].node.appendInteger(nil, d.Bits()), n.members[given].Name)
	}
	return nil
}

// rows reads a list: the elements of v from first on, nested as dims says. A
// sequence or map has no dims.
func (r *jsonReader) rows(n *node, v storage.Ref, dims []uint32, first int) error {
	if err := r.expect('[', "an array of several dimensions needs an array here"); err != nil {
		return err
	}
	stride := int(rowLen(dims[min(1, len(dims)):]))
	var keys map[mapKey]bool
	if n.kind == xtypes.Map {
		keys = map[mapKey]bool{}
	}
	count := 0
	for ; r.peek() != ']'; count++ {
		if err := n.checkRow(dims, count+1, false); err != nil {
			return err
		}
		var err error
		if len(dims) > 1 {
			err = r.rows(n, v, dims[1:], first+count*stride)
		} else {
			err = r.element(n, v, first+count, keys)
		}
		if err != nil {
			return r.inElement(count, err)
		}
	}
	if err := n.checkRow(dims, count, true); err != nil {
		return err
	}
	return r.bracket()
}

// checkRow returns why a list cannot have count items, or more if it is not complete.
func (n *node) checkRow(dims []uint32, count int, complete bool) error {
	switch {
	case len(dims) == 0:
		return n.checkLength(count)
	case int64(count) > int64(dims[0]):
		return invalidf("more than the %d elements of the array", dims[0])
	case complete && int64(count) < int64(dims[0]):
		return invalidf("the array needs %d elements, not %d", dims[0], count)
	}
	return nil
}

// element reads element i of v. For a map, keys holds those read so far.
func (r *jsonReader) element(n *node, v storage.Ref, i int, keys map[mapKey]bool) error {
	if err := r.maker.Grow(v, i+1); err != nil {
		return err
	}
	if n.kind != xtypes.Map {
		return r.value(n.elem, v.Index(i))
	}
	const notPair = "a map's entry is a [key, value] pair"
	if err := r.expect('[', notPair); err != nil {
		return err
	}
	for part := range 2 {
		if r.peek() == ']' {
			return invalidf(notPair)
		}
		if err := r.member(n.elem, v.Index(i), part); err != nil {
			return r.inElement(part, err)
		}
		if part == 0 {
			key := n.keyOf(v.Index(i).MakeField(0))
			if keys[key] {
				return errRepeatedKey
			}
			keys[key] = true
		}
	}
	return r.expect(']', notPair)
}
