package rtps

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
)

// layout is what the tags of a struct say.
type layout struct {
	name   string
	fields []field        // in declaration order, without others
	byID   map[uint16]int // an index into fields
	others *field
}

type field struct {
	name     string
	index    int
	id       uint16
	repeated bool
}

var layouts sync.Map // of reflect.Type to *layout

// structOf returns the struct that v points to, and its layout.
func structOf[T any](v *T) (reflect.Value, *layout, error) {
	t := reflect.TypeFor[T]()
	if v == nil || t.Kind() != reflect.Struct {
		return reflect.Value{}, nil, typeError(t.String(), errors.New("a parameter list needs a pointer to a struct, and not nil"))
	}
	if l, ok := layouts.Load(t); ok {
		return reflect.ValueOf(v).Elem(), l.(*layout), nil
	}
	l := &layout{name: t.Name(), byID: map[uint16]int{}}
	for f := range t.Fields() {
		if err := l.add(f); err != nil {
			return reflect.Value{}, nil, typeError(l.name+"."+f.Name, err)
		}
	}
	layouts.Store(t, l)
	return reflect.ValueOf(v).Elem(), l, nil
}

func typeError(path string, err error) error {
	return &cdr.Error{Op: "compile", Path: path, Offset: -1, Err: wire.Errorf(cdr.ErrType, "%v", err)}
}

func (l *layout) add(f reflect.StructField) error {
	tag := strings.ReplaceAll(f.Tag.Get("rtps"), " ", "")
	switch {
	case tag == "-" || tag == "" && !f.IsExported() && !f.Anonymous:
		return nil
	case !f.IsExported():
		return errors.New("the field is not exported")
	case f.Tag.Get("cdr") != "":
		return errors.New("a cdr tag has no effect here; put the value in a struct of its own")
	case tag == "others" && (l.others != nil || f.Type != reflect.TypeFor[[]Parameter]()):
		return errors.New("others belongs on one field, of type []rtps.Parameter")
	case tag == "others":
		l.others = &field{name: l.name + "." + f.Name, index: f.Index[0]}
		return nil
	}
	number, repeated := strings.CutSuffix(tag, ",repeated")
	id, err := strconv.ParseUint(number, 0, 16)
	other, taken := l.byID[uint16(id)]
	switch {
	case err != nil || id > 0 && number[0] == '0' && !strings.ContainsAny(number, "xX"): // 0015 is not meant as octal
		return fmt.Errorf(`the tag is %q; use one like rtps:"0x0005", "0x002f,repeated", "others" or "-"`, tag)
	case id <= wire.RTPSSentinel:
		return errors.New("ids 0 and 1 pad and end the list")
	case taken:
		return fmt.Errorf("%s has the id %#04x too", l.fields[other].name, id)
	case repeated && (f.Type.Kind() != reflect.Slice || f.Type == reflect.TypeFor[Raw]()):
		return errors.New("repeated needs a slice of values")
	}
	value := f.Type
	if repeated || value.Kind() == reflect.Pointer {
		value = value.Elem()
	}
	if _, err := cdr.TypeOf(value); err != nil {
		return err
	}
	l.byID[uint16(id)] = len(l.fields)
	l.fields = append(l.fields, field{l.name + "." + f.Name, f.Index[0], uint16(id), repeated})
	return nil
}

// valueOptions are those of a parameter's value. It may end in padding, and in what a later
// version of the protocol adds.
func valueOptions(order binary.ByteOrder) []cdr.Option {
	if isBigEndian(order) {
		return []cdr.Option{cdr.XCDR1, cdr.NoHeader, cdr.AllowTrailing, cdr.BigEndian}
	}
	return []cdr.Option{cdr.XCDR1, cdr.NoHeader, cdr.AllowTrailing, cdr.LittleEndian}
}

func isBigEndian(order binary.ByteOrder) bool { return order.Uint16([]byte{0, 1}) == 1 }

// errorAt places an error, perhaps one inside a value, in the whole list.
func errorAt(op, path string, offset int, err error) error {
	if inner, ok := errors.AsType[*cdr.Error](err); ok {
		if root, below, ok := strings.Cut(inner.Path, "."); ok && !strings.Contains(root, "[") {
			path += "." + below
		}
		offset, err = offset+max(0, inner.Offset), inner.Err
	}
	return &cdr.Error{Op: op, Path: path, Offset: offset, Err: err}
}
