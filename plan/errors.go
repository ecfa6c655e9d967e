package plan

import (
	"fmt"
	"strconv"
	"strings"
)

// fault returns the error of a call. An offset of -1 blames no byte.
func (p *Plan) fault(op string, path errorPath, offset int, cause error) error {
	return p.Hooks.Error(op, path.under(p.Name), offset, cause)
}

// errorPath collects the path to a fault, innermost step first, as the calls return. It is one
// word, since every call has to clear one.
type errorPath struct{ outermost *step }

// step is a link of a path. An errorPath leads inward, and the path of a leaf outward.
type step struct {
	name string
	next *step
}

// addField adds a member and returns false, for the failing caller to return.
func (p *errorPath) addField(name string) bool {
	p.outermost = &step{name, p.outermost}
	return false
}

// addIndex is addField for an element.
func (p *errorPath) addIndex(index int) bool { return p.addField(indexStep(index)) }

// addLeaf is addField for all the members on the way to a leaf.
func (p *errorPath) addLeaf(innermost *step) bool {
	for s := innermost; s != nil; s = s.next {
		p.addField(s.name)
	}
	return false
}

func indexStep(index int) string { return "[" + strconv.Itoa(index) + "]" }

// under returns the path from the root.
func (p errorPath) under(root string) string {
	var names []string
	for s := p.outermost; s != nil; s = s.next {
		names = append(names, s.name)
	}
	return joinPath(root, shortPath(names))
}

// shortPath joins steps, leaving out the middle of a very long path.
func shortPath(steps []string) (path string) {
	const kept = 16
	count := len(steps)
	for i := 0; i < count; i++ {
		if i == kept && count > 4*kept {
			path, i = joinPath(path, fmt.Sprintf("(%d more)", count-2*kept)), count-kept
		}
		path = joinPath(path, steps[i])
	}
	return path
}

func joinPath(outer, inner string) string {
	if outer == "" || inner == "" || strings.HasPrefix(inner, "[") {
		return outer + inner
	}
	return outer + "." + inner
}
