package cdr

import (
	"reflect"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/unsafe"
)

// binding is what is known of a Go type that arrives in an interface.
type binding struct {
	plan *plan.Plan // for a pointer, that of its target
	// pointerPlan is plan if the type is a pointer, and nil otherwise.
	pointerPlan *plan.Plan
	// boxed marks another type that an interface holds in its data word.
	boxed bool
	err   error
}

// bindings has a cache for each width of int: none, 32 and 64 bits.
var bindings [3]unsafe.Cache[binding]

// shortcuts holds those of pointer types, for calls without options.
var shortcuts unsafe.Cache[plan.Shortcut]

// keepShortcut adds p's, if it has one, for the type of the pointer v.
func keepShortcut(v any, p *plan.Plan) {
	if s := p.Shortcut(&plan.Defaults); s != nil && shortcuts.Load(unsafe.TypeKey(v)) == nil {
		shortcuts.Store(unsafe.TypeKey(v), *s)
	}
}

// isReady reports whether b is known and v is a pointer that its plan can run on.
func (b *binding) isReady(v any) bool {
	return b != nil && b.pointerPlan != nil && unsafe.DataWord(v) != nil
}

func bind(v any, o *plan.Options) *binding {
	if b := bindings[o.IntSize/4].Load(unsafe.TypeKey(v)); b != nil {
		return b
	}
	return bindingOf(reflect.TypeOf(v), o)
}

func bindingOf(t reflect.Type, o *plan.Options) *binding {
	if t == nil || t.Kind() == reflect.Interface {
		return &binding{err: typeError("value", "nil or an interface says nothing of the wire type; use a concrete type")}
	}
	cache, key := &bindings[o.IntSize/4], unsafe.KeyOf(t)
	if b := cache.Load(key); b != nil {
		return b
	}
	var b binding
	if t.Kind() == reflect.Pointer && t.Elem().Kind() != reflect.Pointer {
		b = *bindingOf(t.Elem(), o)
		b.pointerPlan, b.boxed = b.plan, false
	} else if t.Kind() == reflect.Pointer {
		b.plan, b.err = compile(t.Elem(), int(o.IntSize))
		b.pointerPlan = b.plan
	} else {
		b.plan, b.err = compile(t, int(o.IntSize))
		b.boxed = unsafe.PointerShaped(t)
	}
	return cache.Store(key, b)
}

// source returns the plan and address of a value to encode.
func source(v any, o *plan.Options) (*plan.Plan, unsafe.Pointer, error) {
	b, value := bind(v, o), unsafe.DataWord(v)
	unsafe.ContentEscapes(value)
	switch {
	case b.err != nil:
		return nil, nil, b.err
	case b.boxed:
		if value = unsafe.Box(v); value == nil {
			return nil, nil, typeError(b.plan.Name, "a local func cannot be passed by value; pass &v")
		}
	case value == nil:
		return nil, nil, nilPointer("encode", b.plan)
	}
	return b.plan, value, nil
}

// target returns the plan and address of a value to decode into.
func target(v any, o *plan.Options) (*plan.Plan, unsafe.Pointer, error) {
	b, value := bind(v, o), unsafe.DataWord(v)
	unsafe.ContentEscapes(value)
	switch {
	case b.err != nil:
		return nil, nil, b.err
	case b.pointerPlan == nil:
		return nil, nil, &Error{Op: "decode", Path: b.plan.Name, Offset: -1, Err: wire.Errorf(ErrType, "not a pointer; pass &v")}
	case value == nil:
		return nil, nil, nilPointer("decode", b.plan)
	}
	return b.plan, value, nil
}

func nilPointer(op string, p *plan.Plan) error {
	return &Error{Op: op, Path: p.Name, Offset: -1, Err: wire.Errorf(ErrInvalid, "pointer is nil")}
}

func typeError(path, format string, args ...any) *Error {
	return &Error{Op: "compile", Path: path, Offset: -1, Err: wire.Errorf(ErrType, format, args...)}
}
