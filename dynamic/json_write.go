package dynamic

import (
	"encoding/base64"
	"io"
	"math"
	"slices"
	"unicode/utf8"

	"golang.org/x/exp/constraints"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/storage"
	"github.com/cdr/cdr/xtypes"
)

const (
	defaultJSONExpansion = 1024
	// jsonAllowance is the text that any value may have, however short its payload.
	jsonAllowance = 8 << 20
	// maxJSONDepth is the most that jsontext reads.
	maxJSONDepth = 10000
	// flushSize is the text that a stream gathers for each write.
	flushSize = 64 << 10
	// pieceSize is how many numbers or bytes are written between two looks at the
	// buffer. Base64 needs a multiple of 3.
	pieceSize = 3 << 10
)

// jsonWriter appends a value's JSON. After a fault it writes next to nothing, so
// its methods need not return one.
type jsonWriter struct {
	root     Value
	size     int       // of the payload of root
	out      io.Writer // empties the buffer, or is nil
	indented bool

	checkAt int   // the buffer's length past which makeRoom is due
	limit   int64 // on the buffer's length
	paid    bool  // limit includes what the payload's size allows
	depth   int
	err     error
}

// unmeasured stands for a payload's size, which is then found only if it matters.
const unmeasured = -1

// writeJSON appends the JSON of v to dst. If there is an out, it is given all but the last part.
func writeJSON(out io.Writer, dst []byte, v Value, payloadSize int) ([]byte, error) {
	w := jsonWriter{root: v.codec.whole(v.root), size: payloadSize, out: out, indented: v.codec.json.Indent}
	w.limit = int64(len(dst)) + jsonAllowance
	w.checkAt = len(dst) + flushSize
	b := w.check(w.value(dst, v.node, v.ref))
	if w.err != nil {
		return dst, w.err
	}
	return b, nil
}

// check returns the buffer to go on with, unless it sets err.
func (w *jsonWriter) check(b []byte) []byte {
	if len(b) > w.checkAt {
		return w.makeRoom(b)
	}
	return b
}

// makeRoom enforces the limit, since long names and defaults let a schema turn a short
// payload into any amount of text, and flushes a stream.
func (w *jsonWriter) makeRoom(b []byte) []byte {
	expansion := int64(w.root.codec.json.MaxExpansion)
	if w.err == nil && int64(len(b)) > w.limit && !w.paid {
		if w.size == unmeasured {
			w.size, w.err = w.root.codec.Size(w.root)
		}
		w.limit += min(int64(w.size), math.MaxInt64/2/expansion) * expansion
		w.paid = true
	}
	if w.err == nil && int64(len(b)) > w.limit {
		w.err = wire.Errorf(cdr.ErrLimit, "cdr: JSON is over %d times as long as the payload; see JSONOptions.MaxExpansion", expansion)
	}
	if w.err == nil && w.out != nil {
		_, w.err = w.out.Write(b)
		w.limit -= int64(len(b))
		b = b[:0]
	}
	w.checkAt = len(b) + flushSize
	return b
}

// enter goes a level deeper, and reports whether writing may go on.
func (w *jsonWriter) enter() bool {
	w.depth++
	if w.depth > maxJSONDepth && w.err == nil {
		w.err = errJSONDepth
	}
	return w.err == nil
}

var errJSONDepth = wire.Errorf(cdr.ErrLimit, "cdr: JSON nests deeper than %d levels", maxJSONDepth)

// leave ends a level that has items with its bracket.
func (w *jsonWriter) leave(b []byte, bracket byte) []byte {
	w.depth--
	return append(w.newline(b), bracket)
}

func (w *jsonWriter) newline(b []byte) []byte {
	if w.indented {
		b = append(b, '\n')
		for range w.depth {
			b = append(b, "  "...)
		}
	}
	return b
}

// item starts item i of a list.
func (w *jsonWriter) item(b []byte, i int) []byte {
	return w.newline(append(w.check(b), "[,"[min(i, 1)]))
}

func (w *jsonWriter) value(b []byte, n *node, v storage.Ref) []byte {
	switch n.kind {
	case xtypes.Float64:
		return appendFloat(b, math.Float64frombits(v.Bits()), 64)
	case xtypes.Float32:
		return appendFloat(b, float64(math.Float32frombits(uint32(v.Bits()))), 32)
	case xtypes.Float128:
		return appendLongDouble(b, cdr.LongDouble(v.Bytes()))
	case xtypes.String, xtypes.WString:
		return w.text(b, v.Text())
	case xtypes.Struct, xtypes.Union:
		return w.record(b, n, v)
	case xtypes.Array, xtypes.Sequence, xtypes.Map:
		if w.root.codec.json.Base64 && n.isBytes() {
			return w.base64(b, v.Elems[byte]())
		}
		if len(n.typ.Dims) > 1 && int64(v.Len()) == n.typ.Len() {
			return w.rows(b, n, v, n.typ.Dims, 0, v.Len())
		}
		return w.list(b, n, v, 0, v.Len())
	}
	return n.appendInteger(b, v.Bits())
}

// appendInteger appends a scalar that is not a floating-point number.
func (n *node) appendInteger(b []byte, bits uint64) []byte {
	switch n.kind {
	case xtypes.Bool:
		if bits != 0 {
			return append(b, "true"...)
		}
		return append(b, "false"...)
	case xtypes.Char, xtypes.WChar:
		return appendChar(b, rune(bits))
	case xtypes.Enum:
		if name, ok := n.names[int64(bits)]; ok {
			return appendText(b, name)
		}
	}
	if n.isSigned {
		return appendInt(b, int64(bits))
	}
	return appendUint(b, bits)
}

func (w *jsonWriter) text(b []byte, text string) []byte {
	switch {
	case len(text) <= pieceSize && plainPrefix(text) == len(text):
		return append(append(append(b, '"'), text...), '"')
	case len(text) <= pieceSize:
		return appendText(b, text)
	case !utf8.ValidString(text):
		return append(w.base64(append(b, invalidTextStart...), []byte(text)), '}')
	}
	b = append(b, '"')
	for text != "" && w.err == nil {
		end := min(pieceSize, len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		b, _ = appendEscapedText(w.check(b), text[:end])
		text = text[end:]
	}
	return append(b, '"')
}

func (w *jsonWriter) base64(b, data []byte) []byte {
	b = append(b, '"')
	for piece := range slices.Chunk(data, pieceSize) {
		if w.err == nil {
			b = base64.StdEncoding.AppendEncode(w.check(b), piece)
		}
	}
	return append(b, '"')
}

func (w *jsonWriter) record(b []byte, n *node, v storage.Ref) []byte {
	if n.hidden || len(n.members) == 0 {
		return append(b, "{}"...)
	}
	b = w.check(b)
	switch {
	case !w.enter():
	case n.kind == xtypes.Struct:
		b = w.members(b, n, v, 0, len(n.members))
	default:
		d, _ := v.Field(0)
		b = w.members(b, n, v, 0, 1)
		if i := n.selected(int64(d.Bits())); i > 0 {
			b = w.members(b, n, v, i, i+1)
		}
	}
	return w.leave(b, '}')
}

func (w *jsonWriter) members(b []byte, n *node, v storage.Ref, from, to int) []byte {
	for i := from; i < to; i++ {
		m := &n.members[i]
		switch end := len(b); {
		case w.indented && w.err != nil:
			return b
		case w.indented:
			b = w.newline(append(w.check(b), m.jsonKey[0]))
			b = append(append(b, m.jsonKey[1:]...), ' ')
		case len(m.jsonKey) <= len(m.shortKey) && cap(b)-end >= len(m.shortKey):
			*(*shortKey)(b[end:cap(b)]) = m.shortKey
			b = b[:end+len(m.jsonKey)]
		default:
			b = append(b, m.jsonKey...)
		}
		switch field, ok := v.Field(i); {
		case !ok:
			b = append(b, "null"...)
		case m.node.kind == xtypes.Float64:
			b = appendFloat(b, math.Float64frombits(field.Bits()), 64)
		case m.node.kind == xtypes.Struct:
			b = w.record(b, m.node, field)
		case m.node.kind == xtypes.String:
			b = w.text(b, field.Text())
		default:
			b = w.value(b, m.node, field)
		}
	}
	return b
}

// rows writes count elements of an array, from first on, as nested lists.
func (w *jsonWriter) rows(b []byte, n *node, v storage.Ref, dims []uint32, first, count int) []byte {
	if len(dims) == 1 || dims[0] == 0 {
		return w.list(b, n, v, first, first+count)
	}
	w.enter()
	stride := int(uint32(count) / dims[0])
	for i := uint32(0); i < dims[0] && w.err == nil; i++ {
		b = w.rows(w.item(b, int(min(i, 1))), n, v, dims[1:], first+int(i)*stride, stride)
	}
	return w.leave(b, ']')
}

func (w *jsonWriter) list(b []byte, n *node, v storage.Ref, from, to int) []byte {
	w.enter()
	switch {
	case from == to:
		w.depth--
		return append(b, "[]"...)
	case n.elem.isNumber() && !w.indented:
		for i := from; i < to && w.err == nil; i += pieceSize {
			b = w.check(b)
			start := len(b)
			b = n.elem.appendNumbers(b, v, i, min(i+pieceSize, to))
			if i == from {
				b[start] = '['
			}
		}
	case n.kind == xtypes.Map:
		for i := from; i < to && w.err == nil; i++ {
			b = w.pair(w.item(b, i-from), n.elem, v.Index(i))
		}
	default:
		for i := from; i < to && w.err == nil; i++ {
			b = w.value(w.item(b, i-from), n.elem, v.Index(i))
		}
	}
	return w.leave(b, ']')
}

func (w *jsonWriter) pair(b []byte, entry *node, v storage.Ref) []byte {
	w.enter()
	for i := range entry.members {
		b = w.item(b, i)
		if field, ok := v.Field(i); ok {
			b = w.value(b, entry.members[i].node, field)
		} else {
			b = append(b, "null"...)
		}
	}
	return w.leave(b, ']')
}

// appendNumbers appends elements of type n, each after a comma.
func (n *node) appendNumbers(b []byte, v storage.Ref, from, to int) []byte {
	switch n.kind {
	case xtypes.Float32:
		for _, f := range v.Elems[float32]()[from:to] {
			b = appendFloat(append(b, ','), float64(f), 32)
		}
		return b
	case xtypes.Float64:
		for _, f := range v.Elems[float64]()[from:to] {
			b = appendFloat(append(b, ','), f, 64)
		}
		return b
	case xtypes.Int8:
		return signedBytes.append(b, v.Elems[byte]()[from:to])
	case xtypes.Int16:
		return appendIntegers(b, v.Elems[int16]()[from:to])
	case xtypes.Uint16:
		return appendIntegers(b, v.Elems[uint16]()[from:to])
	case xtypes.Int32:
		return appendIntegers(b, v.Elems[int32]()[from:to])
	case xtypes.Uint32:
		return appendIntegers(b, v.Elems[uint32]()[from:to])
	case xtypes.Int64:
		return appendIntegers(b, v.Elems[int64]()[from:to])
	case xtypes.Uint64:
		return appendIntegers(b, v.Elems[uint64]()[from:to])
	}
	return unsignedBytes.append(b, v.Elems[byte]()[from:to])
}

func appendIntegers[T constraints.Integer](b []byte, list []T) []byte {
	for _, n := range list {
		if n < 0 {
			b = appendInt(append(b, ','), int64(n))
		} else {
			b = appendUint(append(b, ','), uint64(n))
		}
	}
	return b
}
