package codec

import (
	"cmp"
	"fmt"
	"reflect"
	"time"

	"github.com/cdr/cdr"
)

// Family is a kind of serializer.
type Family uint8

// The families, in order of precedence.
const (
	Bytes      Family = iota + 1 // a []byte, as it is
	Envelope                     // a [Dynamic]
	CDR                          // a struct with a cdr tag, or a [cdr.Marshaler]
	Protobuf                     // a [google.golang.org/protobuf/proto.Message]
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
	if has(t, serializedType) {
		c.typeName = reflect.New(t).Interface().(Namer).SerializedType()
	}
	return c, nil
}

func (c *Codec[T]) choose(t reflect.Type, opts []cdr.Option) error {
	binary := has(t, marshalBinary) || has(t, unmarshalBinary)
	text := has(t, marshalText) || has(t, unmarshalText)
	notFixed := whyNotFixed(t, cmp.Or(t.Name(), t.Kind().String()))
	switch {
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && !binary && !text && !isCDR(t):
		c.useBytes()
	case t == reflect.TypeFor[Dynamic]():
		c.useEnvelope()
	case isCDR(t):
		return c.useCDR(t, opts)
	case has(t, protoReflect):
		c.useProtobuf(t)
	case has(t, pack):
		return c.useFlatObject(t)
	case has(t, initTable):
		return c.useFlatTable(t)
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

func isCDR(t reflect.Type) bool { return has(t, marshalCDR) || hasTag(t) }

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
