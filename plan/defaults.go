package plan

import (
	"math"
	"reflect"

	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// SetDefault gives v its type's default value (DDS-XTypes 1.3, 7.2.2.4.4.4.9).
func (p *Plan) SetDefault(v unsafe.Pointer) error {
	r := p.root(0)
	if r.err != nil {
		return r.err
	}
	d := decoder{options: &Defaults}
	if !d.setDefault(r.node, v, nil) {
		return p.decodeError(&d, nil)
	}
	return nil
}

// defaultMembers gives members of the record at p their defaults.
func (d *decoder) defaultMembers(members []member, p unsafe.Pointer) bool {
	for i := range members {
		if !d.defaultMember(&members[i], p) {
			return d.path.in(members[i].Name)
		}
	}
	return true
}

// defaultMember gives a member its default. That of an optional member is to be absent.
func (d *decoder) defaultMember(m *member, p unsafe.Pointer) bool {
	if m.optional {
		zeroMember(m, p)
		return true
	}
	return d.setDefault(m.node, m.in(p), m.declared)
}

// setDefault stores a declared value, or else the type's own default.
func (d *decoder) setDefault(n *node, p unsafe.Pointer, declared *xtypes.Value) bool {
	switch {
	case n.void:
	case n.kind == kindPointer:
		target := d.target(n, p)
		return target != nil && d.setDefault(n.elem, target, declared)
	case n.kind == kindStruct || n.kind == kindUnion || n.kind == kindArray:
		if n.recursive {
			defer func() { d.depth-- }()
		}
		// A default takes no input, so its work counts against the memory limit too.
		return (!n.recursive || d.descend()) && d.charge(len(n.members), 8) && d.defaultParts(n, p, declared)
	case declared != nil && n.kind == kindSequence:
		s := (*unsafe.Slice)(p)
		return d.resize(n, s, len(declared.Elems)) && d.defaultElements(n, s.Data, s.Len, declared)
	case declared != nil:
		return d.setConstant(n, p, declared)
	case n.kind == kindEnum:
		return d.setConstant(n, p, &xtypes.Value{Int: int64(n.typ.DefaultLiteral().Value)})
	default:
		zero(n, p)
	}
	return true
}

func (d *decoder) defaultParts(n *node, p unsafe.Pointer, declared *xtypes.Value) bool {
	switch {
	case n.kind == kindStruct:
		return d.defaultMembers(n.members, p)
	case n.kind == kindUnion:
		if !d.defaultMembers(n.members[:1], p) {
			return false
		}
		i := d.selectCase(n, p)
		return i == 0 || d.defaultMembers(n.members[i:i+1], p)
	case n.layout.Repr == Slice:
		s := (*unsafe.Slice)(p)
		return d.resize(n, s, n.size) && d.defaultElements(n, s.Data, n.size, declared)
	}
	return d.defaultElements(n, p, n.size, declared)
}

func (d *decoder) defaultElements(n *node, p unsafe.Pointer, count int, declared *xtypes.Value) bool {
	if n.elem.void || declared == nil && n.elem.kind == kindNumber {
		zeroElements(n, p, count)
		return true
	}
	for i := range count {
		var v *xtypes.Value
		if declared != nil && len(declared.Elems) == count {
			v = &declared.Elems[i]
		}
		if !d.setDefault(n.elem, unsafe.Add(p, uintptr(i)*n.stride), v) {
			return d.path.at(i)
		}
	}
	return true
}

func (d *decoder) setConstant(n *node, p unsafe.Pointer, v *xtypes.Value) bool {
	bits := uint64(v.Int)
	switch k := n.typ.Kind; {
	case n.kind == kindChars:
		var text []byte
		for i := 0; i < len(v.Elems) && v.Elems[i].Int != 0; i++ {
			text = append(text, byte(v.Elems[i].Int))
		}
		*(*string)(p) = string(text)
		return true
	case n.layout.Repr == Text:
		*(*string)(p) = v.Text
		return true
	case n.kind == kindTime:
		storeTime(n, p, v.Int)
		return true
	case k == xtypes.Float128:
		*(*[16]byte)(p) = Float128(v.Float)
		return true
	case k == xtypes.Float64:
		bits = math.Float64bits(v.Float)
	case k == xtypes.Float32:
		bits = uint64(math.Float32bits(float32(v.Float)))
	}
	err := n.store(p, integer{bits, n.typ.Kind.IsSigned()})
	return err == nil || d.Fail(d.Pos, err)
}

// zero gives the serialized parts of a value Go's zero value.
func zero(n *node, p unsafe.Pointer) {
	switch repr := n.layout.Repr; {
	case n.void:
	case repr == Text:
		*(*string)(p) = ""
	case repr == Slice:
		*(*unsafe.Slice)(p) = unsafe.Slice{}
	case repr == Pointer || repr == GoMap:
		*(*unsafe.Pointer)(p) = nil
	case n.kind == kindStruct && len(n.leaves) > 0 && n.leaves[0].node != n:
		for i := range n.leaves { // which skips the levels of nesting
			if l := &n.leaves[i]; l.node.kind == kindOptional {
				zeroMember(&l.node.members[0], unsafe.Add(p, l.off))
			} else {
				zero(l.node, unsafe.Add(p, l.off))
			}
		}
	case repr == Record:
		for i := range n.members {
			zeroMember(&n.members[i], p)
		}
	case repr == Array:
		zeroElements(n, p, n.size)
	case n.kind == kindTime:
		storeTime(n, p, 0)
	case repr == Custom:
		reflect.NewAt(n.layout.Go, unsafe.Hide(p)).Elem().SetZero() // SetZero keeps no address
	case n.kind == kindQuad:
		*(*[16]byte)(p) = [16]byte{}
	default:
		storeBits(p, n.layout.Size, 0)
	}
}

func zeroMember(m *member, p unsafe.Pointer) {
	if zero(m.node, m.in(p)); m.Presence == ByFlag {
		*m.flag(p) = false
	}
}

func zeroElements(n *node, p unsafe.Pointer, count int) {
	switch {
	case n.elem.void || count == 0:
	case n.elem.dense.size > 0 || n.elem.kind <= kindQuad:
		clear(unsafe.Bytes(p, count*int(n.stride)))
	default:
		for i := range uintptr(count) {
			zero(n.elem, unsafe.Add(p, i*n.stride))
		}
	}
}
