package plan

import "github.com/cdr/cdr/xtypes"

// branch is where opSwitch goes for one value of the discriminator.
type branch struct {
	first  *op
	member int // of the case: 0 for none, and -1 if the value is invalid
}

// maxBranches keeps the labels that have a branch positive in any width.
const maxBranches = 128

// unionOp returns the opSwitch for a union with no DHEADER, if it is simple and small enough.
func (c *compiler) unionOp(leaves []leaf) (_ op, ok bool) {
	n, off := leaves[0].node, leaves[0].off
	discriminator := n.members[0].node
	size := uintptr(discriminator.size)
	if n.extensibility == xtypes.Mutable || discriminator.kind > kindBool || discriminator.kind == kindRanged ||
		discriminator.layout.Size != size || size > 4 || size > 1 && c.swaps() || len(n.byValue) > maxBranches {
		return op{}, false
	}
	o := op{
		code: opSwitch, size: size, mask: size - 1, width: uint8(size), off: off, flag: off + n.members[0].Offset,
		node: n, leaves: leaves, inner: []program{nil},
	}
	weight := 0
	for i := 1; i < len(n.members); i++ {
		m := &n.members[i]
		if len(m.Name) > maxFlattenedPath {
			return op{}, false
		}
		content := c.contentOf(m.node, off+m.Offset, joinPath(leaves[0].path, m.Name))
		weight += 1 + content.weight(maxFlattened)
		if o.clears, ok = o.clears.with(m.node, m.Offset, i); !ok || weight > maxFlattened {
			return op{}, false
		}
		o.inner = append(o.inner, content)
	}
	o.branches = branchesOf(n)
	return o, true
}

// branchesOf lists a union's branches up to its last small label and one more, which is
// often the default's.
func branchesOf(n *node) (branches []branch) {
	last := int64(0)
	for label := range n.byValue {
		if label < maxBranches-1 {
			last = max(last, label+1)
		}
	}
	for label := range last + 1 {
		b, discriminator := branch{member: n.selected(label)}, n.members[0].node
		if discriminator.kind == kindBool && label > 1 || discriminator.kind == kindEnum && !discriminator.isValue(label) {
			b.member = -1
		}
		branches = append(branches, b)
	}
	return branches
}
