package graph

import (
	"reflect"
	"slices"
	"time"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
)

// Parts lists the serialized memory of a value, to zero it or to tell whether it is.
type Parts []Part

// Part is a run of plain bytes, or one value that holds a pointer.
type Part struct {
	Offset, Size uintptr
	// Repr is Scalar for any run of plain bytes. A Record or an Array is one too large to list.
	Repr layout.Repr
	Node *Node
}

// partsOf returns the Parts of n. Those of what it holds in place must be known.
func partsOf(n *Node) (list Parts) {
	add := func(p Part) {
		if last := len(list) - 1; last >= 0 && p.Repr == layout.Scalar && list[last].Repr == layout.Scalar && list[last].Offset+list[last].Size == p.Offset {
			list[last].Size += p.Size
		} else {
			list = append(list, p)
		}
	}
	switch repr := n.Layout.Repr; {
	case n.NoMemory:
	case n.Kind == Lenient:
		return n.Elem.Parts
	case n.IsRecord() || n.Kind == Optional:
		for _, m := range slices.Concat(n.Members, n.Absent) {
			inner := m.Node.Parts
			if len(inner) > 8 {
				inner = Parts{{Repr: layout.Record, Node: m.Node}}
			}
			for _, p := range inner {
				p.Offset += m.Offset
				add(p)
			}
			if m.Presence == layout.ByFlag {
				add(Part{Offset: m.FlagOffset, Size: 1, Repr: layout.Scalar})
			}
		}
	case repr == layout.Array && n.Elem.Parts.Size() == n.Stride, repr == layout.LooseBool, repr == layout.Duration:
		add(Part{Size: n.Layout.Size, Repr: layout.Scalar})
	default:
		add(Part{Size: n.Layout.Size, Repr: repr, Node: n})
	}
	return list
}

// Size returns the bytes of a list that is one run of plain bytes, or else 0.
func (list Parts) Size() uintptr {
	if len(list) != 1 || list[0].Repr != layout.Scalar {
		return 0
	}
	return list[0].Size
}

// Clear zeroes the value at p.
func (list Parts) Clear(p unsafe.Pointer) {
	inline.Do(func() {
		for i := range list {
			switch part, at := &list[i], unsafe.Add(p, list[i].Offset); {
			case part.Repr == layout.Scalar && part.Size == 8:
				unsafe.Store64(at, 0)
			case part.Repr == layout.Scalar && part.Size == 4:
				unsafe.Store32(at, 0)
			case part.Repr == layout.Text:
				*(*string)(at) = ""
			case part.Repr == layout.Slice:
				*(*unsafe.Slice)(at) = unsafe.Slice{}
			case part.Repr == layout.Pointer || part.Repr == layout.GoMap:
				*(*unsafe.Pointer)(at) = nil
			default:
				part.clear(at)
			}
		}
	})
}

func (part *Part) clear(at unsafe.Pointer) {
	switch n := part.Node; part.Repr {
	case layout.Scalar:
		clear(unsafe.Bytes(at, int(part.Size)))
	case layout.Record:
		n.Parts.Clear(at)
	case layout.Array:
		for i := range uintptr(n.Size) {
			n.Elem.Parts.Clear(unsafe.Add(at, i*n.Stride))
		}
	case layout.Time:
		*(*time.Time)(at) = time.Time{}
	default:
		n.GoType.Zero(at)
	}
}

// anySet reports whether the value at p is not zero. An empty slice or map counts as zero.
func (list Parts) anySet(p unsafe.Pointer) bool {
	for i := range list {
		if list[i].isSet(unsafe.Add(p, list[i].Offset)) {
			return true
		}
	}
	return false
}

func (part *Part) isSet(at unsafe.Pointer) bool {
	switch n := part.Node; part.Repr {
	case layout.Scalar:
		return slices.ContainsFunc(unsafe.Bytes(at, int(part.Size)), func(b byte) bool { return b != 0 })
	case layout.Text:
		return *(*string)(at) != ""
	case layout.Slice:
		return (*unsafe.Slice)(at).Len > 0
	case layout.Pointer:
		return *(*unsafe.Pointer)(at) != nil
	case layout.GoMap:
		return n.MapType.Len(*(*unsafe.Pointer)(at)) > 0
	case layout.Record:
		return n.Parts.anySet(at)
	case layout.Array:
		for i := range uintptr(n.Size) {
			if n.Elem.Parts.anySet(unsafe.Add(at, i*n.Stride)) {
				return true
			}
		}
		return false
	case layout.Time:
		return !(*time.Time)(at).IsZero()
	}
	return !reflect.ValueOf(part.Node.Receiver(at)).Elem().IsZero() // which keeps no address
}

// Clear makes the member of the record at p zero, and absent.
func (m *Member) Clear(p unsafe.Pointer) {
	m.Node.Parts.Clear(m.In(p))
	m.Mark(p, false)
}

// ClearOtherCases zeroes the cases of the union at p but the one that its discriminator
// selects, whose index it returns.
func (n *Node) ClearOtherCases(p unsafe.Pointer) int {
	discriminator := &n.Members[0]
	selected := n.Selected(int64(discriminator.Node.Target().Load(discriminator.In(p)).Bits))
	for i := 1; i < len(n.Members); i++ {
		if i != selected {
			n.Members[i].Clear(p)
		}
	}
	return selected
}

// LostCase returns a case of the union at p that is set while the selected one is not, as
// when a program has forgotten the discriminator.
func (n *Node) LostCase(p unsafe.Pointer, selected int) *Member {
	isSet := func(m *Member) bool { return m.Node.Parts.anySet(m.In(p)) }
	if selected > 0 && isSet(&n.Members[selected]) {
		return nil
	}
	for i := 1; i < len(n.Members); i++ {
		if isSet(&n.Members[i]) {
			return &n.Members[i]
		}
	}
	return nil
}
