package dynamic_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

// propertyForm is a way to encode.
type propertyForm struct {
	name    string
	isXCDR1 bool
	opts    []cdr.Option
}

// options names a dialect, since some random types need one.
func (f propertyForm) options() []cdr.Option { return append([]cdr.Option{cdr.Cyclone}, f.opts...) }

var propertyForms = []propertyForm{
	{"XCDR1", true, []cdr.Option{cdr.XCDR1}},
	{"XCDR1 big-endian", true, []cdr.Option{cdr.XCDR1, cdr.BigEndian}},
	{"XCDR1 FastDDS", true, []cdr.Option{cdr.FastDDS}},
	{"XCDR1 FastDDS big-endian", true, []cdr.Option{cdr.FastDDS, cdr.BigEndian}},
	{"XCDR2", false, []cdr.Option{cdr.XCDR2}},
	{"XCDR2 big-endian", false, []cdr.Option{cdr.XCDR2, cdr.BigEndian}},
	{"XCDR2 FastDDS", false, []cdr.Option{cdr.XCDR2, cdr.FastDDS}},
	{"XCDR2 FastDDS big-endian", false, []cdr.Option{cdr.XCDR2, cdr.FastDDS, cdr.BigEndian}},
	{"XCDR2 without a header", false, []cdr.Option{cdr.XCDR2, cdr.NoHeader}},
}

func TestPropertiesOfRandomTypes(t *testing.T) {
	seeds := uint64(200)
	if testing.Short() {
		seeds = 40
	}
	for seed := range seeds {
		checkProperties(t, seed)
	}
}

// FuzzRandomTypes carries the search on to other seeds.
func FuzzRandomTypes(f *testing.F) {
	f.Add(uint64(1) << 40)
	f.Fuzz(checkProperties)
}

func checkProperties(t *testing.T, seed uint64) {
	// Final types take the engine's bulk paths, which the full mix seldom reaches.
	const final = randtype.All &^ (randtype.Appendable | randtype.Mutable | randtype.Optionals)
	g := randtype.New(seed, []randtype.Features{randtype.All, randtype.All, randtype.All | randtype.ROSNames, final}[seed%4])
	typ := g.Type()
	codec, err := dynamic.New(typ)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	next, err := dynamic.New(g.Evolve(typ))
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	// One value takes every payload, so what an earlier one left in it would show.
	var reused dynamic.Value
	for _, form := range propertyForms {
		if form.isXCDR1 && hasEmptyOptional(typ) {
			continue
		}
		value, c := g.Value(typ), codec.With(form.options()...)
		payload, err := checkRoundTrip(c, value, &reused)
		if err == nil {
			err = checkTruncations(c, payload, form)
		}
		if err == nil {
			_, err = checkRoundTrip(c.With(cdr.RTPSPadding), value, &reused)
		}
		if err == nil && !form.isXCDR1 {
			err = checkOtherVersion(next.With(form.options()...), payload, value)
		}
		if err != nil {
			text, _ := idl.FormatAll([]*xtypes.Type{typ, next.Type()})
			t.Fatalf("seed %d, %s: %v\n%v = %s\n%x\n%s", seed, form.name, err, typ, value, payload, text)
		}
	}
}

// hasEmptyOptional finds what XCDR1 cannot carry: outside a mutable type, an optional
// member of no bytes looks absent.
func hasEmptyOptional(root *xtypes.Type) bool {
	return slices.ContainsFunc(root.Reachable(), func(t *xtypes.Type) bool {
		return t.Extensibility != xtypes.Mutable &&
			slices.ContainsFunc(t.Members, func(m xtypes.Member) bool { return m.Optional && takesNoBytes(m.Type) })
	})
}

func takesNoBytes(t *xtypes.Type) bool {
	if t.Kind == xtypes.Alias || t.Kind == xtypes.Array {
		return takesNoBytes(t.Elem)
	}
	return t.Kind == xtypes.Struct && t.Extensibility != xtypes.Mutable &&
		!slices.ContainsFunc(t.AllMembers(), func(m xtypes.Member) bool { return m.Optional || !takesNoBytes(m.Type) })
}

func checkRoundTrip(c *dynamic.Codec, value []byte, reused *dynamic.Value) ([]byte, error) {
	v, err := c.ParseJSON(value)
	if err != nil {
		return nil, err
	}
	payload, err := c.Marshal(v)
	if err != nil {
		return nil, err
	}
	if size, err := c.Size(v); err != nil || size != len(payload) {
		return payload, fmt.Errorf("size is %d, %v, for %d bytes", size, err, len(payload))
	}
	const offset = 3
	dirty := bytes.Repeat([]byte{0xff}, offset+len(payload))
	if again, err := c.Append(dirty[:offset], v); err != nil || !bytes.Equal(again[offset:], payload) {
		return payload, fmt.Errorf("appending to a used buffer gives %x, %v", again, err)
	}
	if err := c.Unmarshal(payload, reused); err != nil {
		return payload, err
	}
	if got, err := reused.MarshalJSON(); err != nil || !randtype.SameJSON(got, value) {
		return payload, fmt.Errorf("reads back as %s, %v", got, err)
	}
	return payload, nil
}

// checkTruncations requires an error for every prefix of a payload, but for one
// that an older writer could have sent: in XCDR1 an appendable type just stops.
func checkTruncations(c *dynamic.Codec, payload []byte, form propertyForm) error {
	mayStop := form.isXCDR1 && slices.ContainsFunc(c.Type().Reachable(), func(t *xtypes.Type) bool {
		return t.Kind >= xtypes.Struct && t.Extensibility == xtypes.Appendable
	})
	var v dynamic.Value
	for size := range payload {
		err := c.Unmarshal(slices.Clone(payload[:size]), &v)
		if _, ok := errors.AsType[*cdr.Error](err); ok {
			continue
		}
		if err != nil || !mayStop {
			return fmt.Errorf("the first %d bytes give the error %v", size, err)
		}
		// What was read must be what was there. Up to 7 final bytes may be padding.
		kept := payload[:max(0, size-7)]
		if whole, err := c.Marshal(v); err != nil || !bytes.HasPrefix(whole, kept) {
			return fmt.Errorf("the first %d bytes read as %v, %v", size, v, err)
		}
	}
	return nil
}

func checkOtherVersion(reader *dynamic.Codec, payload, written []byte) error {
	read, err := reader.AppendJSON(nil, payload)
	if err != nil {
		return fmt.Errorf("as %v: %w", reader.Type(), err)
	}
	if !sharedMembersAgree(written, read) {
		return fmt.Errorf("reads as %v = %s", reader.Type(), read)
	}
	return nil
}

func sharedMembersAgree(a, b json.RawMessage) bool {
	var objectA, objectB map[string]json.RawMessage
	var listA, listB []json.RawMessage
	switch {
	case a[0] == '{' && b[0] == '{' && json.Unmarshal(a, &objectA) == nil && json.Unmarshal(b, &objectB) == nil:
		for name, value := range objectA {
			if other, shared := objectB[name]; shared && !sharedMembersAgree(value, other) {
				return false
			}
		}
		return true
	case a[0] == '[' && b[0] == '[' && json.Unmarshal(a, &listA) == nil && json.Unmarshal(b, &listB) == nil:
		return slices.EqualFunc(listA, listB, sharedMembersAgree)
	}
	return randtype.SameJSON(a, b)
}
