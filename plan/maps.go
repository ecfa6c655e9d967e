package plan

import (
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
)

// This file is the walker for maps. On the wire a map is a sequence of entries, so a Go map is
// copied to or from rows of those, which the ops and kernels take like any other.

func (e *encoder) goMap(n *graph.Node, m unsafe.Pointer) bool {
	count := n.MapType.Len(m)
	if !e.Count("map", count, n.Bound) || count == 0 {
		return e.Err == nil
	}
	rows := n.MapType.Sorted(m)
	ok := e.within(n, m, count, func() bool {
		if key := n.Key(); key.Layout.Repr == layout.Text || key.IsScalar() && key.IsSignedInMemory() == key.Layout.Signed {
			return e.elements(n, rows.Data, count)
		}
		return e.inWireOrder(n, rows)
	})
	n.MapType.Release(rows)
	return ok
}

// inWireOrder writes entries whose keys sort otherwise on the wire than in Go.
func (e *encoder) inWireOrder(n *graph.Node, rows *unsafe.Rows) bool {
	type entry struct {
		key graph.WireKey
		at  unsafe.Pointer
	}
	entries := make([]entry, rows.Len)
	for i := range entries {
		at := unsafe.Add(rows.Data, uintptr(i)*n.Stride)
		key, err := n.Key().WireKey(at)
		if err != nil {
			return e.Fail(err)
		}
		entries[i] = entry{key, at}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.key.Compare(b.key) })
	for i, entry := range entries {
		if i > 0 && entry.key == entries[i-1].key {
			e.Fail(wire.Errorf(wire.ErrInvalid, "two keys of the map are the same on the wire"))
		}
		if e.Err != nil || !e.part(n.Elem, entry.at) {
			return e.path.AddIndex(i)
		}
	}
	return true
}

func (d *decoder) goMap(n *graph.Node, m *unsafe.Pointer) bool {
	count, trimmed, ok := d.count(n)
	if !ok || count > 0 && !d.charge(cost(count, 2*n.Stride)) { // maps keep spare slots
		return false
	}
	// Emptying a map takes time by its capacity, so one that was much larger is let go.
	held := n.MapType.Len(*m)
	if *m != nil && (held/4 > count+16 || !d.claim(*m, 1)) {
		*m, held = nil, 0
	}
	var rows *unsafe.Rows
	switch {
	case count == 0:
		*m = n.MapType.Emptied(*m, 0)
		return true
	case held == count && n.GoType.HasPointers() && !n.Elem.HasUnserialized && !n.KeysMayHoldPacket():
		rows = n.MapType.Sorted(*m) // a like message can then keep the strings and slices
	default:
		rows = n.MapType.Scratch(count)
	}
	*m = n.MapType.Emptied(*m, count)
	start := d.Pos
	ok = d.within(n, count, func() bool { return d.elements(n, rows.Data, 0, count) })
	if ok {
		if i := n.MapType.Insert(*m, rows.Data, count); i < count {
			d.Pos = start
			d.elements(n, rows.Data, 0, i) // to find where the entry starts
			ok = d.repeatedKey(d.Pos, i)
		}
	}
	n.MapType.Release(rows)
	return ok && (trimmed == 0 || d.elements(n.Alternative, unsafe.Of(m), count, trimmed))
}

func (d *decoder) repeatedKey(at, index int) bool {
	d.Fail(at, wire.Errorf(wire.ErrInvalid, "map has the same key twice"))
	return d.path.AddIndex(index)
}

// entries reads a map that is held as a slice. Keys that ascend need no set to show that they differ.
func (d *decoder) entries(n *graph.Node, p unsafe.Pointer, count int) bool {
	keyAt := func(i int) graph.WireKey {
		key, _ := n.Key().WireKey(n.Elem.Members[0].In(unsafe.Add(p, uintptr(i)*n.Stride)))
		return key
	}
	var seen map[graph.WireKey]bool
	for i := range count {
		start := d.Pos
		if !d.elements(n, unsafe.Add(p, uintptr(i)*n.Stride), i, 1) {
			return false
		}
		if seen == nil && (i == 0 || keyAt(i-1).Compare(keyAt(i)) < 0) {
			continue
		}
		if seen == nil {
			seen = map[graph.WireKey]bool{}
		}
		for j := len(seen); j <= i; j++ {
			seen[keyAt(j)] = true
		}
		if len(seen) <= i {
			return d.repeatedKey(start, i)
		}
	}
	return true
}
