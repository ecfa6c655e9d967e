package dynamic

import (
	"encoding/base64"
	"math"
	"strconv"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

const (
	defaultJSONExpansion = 1024
	// jsonAllowance is the text that any value may have, however short its payload.
	jsonAllowance = 8 << 20
	// maxJSONDepth is the most that encoding/json reads.
	maxJSONDepth = 10000
)

// jsonWriter appends a value's JSON. After a fault it writes next to nothing, so
// its methods need not return one.
type jsonWriter struct {
	root  Value
	size  int  // of the payload of root
	limit int  // on the length of the buffer
	paid  bool // limit includes what the payload's size allows
	depth int  // left
	err   error
}

// unmeasured stands for a payload's size, which is then found only if it matters.
const unmeasured = -1

func appendJSON(dst []byte, v Value, payloadSize int) ([]byte, error) {
	w := jsonWriter{root: v.codec.whole(v.root), size: payloadSize, limit: len(dst) + jsonAllowance, depth: maxJSONDepth}
	out := w.value(dst, v.node, v.ref)
	if !w.fits(out) {
		return dst, w.err
	}
	return out, nil
}

// fits reports whether writing may go on. Long names and defaults let a schema
// turn a short payload into any amount of text.
func (w *jsonWriter) fits(b []byte) bool { return len(b) <= w.limit && w.depth >= 0 || w.extend(b) }

func (w *jsonWriter) extend(b []byte) bool {
	expansion := w.root.codec.json.MaxExpansion
	switch {
	case w.err != nil:
	case w.depth < 0:
		w.err = wire.Errorf(cdr.ErrLimit, "cdr: JSON nests deeper than %d levels", maxJSONDepth)
	case w.paid:
		w.err = wire.Errorf(cdr.ErrLimit, "cdr: JSON is over %d times as long as the payload; see JSONOptions.MaxExpansion", expansion)
	default:
		if w.size == unmeasured {
			w.size, w.err = w.root.codec.Size(w.root)
		}
		w.limit += min(w.size, (math.MaxInt-w.limit)/expansion) * expansion
		w.paid = true
		if w.err == nil {
			return w.fits(b)
		}
	}
	w.limit = -1
	return false
}

func (w *jsonWriter) value(b []byte, n *node, v plan.Ref) []byte {
	switch n.kind {
	case xtypes.Float64:
		return appendFloat(b, math.Float64frombits(v.Bits()), 64)
	case xtypes.Float32:
		return appendFloat(b, float64(math.Float32frombits(uint32(v.Bits()))), 32)
	case xtypes.String, xtypes.WString:
		return appendText(b, v.Text())
	case xtypes.Struct, xtypes.Union, xtypes.Array, xtypes.Sequence, xtypes.Map:
		w.depth--
		if w.fits(b) {
			b = w.composite(b, n, v)
		}
		w.depth++
		return b
	case xtypes.Float128:
		return appendLongDouble(b, cdr.LongDouble(v.Bytes()))
	}
	return n.appendInteger(b, v.Bits())
}

// appendInteger appends a scalar that is not a floating-point number.
func (n *node) appendInteger(b []byte, bits uint64) []byte {
	switch n.kind {
	case xtypes.Bool:
		return strconv.AppendBool(b, bits != 0)
	case xtypes.Char, xtypes.WChar:
		return appendChar(b, rune(bits))
	case xtypes.Enum:
		if name, ok := n.names[int64(bits)]; ok {
			return appendText(b, name)
		}
	}
	if n.kind.IsSigned() {
		return appendInt(b, int64(bits))
	}
	return appendUint(b, bits)
}

// composite writes a comma before each item, and then turns the first into the
// opening bracket.
func (w *jsonWriter) composite(b []byte, n *node, v plan.Ref) []byte {
	start := len(b)
	switch {
	case n.kind == xtypes.Union:
		d, _ := v.Field(0)
		b = w.members(b, n, v, 0, 1)
		if i := n.selected(int64(d.Bits())); i > 0 {
			b = w.members(b, n, v, i, i+1)
		}
	case n.hidden:
	case n.kind == xtypes.Struct:
		b = w.members(b, n, v, 0, len(n.members))
	case w.root.codec.json.Base64 && n.isBytes():
		return append(base64.StdEncoding.AppendEncode(append(b, '"'), plan.Elems[byte](v)), '"')
	case len(n.typ.Dims) > 1 && int64(v.Len()) == n.typ.Len():
		return w.rows(b, n, v, n.typ.Dims, 0, v.Len())
	default:
		return w.list(b, n, v, 0, v.Len())
	}
	return enclose(b, start, '{', '}')
}

func enclose(b []byte, start int, opening, closing byte) []byte {
	if len(b) == start {
		return append(b, opening, closing)
	}
	b[start] = opening
	return append(b, closing)
}

func (w *jsonWriter) members(b []byte, n *node, v plan.Ref, from, to int) []byte {
	for i := from; i < to; i++ {
		m := &n.members[i]
		if end := len(b); len(m.jsonKey) <= len(m.shortKey) && cap(b)-end >= len(m.shortKey) {
			*(*shortKey)(b[end:cap(b)]) = m.shortKey
			b = b[:end+len(m.jsonKey)]
		} else {
			b = append(b, m.jsonKey...)
		}
		switch field, ok := v.Field(i); {
		case !ok:
			b = append(b, "null"...)
		case m.node.kind == xtypes.Float64:
			b = appendFloat(b, math.Float64frombits(field.Bits()), 64)
		default:
			b = w.value(b, m.node, field)
		}
	}
	return b
}

// rows writes count elements of an array, from first on, as nested lists.
func (w *jsonWriter) rows(b []byte, n *node, v plan.Ref, dims []uint32, first, count int) []byte {
	if len(dims) == 1 {
		return w.list(b, n, v, first, first+count)
	}
	start := len(b)
	w.depth--
	for i := uint32(0); i < dims[0] && w.fits(b); i++ {
		stride := int(uint32(count) / dims[0])
		b = w.rows(append(b, ','), n, v, dims[1:], first+int(i)*stride, stride)
	}
	w.depth++
	return enclose(b, start, '[', ']')
}

func (w *jsonWriter) list(b []byte, n *node, v plan.Ref, from, to int) []byte {
	start := len(b)
	switch {
	case n.elem.kind == xtypes.Octet || n.elem.kind == xtypes.Uint8:
		b = appendBytes(b, plan.Elems[byte](v)[from:to])
	case n.elem.kind == xtypes.Float32:
		for _, f := range plan.Elems[float32](v)[from:to] {
			b = appendFloat(append(b, ','), float64(f), 32)
		}
	case n.elem.kind == xtypes.Float64:
		for _, f := range plan.Elems[float64](v)[from:to] {
			b = appendFloat(append(b, ','), f, 64)
		}
	case n.kind == xtypes.Map:
		for i := from; i < to && w.fits(b); i++ {
			b = w.pair(append(b, ','), n.elem, v.Index(i))
		}
	default:
		for i := from; i < to && w.fits(b); i++ {
			b = w.value(append(b, ','), n.elem, v.Index(i))
		}
	}
	return enclose(b, start, '[', ']')
}

func (w *jsonWriter) pair(b []byte, entry *node, v plan.Ref) []byte {
	key, _ := v.Field(0)
	b = append(w.value(append(b, '['), entry.members[0].node, key), ',')
	if value, ok := v.Field(1); ok {
		return append(w.value(b, entry.members[1].node, value), ']')
	}
	return append(b, "null]"...)
}
