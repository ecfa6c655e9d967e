package plan

import "github.com/cdr/cdr/xtypes"

// branch is where opSwitch goes for one value of the discriminator.
type branch struct {
	skip   uintptr // the distance to the op before the case's first
	member int     // of the case: 0 for none, and -1 if the value is invalid
}

// maxBranches keeps the labels that have a branch positive in any width.
const maxBranches = 128

// unionOps returns a group for the union at o.off, less any DHEADER, or nil.
func (c *compiler) unionOps(o op) program {
	n := o.node
	discriminator := n.members[0].node
	size := uintptr(discriminator.size)
	if n.extensibility == xtypes.Mutable || discriminator.kind > kindBool || discriminator.kind == kindRanged ||
		discriminator.layout.Size != size || size > 4 || size > 1 && o.swap {
		return nil
	}
	o.code, o.size, o.mask, o.flag = opSwitch, size, size-1, o.off+n.members[0].Offset
	var cases program
	starts := make([]uintptr, len(n.members))
	for i := 1; i < len(n.members); i++ {
		m := &n.members[i]
		content := c.contentOf(m)
		var ok bool
		if o.clears, ok = o.clears.with(m.node, m.Offset, i); !ok || len(cases)+len(content) >= maxFlattened {
			return nil
		}
		starts[i] = uintptr(len(cases)) * opSize
		cases = append(append(cases, content.at(m.Offset)...), op{code: opJump})
	}
	for i := range cases {
		if cases[i].code == opJump && cases[i].depth == 0 {
			cases[i].span = uintptr(len(cases)-1-i) * opSize
		}
	}
	starts[0] = uintptr(len(cases)) * opSize
	o.branches = branchesOf(n, starts)
	return group(o, append(cases, op{code: opEnd}))
}

// branchesOf lists a union's branches up to its last small label and one more, which is
// often the default's. starts has the skip for each member.
func branchesOf(n *node, starts []uintptr) (branches []branch) {
	last := int64(0)
	for label := range n.byValue {
		if label < maxBranches-1 {
			last = max(last, label+1)
		}
	}
	for label := range last + 1 {
		b, discriminator := branch{starts[n.selected(label)], n.selected(label)}, n.members[0].node
		if discriminator.kind == kindBool && label > 1 || discriminator.kind == kindEnum && !discriminator.isValue(label) {
			b.member = -1
		}
		branches = append(branches, b)
	}
	return branches
}
