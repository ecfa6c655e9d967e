package plan

import (
	"cmp"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

// This file is the walker for maps. On the wire a map is a sequence of entries, so a Go map is
// copied to or from rows of those, which the ops and kernels take like any other.

func (n *node) key() *node { return n.elem.members[0].node }

// keysMayHoldPacket reports whether sorting the keys that a map holds could read an earlier packet.
func (n *node) keysMayHoldPacket() bool {
	account := n.key().account
	return account != nil && account.MayHoldPacket()
}

func (e *encoder) goMap(n *node, m unsafe.Pointer) bool {
	count := n.mapType.Len(m)
	if !e.Count("map", count, n.bound) || count == 0 {
		return e.Err == nil
	}
	rows := n.mapType.Sorted(m)
	ok := e.within(n, m, count, func() bool {
		if key := n.key(); key.layout.Repr == Text || key.isScalar() && key.isSignedInMemory() == key.layout.Signed {
			return e.elements(n, rows.Data, count)
		}
		return e.inWireOrder(n, rows)
	})
	n.mapType.Release(rows)
	return ok
}

// wireKey is a map key as it travels: a number that sorts unsigned, or text.
type wireKey struct {
	number uint64
	text   string
}

func (a wireKey) compare(b wireKey) int {
	return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.text, b.text))
}

// wireKey returns the key of n at p.
func (n *node) wireKey(p unsafe.Pointer) (key wireKey, err error) {
	switch {
	case n.kind == kindConverted:
		err = n.withWireForm(p, func(wireForm unsafe.Pointer) bool {
			key, _ = n.elem.wireKey(wireForm)
			return true
		})
	case n.hooks != nil:
		var text []byte
		text, err = n.appendMarshaled(nil, p)
		key.text = string(text)
	case n.layout.Repr == Text:
		key.text = *(*string)(p)
	default:
		v := n.load(p)
		key.number = v.bits
		if v.signed {
			key.number ^= 1 << 63
		}
	}
	return key, err
}

// inWireOrder writes entries whose keys sort otherwise on the wire than in Go.
func (e *encoder) inWireOrder(n *node, rows *unsafe.Rows) bool {
	type entry struct {
		key wireKey
		at  unsafe.Pointer
	}
	entries := make([]entry, rows.Len)
	for i := range entries {
		at := unsafe.Add(rows.Data, uintptr(i)*n.stride)
		key, err := n.key().wireKey(at)
		if err != nil {
			return e.Fail(err)
		}
		entries[i] = entry{key, at}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.key.compare(b.key) })
	for i, entry := range entries {
		if i > 0 && entry.key == entries[i-1].key {
			e.Fail(wire.Errorf(wire.ErrInvalid, "two keys of the map are the same on the wire"))
		}
		if e.Err != nil || !e.part(n.elem, entry.at) {
			return e.path.addIndex(i)
		}
	}
	return true
}

func (d *decoder) goMap(n *node, m *unsafe.Pointer) bool {
	count, trimmed, ok := d.count(n)
	if !ok || count > 0 && !d.charge(cost(count, 2*n.stride)) { // maps keep spare slots
		return false
	}
	// Emptying a map takes time by its capacity, so one that was much larger is let go.
	held := n.mapType.Len(*m)
	if *m != nil && (held/4 > count+16 || !d.claim(*m, 1)) {
		*m, held = nil, 0
	}
	var rows *unsafe.Rows
	switch {
	case count == 0:
		*m = n.mapType.Emptied(*m, 0)
		return true
	case held == count && n.goType.HasPointers() && !n.elem.hasUnserialized && !n.keysMayHoldPacket():
		rows = n.mapType.Sorted(*m) // a like message can then keep the strings and slices
	default:
		rows = n.mapType.Scratch(count)
	}
	*m = n.mapType.Emptied(*m, count)
	start := d.Pos
	ok = d.within(n, count, func() bool { return d.elements(n, rows.Data, 0, count) })
	if ok {
		if i := n.mapType.Insert(*m, rows.Data, count); i < count {
			d.Pos = start
			d.elements(n, rows.Data, 0, i) // to find where the entry starts
			ok = d.repeatedKey(d.Pos, i)
		}
	}
	n.mapType.Release(rows)
	return ok && (trimmed == 0 || d.elements(n.alternative, unsafe.Of(m), count, trimmed))
}

func (d *decoder) repeatedKey(at, index int) bool {
	d.Fail(at, wire.Errorf(wire.ErrInvalid, "map has the same key twice"))
	return d.path.addIndex(index)
}

// entries reads a map that is held as a slice. Keys that ascend need no set to show that they differ.
func (d *decoder) entries(n *node, p unsafe.Pointer, count int) bool {
	keyAt := func(i int) wireKey {
		key, _ := n.key().wireKey(n.elem.members[0].in(unsafe.Add(p, uintptr(i)*n.stride)))
		return key
	}
	var seen map[wireKey]bool
	for i := range count {
		start := d.Pos
		if !d.elements(n, unsafe.Add(p, uintptr(i)*n.stride), i, 1) {
			return false
		}
		if seen == nil && (i == 0 || keyAt(i-1).compare(keyAt(i)) < 0) {
			continue
		}
		if seen == nil {
			seen = map[wireKey]bool{}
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
