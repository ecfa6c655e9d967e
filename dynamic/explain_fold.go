package dynamic

import (
	"fmt"
	"strconv"
	"strings"
)

// shownElements is how many of a list's first elements a folded table shows.
const shownElements = 16

// roleFolded stands, in a table, for the elements that it leaves out.
const roleFolded Role = "folded"

// folder passes spans on, but for the middle of each long list. The last element stays,
// since that is where a payload's fault lies.
type folder struct {
	emit func(Span)
	from int // where in a path the lists start that this folder minds

	list   string  // the path of the list being folded, with its "["
	index  int     // of the element being held; 0 outside a fold
	start  int     // the offset of the first element left out
	held   []Span  // the element that may be the last
	nested *folder // folds what is held
}

func (f *folder) add(s Span) {
	if f.index > 0 && s.Path == "" && s.Role != RoleFault { // padding
		f.nested.add(s)
		return
	}
	list, index := f.lateElement(s.Path)
	if f.index > 0 && (index == 0 || list != f.list) {
		f.flush()
	}
	if index == 0 {
		f.emit(s)
		return
	}
	if f.index == 0 {
		f.list, f.start = list, s.Offset
	}
	if index != f.index {
		f.index, f.held = index, f.held[:0]
		f.nested = &folder{from: len(list), emit: func(s Span) { f.held = append(f.held, s) }}
	}
	f.nested.add(s)
}

// lateElement finds the first index in path that is past those always shown, or returns 0.
func (f *folder) lateElement(path string) (list string, index int) {
	for at := min(f.from, len(path)); ; {
		open := strings.IndexByte(path[at:], '[')
		if open < 0 {
			return "", 0
		}
		at += open + 1
		digits, _, _ := strings.Cut(path[at:], "]")
		if index, err := strconv.Atoi(digits); err == nil && index >= shownElements {
			return path[:at], index
		}
	}
}

// flush ends a fold, if there is one.
func (f *folder) flush() {
	if f.index == 0 {
		return
	}
	f.nested.flush()
	if f.index > shownElements {
		f.emit(Span{
			Offset: f.start, Role: roleFolded,
			Path: fmt.Sprintf("%s%d..%d]", f.list, shownElements, f.index-1),
			Text: fmt.Sprintf("%d bytes", f.held[0].Offset-f.start),
		})
	}
	for _, s := range f.held {
		f.emit(s)
	}
	f.index = 0
}
