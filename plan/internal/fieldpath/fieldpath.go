// Package fieldpath builds the paths that errors name, such as Markers[3].Pose.
package fieldpath

import (
	"fmt"
	"strconv"
	"strings"
)

// Path collects the path to a fault, innermost step first, as the calls return. It is one
// word, since every call has to clear one.
type Path struct{ outermost *Step }

// Step is a link of a path. A Path leads inward, and the path of a leaf outward.
type Step struct {
	Name string
	Next *Step
}

// AddField adds a member and returns false, for the failing caller to return.
func (p *Path) AddField(name string) bool {
	p.outermost = &Step{name, p.outermost}
	return false
}

// AddIndex is AddField for an element.
func (p *Path) AddIndex(index int) bool { return p.AddField(Index(index)) }

// AddLeaf is AddField for all the members on the way to a leaf.
func (p *Path) AddLeaf(innermost *Step) bool {
	for s := innermost; s != nil; s = s.Next {
		p.AddField(s.Name)
	}
	return false
}

// Index returns the step to an element.
func Index(index int) string { return "[" + strconv.Itoa(index) + "]" }

// Under returns the path from the root.
func (p Path) Under(root string) string {
	var names []string
	for s := p.outermost; s != nil; s = s.Next {
		names = append(names, s.Name)
	}
	return joinPath(root, Short(names))
}

// Short joins steps, leaving out the middle of a very long path.
func Short(steps []string) (path string) {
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
