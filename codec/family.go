package codec

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
	"google.golang.org/protobuf/proto"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/method"
)

// Family is a kind of serializer.
type Family uint8

// The families, in order of precedence.
const (
	Bytes      Family = iota + 1 // a []byte, as it is
	Envelope                     // a [Dynamic]
	CDR                          // a struct with a cdr tag, or a [cdr.Marshaler]
	Protobuf                     // a [proto.Message]
	FlatObject                   // a type of the FlatBuffers object API; see [Object]
	FlatTable                    // a FlatBuffers table, read in place
	Binary                       // an [encoding.BinaryMarshaler]
	String                       // a string's bytes
	Fixed                        // numbers, and arrays and structs of them, as C lays them out
	Text                         // an [encoding.TextMarshaler]
)

var familyNames = [...]string{
	"no family", "bytes", "dynamic envelope", "CDR", "protobuf", "FlatBuffers object",
	"FlatBuffers table", "binary marshaler", "string", "fixed layout", "text marshaler",
}

func (f Family) String() string {
	if int(f) >= len(familyNames) {
		f = 0
	}
	return familyNames[f]
}

// For returns the codec of the first [Family] that fits T, or says why none does. T
// may also be a pointer to the message. The options apply to [CDR] and [Fixed].
func For[T any](opts ...cdr.Option) (*Codec[T], error) {
	t := reflect.TypeFor[T]()
	c := &Codec[T]{indirect: t.Kind() == reflect.Pointer && t.Name() == ""}
	if c.indirect {
		t = t.Elem()
	}
	c.typeName = t.String()
	if err := c.choose(t, opts); err != nil {
		return nil, fmt.Errorf("codec: %v: %w: %w", reflect.TypeFor[T](), ErrUnsupported, err)
	}
	return c, nil
}

func (c *Codec[T]) choose(t reflect.Type, opts []cdr.Option) error {
	binary := has[encoding.BinaryMarshaler](t) || has[encoding.BinaryUnmarshaler](t)
	text := has[encoding.TextMarshaler](t) || has[encoding.TextUnmarshaler](t)
	notFixed := whyNotFixed(t, cmp.Or(t.Name(), t.Kind().String()))
	switch {
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && !binary && !text && !isCDR(t):
		c.useBytes()
	case t == reflect.TypeFor[Dynamic]():
		c.useEnvelope()
	case isCDR(t):
		return c.useCDR(t, opts)
	case has[proto.Message](t):
		c.useProtobuf(t)
	case has[packer](t):
		return c.useFlatObject(t)
	case has[flatbuffers.FlatBuffer](t):
		c.useFlatTable()
	case binary:
		return c.useBinary(t)
	case t.Kind() == reflect.String:
		c.useString()
	case notFixed == nil:
		return c.useFixed(t, opts)
	case text:
		return c.useText(t)
	case t.Kind() == reflect.Struct:
		return fmt.Errorf("%w; to send it as CDR, add the field _ struct{} `cdr:\"final\"`", notFixed)
	default:
		return notFixed
	}
	return nil
}

// has reports whether *t implements I. A method promoted from an embedded field counts
// only if there is no other field, which it would silently leave out, and if that field
// cannot be nil.
func has[I any](t reflect.Type) bool {
	iface := reflect.TypeFor[I]()
	m := method.Method{In: iface, Find: func(t reflect.Type) (reflect.Method, bool) {
		return t.MethodByName(iface.Method(0).Name)
	}}
	return m.DeclaredOn(t) || m.HeldBy(t) && t.Kind() == reflect.Struct && t.NumField() == 1 && has[I](t.Field(0).Type)
}

func isCDR(t reflect.Type) bool { return has[cdr.Marshaler](t) || hasTag(t) }

// hasTag reports whether a field of t, or of a struct that it embeds, has a cdr tag.
func hasTag(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for f := range t.Fields() {
		if _, tagged := f.Tag.Lookup("cdr"); tagged || f.Anonymous && hasTag(f.Type) {
			return true
		}
	}
	return false
}

// whyNotFixed returns nil if t, found at path, is the same in C as in Go.
func whyNotFixed(t reflect.Type, path string) error {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Duration]():
		return fmt.Errorf("%s has no one C layout: use an int64", path)
	case kind == reflect.Array:
		return whyNotFixed(t.Elem(), path+"[]")
	case kind == reflect.Struct:
		for f := range t.Fields() {
			if !f.IsExported() && f.Name != "_" && (!f.Anonymous || f.Type.Kind() != reflect.Struct) {
				return fmt.Errorf("%s.%s is unexported", path, f.Name)
			}
			if err := whyNotFixed(f.Type, path+"."+f.Name); err != nil {
				return err
			}
		}
	case kind < reflect.Bool || kind > reflect.Float64 || kind == reflect.Uintptr:
		return fmt.Errorf("%s (%v) has no fixed layout", path, t)
	}
	return nil
}
