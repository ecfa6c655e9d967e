package binary

import (
	std "encoding/binary"
	"io"
	"reflect"

	"github.com/cdr/cdr/plan/direct"
	"github.com/cdr/cdr/unsafe"
)

var plans unsafe.Cache[direct.Direct]

// cached returns the plan of data's type, or nil before learn has seen it.
func cached(data any) *direct.Direct { return plans.Load(unsafe.TypeKey(data)) }

// learn returns the plan of data's type, compiling it if it is new. A nil pointer
// gets a plan that can do nothing.
func learn(data any) *direct.Direct {
	if direct.IsNil(data) {
		return &noPlan
	}
	if c := cached(data); c != nil {
		return c
	}
	return plans.Store(unsafe.TypeKey(data), compile(reflect.TypeOf(data)))
}

var noPlan direct.Direct

// A call that finds no plan to run comes to one of the functions below. It starts
// again if compiling gives one, and is otherwise left to encoding/binary, so that
// errors, panics and what a failed call consumes are that package's own. They
// stand apart so that the fast path need not save its arguments.

func appendUnplanned(buf []byte, order ByteOrder, data any) ([]byte, error) {
	if learn(data).CanEncode(orderOf(order)) {
		return Append(buf, order, data)
	}
	return std.Append(buf, order, data)
}

func encodeUnplanned(buf []byte, order ByteOrder, data any) (int, error) {
	if learn(data).CanEncode(orderOf(order)) {
		return Encode(buf, order, data)
	}
	return std.Encode(buf, order, data)
}

func decodeUnplanned(buf []byte, order ByteOrder, data any) (int, error) {
	if learn(data).CanDecode(orderOf(order)) {
		return Decode(buf, order, data)
	}
	return std.Decode(buf, order, data)
}

func readUnplanned(r io.Reader, order ByteOrder, data any) error {
	if learn(data).CanDecode(orderOf(order)) {
		return Read(r, order, data)
	}
	return std.Read(r, order, data)
}

func writeUnplanned(w io.Writer, order ByteOrder, data any) error {
	if learn(data).CanEncode(orderOf(order)) {
		return Write(w, order, data)
	}
	return std.Write(w, order, data)
}
