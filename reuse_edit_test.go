package cdr_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sort"
)

// valuePart is a field, element or target within a value, or the value itself.
type valuePart struct {
	reflect.Value
	path string
}

// editor does to a value what programs do between decodes.
type editor struct {
	*rand.Rand
	parts   []valuePart
	visited map[visit]bool
}

type visit struct {
	address uintptr
	typ     reflect.Type
}

// edits change a settable part and say how, or return "" if they do not apply to it.
var edits = []func(*editor, valuePart) string{
	(*editor).assign, (*editor).swap, (*editor).pointInto, (*editor).sliceArray, (*editor).reslice, (*editor).cut,
	(*editor).appendPart, (*editor).filter, (*editor).sort, (*editor).split, (*editor).chunk, (*editor).store, (*editor).substring,
}

// editRandomly makes up to count edits to root, and returns a line for each.
func editRandomly(r *rand.Rand, root reflect.Value, count int) (log []string) {
	e := editor{Rand: r, visited: map[visit]bool{}}
	e.collect(valuePart{root, "v"})
	for range count {
		edit := edits[e.IntN(len(edits))]
		for _, i := range e.Perm(len(e.parts)) {
			if !e.parts[i].CanSet() {
				continue
			}
			if how := edit(&e, e.parts[i]); how != "" {
				log = append(log, e.parts[i].path+": "+how)
				break
			}
		}
	}
	return log
}

func (e *editor) collect(p valuePart) {
	if p.CanAddr() { // an edit may have made a cycle
		at := visit{p.Addr().Pointer(), p.Type()}
		if e.visited[at] {
			return
		}
		e.visited[at] = true
	}
	e.parts = append(e.parts, p)
	switch p.Kind() {
	case reflect.Struct:
		for field, v := range p.Fields() {
			if field.IsExported() {
				e.collect(valuePart{v, p.path + "." + field.Name})
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range min(p.Len(), 3) {
			e.collect(valuePart{p.Index(i), fmt.Sprintf("%s[%d]", p.path, i)})
		}
	case reflect.Pointer:
		if !p.IsNil() {
			e.collect(valuePart{p.Elem(), "(*" + p.path + ")"})
		}
	case reflect.Map:
		for _, key := range sortedKeys(p.Value) {
			e.collect(valuePart{p.MapIndex(key), fmt.Sprintf("%s[%v]", p.path, key)})
		}
	}
}

// sortedKeys keeps a run repeatable.
func sortedKeys(m reflect.Value) []reflect.Value {
	return slices.SortedFunc(slices.Values(m.MapKeys()), func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
}

// find returns a random part that fits.
func (e *editor) find(fits func(valuePart) bool) (found valuePart, ok bool) {
	count := 0
	for _, p := range e.parts {
		if !fits(p) {
			continue
		}
		count++
		if e.IntN(count) == 0 {
			found = p
		}
	}
	return found, count > 0
}

func (e *editor) findType(t reflect.Type) (valuePart, bool) {
	return e.find(func(p valuePart) bool { return p.Type() == t })
}

// bounds returns two places in order, up to limit.
func (e *editor) bounds(limit int) (from, to int) {
	from = e.IntN(min(limit, 2) + 1)
	return from, from + e.IntN(limit-from+1)
}

func (p valuePart) isNumber() bool { return p.Kind() < reflect.Array }

func (p valuePart) hasElements() bool { return p.Kind() == reflect.Slice && p.Len() > 0 }

func (e *editor) assign(p valuePart) string {
	other, ok := e.find(func(q valuePart) bool { return q.Type() == p.Type() && q.path != p.path })
	if !ok || p.isNumber() {
		return ""
	}
	p.Set(other.Value)
	return "set to " + other.path
}

func (e *editor) swap(p valuePart) string {
	other, ok := e.find(func(q valuePart) bool { return q.Type() == p.Type() && q.path != p.path && q.CanSet() })
	if !ok || p.isNumber() {
		return ""
	}
	held := reflect.ValueOf(p.Interface())
	p.Set(other.Value)
	other.Set(held)
	return "swapped with " + other.path
}

func (e *editor) pointInto(p valuePart) string {
	if p.Kind() != reflect.Pointer {
		return ""
	}
	target, ok := e.find(func(q valuePart) bool { return q.Type() == p.Type().Elem() && q.CanAddr() })
	if !ok {
		return ""
	}
	p.Set(target.Addr())
	return "set to &" + target.path
}

func (e *editor) sliceArray(p valuePart) string {
	if p.Kind() != reflect.Slice {
		return ""
	}
	array, ok := e.find(func(q valuePart) bool {
		return q.Kind() == reflect.Array && q.Type().Elem() == p.Type().Elem() && q.CanAddr()
	})
	if !ok {
		return ""
	}
	p.Set(array.Slice(0, array.Len()))
	return "set to " + array.path + "[:]"
}

func (e *editor) reslice(p valuePart) string {
	if p.Kind() != reflect.Slice || p.Cap() == 0 {
		return ""
	}
	from, to := e.bounds(p.Cap())
	p.Set(p.Slice(from, to))
	return fmt.Sprintf("resliced to [%d:%d]", from, to)
}

func (e *editor) cut(p valuePart) string {
	if !p.hasElements() {
		return ""
	}
	source, _ := e.findType(p.Type())
	from, to := e.bounds(source.Len())
	p.Set(source.Slice3(from, to, to))
	return fmt.Sprintf("set to %s[%d:%d:%[3]d]", source.path, from, to)
}

func (e *editor) appendPart(p valuePart) string {
	if p.Kind() != reflect.Slice {
		return ""
	}
	element, ok := e.findType(p.Type().Elem())
	if !ok {
		return ""
	}
	p.Set(reflect.Append(p.Value, element.Value))
	return "appended " + element.path
}

// filter leaves copies of the last elements past the new length, as the usual loop does.
func (e *editor) filter(p valuePart) string {
	if !p.hasElements() {
		return ""
	}
	kept := p.Slice(0, 0)
	for _, element := range p.Seq2() {
		if e.IntN(3) > 0 {
			kept = reflect.Append(kept, element)
		}
	}
	p.Set(kept)
	return fmt.Sprintf("filtered in place to %d", kept.Len())
}

func (e *editor) sort(p valuePart) string {
	if !p.hasElements() {
		return ""
	}
	sort.Slice(p.Interface(), func(int, int) bool { return e.IntN(2) == 0 })
	return "sorted"
}

func (e *editor) split(p valuePart) string {
	if p.Type() != reflect.TypeFor[[][]byte]() {
		return ""
	}
	source, ok := e.find(func(q valuePart) bool { return q.Type() == reflect.TypeFor[[]byte]() && q.Len() > 0 })
	if !ok {
		return ""
	}
	p.Set(reflect.ValueOf(bytes.Split(source.Bytes(), source.Bytes()[source.Len()/2:][:1])))
	return "set to bytes.Split of " + source.path
}

// chunk makes rows of one slice, whose capacities run into each other.
func (e *editor) chunk(p valuePart) string {
	if p.Kind() != reflect.Slice {
		return ""
	}
	source, ok := e.find(func(q valuePart) bool { return q.Type() == p.Type().Elem() && q.hasElements() })
	if !ok {
		return ""
	}
	rows := reflect.Zero(p.Type())
	for i := range source.Len() {
		rows = reflect.Append(rows, source.Slice(i, i+1))
	}
	p.Set(rows)
	return "set to rows of " + source.path
}

func (e *editor) store(p valuePart) string {
	if p.Kind() != reflect.Map || p.Len() == 0 {
		return ""
	}
	key := sortedKeys(p.Value)[e.IntN(p.Len())]
	element, ok := e.findType(p.Type().Elem())
	if !ok || e.IntN(4) == 0 {
		p.SetMapIndex(key, reflect.Value{})
		return fmt.Sprintf("deleted [%v]", key)
	}
	p.SetMapIndex(key, element.Value)
	return fmt.Sprintf("set [%v] to %s", key, element.path)
}

func (e *editor) substring(p valuePart) string {
	if p.Kind() != reflect.String || p.Len() == 0 {
		return ""
	}
	from, to := e.bounds(p.Len())
	p.SetString(p.String()[from:to])
	return fmt.Sprintf("cut to [%d:%d]", from, to)
}
