package cdr_test

import (
	"errors"
	"reflect"
	"strconv"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/xtypes"
)

// withTag returns a struct type whose one field, Field, has the type of v and a tag.
func withTag(v any, tag string) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{Name: "Field", Type: reflect.TypeOf(v), Tag: reflect.StructTag("cdr:" + strconv.Quote(tag))}})
}

func TestMemberTypes(t *testing.T) {
	tests := []struct {
		value     any
		tag, want string
	}{
		{[]byte{}, "", "sequence<uint8>"},
		{[]byte{}, " as = octet , bound=4 ", "sequence<octet, 4>"},
		{[]string{}, "bound=4,elem.bound=8", "sequence<string<8>, 4>"},
		{[][]string{}, "elem.elem.bound=8", "sequence<sequence<string<8>>>"},
		{[2][3]string{}, "bound=5", "string<5>[2][3]"},
		{map[string]int{}, "as=int16,key.bound=8", "map<string<8>, int16>"},
		{map[byte]byte{}, "as=char", "map<char, char>"},
		{map[byte]byte{}, "key.as=octet", "map<octet, uint8>"},
		{[]string{}, "size=4", "sequence<char[4]>"},
		{new(string), "optional,as=wstring,bound=2", "wstring<2>"},
		{[]gear{}, "", "sequence<gear>"},
	}
	for _, tt := range tests {
		typ, err := cdr.TypeOf(withTag(tt.value, tt.tag))
		if err != nil || typ.Members[0].Type.String() != tt.want {
			t.Errorf("%T `%s` = %v, %v; want %s", tt.value, tt.tag, typ, err, tt.want)
		}
	}
}

func TestTypeWords(t *testing.T) {
	tests := []struct {
		tag            string
		dialect        xtypes.Dialect
		representation xtypes.Representation
		fault          string
	}{
		{tag: "final"},
		{tag: "dialect=fastdds", dialect: xtypes.FastDDS},
		{tag: "dialect=Cyclone-0.10,representation=xcdr1", dialect: xtypes.Cyclone010, representation: xtypes.XCDR1},
		{tag: "representation=XCDR2", representation: xtypes.XCDR2},
		{tag: "representation=xcdr1 | xcdr2", representation: xtypes.XCDR1 | xtypes.XCDR2},
		{tag: "dialect=rti", fault: "connext"},
		{tag: "representation=xml", fault: "xcdr1|xcdr2"},
	}
	for _, tt := range tests {
		t.Run(tt.tag, func(t *testing.T) {
			typ, err := cdr.TypeOf(reflect.StructOf([]reflect.StructField{
				{Name: "_", PkgPath: "cdr_test", Type: reflect.TypeFor[struct{}](), Tag: reflect.StructTag("cdr:" + strconv.Quote(tt.tag))},
			}))
			if tt.fault != "" {
				wantError(t, err, cdr.ErrType, tt.fault)
			} else if err != nil || typ.Dialect != tt.dialect || typ.Representation != tt.representation {
				t.Errorf("got %+v, %v", typ, err)
			}
		})
	}
}

// The table of good and bad types is in vet/testdata/cases. These faults are a call's own.
func TestBadCalls(t *testing.T) {
	_, err := cdr.Marshal(struct {
		A uint8
		_ [3]byte
	}{})
	wantError(t, err, cdr.ErrType, "cdr.Packed")
	var byValue any = base{}
	wantError(t, cdr.Unmarshal(bytesOf("00010000 00"), byValue), cdr.ErrType, "not a pointer")
}

func TestMemberName(t *testing.T) {
	for field, want := range map[string]string{
		"X": "x", "FrameID": "frame_id", "HTTPServer": "http_server", "PointIDs": "point_ids",
		"Float32Value": "float32_value", "Frame_ID": "frame_id", "IsUsed": "is_used", "GPSStatus": "gps_status",
	} {
		if got := cdr.MemberName(field); got != want {
			t.Errorf("MemberName(%q) = %q, want %q", field, got, want)
		}
	}
}

func FuzzTag(f *testing.F) {
	for i, tag := range []string{"optional,bound=32,key", "elem.bound=2,default=['a,b',c]", "as=wchar,id=0x10", "size=3,hashid='x'", "key.as=char"} {
		f.Add(tag, uint8(i))
	}
	values := []any{"", []string{}, [2]int32{}, [2]string{}, map[uint8]float32{}, gear(0), new(bool)}
	f.Fuzz(func(t *testing.T, tag string, pick uint8) {
		v := reflect.New(withTag(values[int(pick)%len(values)], tag)).Interface()
		size, err := cdr.Size(v)
		if _, located := errors.AsType[*cdr.Error](err); err != nil && !located {
			t.Fatalf("error without a place: %v", err)
		}
		if err == nil && size < 1<<16 {
			unmarshal(t, marshal(t, v), v)
		}
	})
}

func TestFlexibleMemberWithoutACLayout(t *testing.T) {
	type named struct {
		Name string
		ID   uint8
	}
	tests := []struct {
		value any
		want  string
	}{
		{struct{ Rows []named }{}, "Rows.Name: a string has no fixed layout"},
		{struct{ Rows [][2]named }{}, "Rows.Name: a string has no fixed layout"},
		{tree{}, "Kids.Kids: a slice has no fixed layout"},
	}
	for _, tt := range tests {
		_, err := cdr.Marshal(tt.value, cdr.Packed)
		wantError(t, err, cdr.ErrType, tt.want)
	}
}
