package plan

import (
	"fmt"
	"strconv"
	"strings"
)

// Error tells where in a value, and where in its bytes, a call failed.
type Error struct {
	// Op is "encode", "decode", "view", or "compile" for a fault of the type itself.
	Op string
	// Path leads to the field, as in "Path.Poses[3].Header.FrameID".
	Path string
	// Offset counts from the payload's first byte, header included. It is -1 where no byte is at fault.
	Offset int
	Err    error
}

func (e *Error) Error() string {
	if e.Offset < 0 {
		return fmt.Sprintf("cdr: %s %s: %v", e.Op, e.Path, e.Err)
	}
	return fmt.Sprintf("cdr: %s %s at byte %d: %v", e.Op, e.Path, e.Offset, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// trail collects an error's path, innermost step first, as the calls return. It is one
// word, since every call has to clear one.
type trail struct{ outermost *step }

type step struct {
	name  string
	inner *step
}

// in adds a member and returns false, for the failing caller to return.
func (t *trail) in(name string) bool {
	t.outermost = &step{name, t.outermost}
	return false
}

// at is like in, for an element.
func (t *trail) at(index int) bool { return t.in(indexStep(index)) }

func indexStep(index int) string { return "[" + strconv.Itoa(index) + "]" }

// under returns the path from the root.
func (t trail) under(root string) string {
	var names []string
	for s := t.outermost; s != nil; s = s.inner {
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
