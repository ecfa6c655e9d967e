package dynamic_test

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/vectors"
)

// checkSpans checks that Explain covers a payload exactly, and agrees with decoding.
func checkSpans(t *testing.T, codec *dynamic.Codec, payload []byte) (values []string) {
	t.Helper()
	var covered []byte
	var last dynamic.Span
	err := codec.Explain(payload, func(s dynamic.Span) {
		if s.Offset != len(covered) {
			t.Fatalf("%x: span %+v follows byte %d", payload, s, len(covered))
		}
		if s.Role == dynamic.RolePadding && len(s.Bytes) > 7 {
			t.Errorf("%x: %d bytes of padding at %d", payload, len(s.Bytes), s.Offset)
		}
		if s.Role == dynamic.RoleValue {
			values = append(values, s.Text)
		}
		covered, last = append(covered, s.Bytes...), s
	})
	_, decodeErr := codec.Decode(payload)
	if !bytes.Equal(covered, payload) || (err != nil) != (decodeErr != nil) || (err != nil) != (last.Role == dynamic.RoleFault) {
		t.Fatalf("%x: covered %x, ended with %+v and %v; Decode says %v", payload, covered, last, err, decodeErr)
	}
	return values
}

func TestExplainVectors(t *testing.T) {
	for _, group := range vectors.Groups(t) {
		schema := must(idl.Parse(group, vectors.IDL(t, group)))
		for i, line := range vectors.Lines(t, group) {
			if !line.ForDefault() || testing.Short() && i%8 > 0 {
				continue
			}
			codec := must(dynamic.New(schema.Lookup(line.Type)))
			rest := string(must(codec.AppendJSON(nil, line.Payload)))
			for _, value := range checkSpans(t, codec, line.Payload) {
				var found bool
				_, rest, found = strings.Cut(rest, value)
				if !found {
					t.Fatalf("%s: the JSON lacks %s, or has it elsewhere", line.Name, value)
				}
			}
			checkSpans(t, codec, line.Payload[:i%len(line.Payload)])
		}
	}
}

func TestWriteExplanation(t *testing.T) {
	for name, c := range map[string]struct {
		schema, payload string
		fault           error
		want            string
	}{
		"plain": {
			`struct T { sequence<octet> b; string s; boolean last; };`,
			"00010003 09000000 010203040506070809 00ff00 06000000 1b5b324a2100 01 000000", nil, `
     0  00 01 00 03              (header: XCDR1, little endian, final padding 3)
     4  09 00 00 00              b (length: 9)
     8  01 02 03 04 05 06 07 08  b[0..7] = 1 2 3 4 5 6 7 8  octet
    16  09                       b[8] = 9  octet
    17  00 ff 00                 (padding: not zero)
    20  06 00 00 00 1b 5b 32 4a  s = "\u001b[2J!"  string
    28  21 00
    30  01                       last = true  boolean
    31  00 00 00                 (padding)
`,
		},
		"mutable": {
			`@mutable struct T { int16 a; };`,
			"000a0000 0000000d 10000000 0007 0000 00000005 01", nil, `
     0  00 0a 00 00              (header: XCDR2, mutable, big endian)
     4  00 00 00 0d              (DHEADER: covers up to byte 21)
     8  10 00 00 00              (member header: id 0)
    12  00 07                    a = 7  int16
    14  00 00                    (padding)
    16  00 00 00 05              (member header: id 5)
    20  01                       (skipped: not in this type)
`,
		},
		"dimensions": {
			`struct C { octet o[2][2]; }; struct T { map<int8, C> m; boolean b[2][1][2]; };`,
			"00010000 01000000 05 01020304 000102 00", cdr.ErrInvalid, `
     0  00 01 00 00              (header: XCDR1, little endian)
     4  01 00 00 00              m (length: 1)
     8  05                       m[0].key = 5  int8
     9  01 02                    m[0].value.o[0][0..1] = 1 2  octet
    11  03 04                    m[0].value.o[1][0..1] = 3 4  octet
    13  00 01                    b[0][0][0..1] = false true  boolean
    15  02 00                    b[1][0][0] (fault: bool is 2, not 0 or 1)
`,
		},
		"fault": {
			`struct T { @optional int8 a; boolean b; int8 c; };`,
			"00070000 00 02 03", cdr.ErrInvalid, `
     0  00 07 00 00              (header: XCDR2, little endian)
     4  00                       a (presence: absent)
     5  02 03                    b (fault: bool is 2, not 0 or 1)
`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var plain, colored strings.Builder
			err := codecT(c.schema).WriteExplanation(&plain, unhex(c.payload), false)
			if diff := cmp.Diff(c.want[1:], plain.String()); diff != "" || !errors.Is(err, c.fault) {
				t.Error(diff, err)
			}
			_ = codecT(c.schema).WriteExplanation(&colored, unhex(c.payload), true)
			if stripped := escapeCodes.ReplaceAllString(colored.String(), ""); stripped != plain.String() || stripped == colored.String() {
				t.Errorf("in colour: %q", colored.String())
			}
		})
	}
}

var escapeCodes = regexp.MustCompile("\x1b\\[[0-9;]+m")
