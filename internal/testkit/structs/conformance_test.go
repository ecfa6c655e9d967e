package structs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/vectors"
	"github.com/cdr/cdr/ros2"
	"github.com/cdr/cdr/xtypes"
)

// dialect is the options that stand for one peer, and the lines that they must read.
type dialect struct {
	name, peer string
	opts       []cdr.Option
	reads      func(*vectors.Line) bool
}

var dialects = []dialect{
	{"default", vectors.Cyclone, nil, (*vectors.Line).ForDefault},
	{"FastDDS", vectors.FastCDR, []cdr.Option{cdr.FastDDS}, (*vectors.Line).ForFastDDS},
}

var optionsByName = map[string]cdr.Option{
	"xcdr1": cdr.XCDR1, "xcdr2": cdr.XCDR2,
	"le": cdr.LittleEndian, "little": cdr.LittleEndian, "be": cdr.BigEndian, "big": cdr.BigEndian,
}

func (d *dialect) optionsFor(line *vectors.Line) []cdr.Option {
	return append(slices.Clone(d.opts), optionsByName[line.Encoding], optionsByName[line.Endian])
}

func parseGroup(t *testing.T, group string) *xtypes.Schema {
	t.Helper()
	schema, err := idl.Parse(group+".idl", vectors.IDL(t, group))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestGeneratedTypesEqualParsedTypes(t *testing.T) {
	for _, group := range vectors.Groups(t) {
		for _, want := range parseGroup(t, group).Types {
			got, err := cdr.TypeOf(Lookup(t, want.Name))
			if err != nil {
				t.Errorf("%v: %v", want, err)
			} else if !reflect.DeepEqual(want, got) {
				t.Errorf("%v (-parsed +generated):\n%s", want, cmp.Diff(want, got))
			}
		}
	}
}

func TestVectors(t *testing.T) {
	for _, group := range vectors.Groups(t) {
		t.Run(group, func(t *testing.T) {
			t.Parallel()
			schema, reused := parseGroup(t, group), reusedValues{}
			for _, line := range vectors.Lines(t, group) {
				for _, d := range dialects {
					if !d.reads(&line) {
						continue
					}
					if err := checkLine(t, &line, &d, schema, reused); err != nil {
						t.Errorf("%s, %s options, payload %.200x:\n%v", line.Name, d.name, []byte(line.Payload), err)
					}
				}
			}
		})
	}
}

func checkLine(t *testing.T, line *vectors.Line, d *dialect, schema *xtypes.Schema, reused reusedValues) error {
	value := FromJSON(t, Lookup(t, line.Type), line.Value)
	var peerBytes []byte
	if size, err := cdr.Size(value, d.optionsFor(line)...); err == nil && d.hasOurForm(line, schema.Lookup(line.Type), size) {
		peerBytes = line.Payload
	}
	streamErr := checkStream(line.Payload, value, d.opts)
	if errors.Is(streamErr, cdr.ErrAmbiguous) && line.Encoding == "xcdr1" && hasAppendable(schema.Lookup(line.Type)) {
		// A member may look like the next payload's header: a refusal, never a wrong value.
		streamErr = nil
	}
	errs := []error{
		checkDecode(line.Payload, value, reused, d.opts),
		streamErr,
		checkStream(line.Payload, value, append(slices.Clone(d.opts), cdr.ExactStream)),
		checkEncode(value, peerBytes, d.optionsFor(line)),
	}
	if vectors.Includes(line.KeyProducers, d.peer) {
		errs = append(errs, checkKey(value, line, d.optionsFor(line)))
	}
	if line.ReaderType != "" {
		if err := checkOtherVersion(t, line, schema.Lookup(line.ReaderType), reused, d.opts); err != nil {
			errs = append(errs, fmt.Errorf("as %s: %w", line.ReaderType, err))
		}
	}
	return errors.Join(errs...)
}

func hasAppendable(typ *xtypes.Type) bool {
	return slices.ContainsFunc(typ.Reachable(), func(t *xtypes.Type) bool { return t.Extensibility == xtypes.Appendable && len(t.Members) > 0 })
}

// hasOurForm reports whether the line makes every choice that the format leaves to
// a writer as we do. Only member headers leave any.
func (d *dialect) hasOurForm(line *vectors.Line, typ *xtypes.Type, ourSize int) bool {
	xcdr1, byCyclone := line.Encoding == "xcdr1", slices.Contains(line.Producers, "cyclone-11.0.1")
	byFastCDR := vectors.Includes(line.Producers, vectors.FastCDR)
	var hasHeaders, differs bool
	for _, t := range typ.Reachable() {
		mutable := t.Extensibility == xtypes.Mutable
		// Cyclone DDS gives even the scalars of a mutable union a length word.
		differs = differs || mutable && t.Kind == xtypes.Union
		// A header's length lets a reader take Fast-CDR's wide form of a narrow enum.
		differs = differs || t.Kind == xtypes.Enum && t.ScalarSize() < 4 && !vectors.Includes(line.Producers, d.peer)
		for _, m := range t.Members {
			hasHeaders = hasHeaders || mutable || xcdr1 && m.Optional
			// Fast-CDR never sets the must-understand flag; Cyclone DDS 0.10 sets it on keys too.
			differs = differs || m.MustUnderstand && !byCyclone || m.Key && !byCyclone && !byFastCDR
			// We give each member that is no scalar a length word. A peer that saves one is shorter.
			differs = differs || mutable && !xcdr1 && m.Type.Resolve().ScalarSize() == 0 && len(line.Payload) < ourSize
		}
	}
	// Cyclone DDS writes long parameter headers where short ones do.
	return !hasHeaders || !differs && (!xcdr1 || byFastCDR)
}

// reusedValues holds, for each type, what the last payload was decoded into.
type reusedValues map[reflect.Type]any

func checkEqual(got, want any) error {
	if d := difference(reflect.ValueOf(got), reflect.ValueOf(want)); d != "" {
		return errors.New("value" + d)
	}
	return nil
}

func checkDecode(payload []byte, want any, reused reusedValues, opts []cdr.Option) error {
	t := reflect.TypeOf(want).Elem()
	if reused[t] == nil {
		reused[t] = soiled(t)
	}
	for _, target := range []struct {
		name  string
		value any
	}{{"fresh", reflect.New(t).Interface()}, {"soiled", soiled(t)}, {"reused", reused[t]}} {
		packet := bytes.Clone(payload)
		err := cdr.Unmarshal(packet, target.value, opts...)
		if clear(packet); err == nil {
			err = checkEqual(target.value, want)
		}
		if err != nil {
			return fmt.Errorf("Unmarshal into a %s value: %w", target.name, err)
		}
	}
	aliased := reflect.New(t).Interface()
	err := cdr.Unmarshal(payload, aliased, append(slices.Clone(opts), cdr.ZeroCopy)...)
	err = errors.Join(err, checkEqual(aliased, want))
	if err != nil {
		return fmt.Errorf("Unmarshal with ZeroCopy: %w", err)
	}
	return nil
}

// checkStream reads two copies of a payload, back to back.
func checkStream(payload []byte, want any, opts []cdr.Option) error {
	const count = 2
	stream := bytes.Repeat(payload, count)
	for _, r := range []io.Reader{bytes.NewReader(stream), iotest.HalfReader(bytes.NewReader(stream))} {
		decoder, got := cdr.NewDecoder(r, opts...), soiled(reflect.TypeOf(want).Elem())
		for i := range count {
			err := decoder.Decode(got)
			if err == nil {
				err = checkEqual(got, want)
			}
			if err != nil {
				return fmt.Errorf("Decoder, value %d: %w", i+1, err)
			}
		}
		if err := decoder.Decode(got); err != io.EOF {
			return fmt.Errorf("Decoder, after the last value: got %v, want io.EOF", err)
		}
	}
	return nil
}

// checkEncode compares our bytes with want, if there is one, and reads them back.
func checkEncode(value any, want []byte, opts []cdr.Option) error {
	got, err := cdr.Marshal(value, opts...)
	if err != nil {
		return fmt.Errorf("Marshal: %w", err)
	}
	if want != nil && !bytes.Equal(got, want) {
		at := 0
		for at < min(len(got), len(want)) && got[at] == want[at] {
			at++
		}
		return fmt.Errorf("Marshal, from byte %d: got %.32x, want %.32x", at, got[at:], want[at:])
	}
	if size, err := cdr.Size(value, opts...); err != nil || size != len(got) {
		return fmt.Errorf("Size: got %d, %v; want %d", size, err, len(got))
	}
	// Alignment counts from the header, and padding is zero whatever was there.
	used := bytes.Repeat([]byte{0xff}, 3+len(got))
	if appended, err := cdr.Append(used[:3], value, opts...); err != nil || !bytes.Equal(appended[3:], got) {
		return fmt.Errorf("Append after 3 bytes: got %.200x, %v", appended, err)
	}
	exact := bytes.Repeat([]byte{0xff}, len(got))
	if n, err := cdr.MarshalTo(exact, value, opts...); err != nil || !bytes.Equal(exact[:n], got) {
		return fmt.Errorf("MarshalTo: got %.200x, %v", exact, err)
	}
	back := reflect.New(reflect.TypeOf(value).Elem()).Interface()
	if err := errors.Join(cdr.Unmarshal(got, back, opts...), checkEqual(back, value)); err != nil {
		return fmt.Errorf("Unmarshal of our %.200x: %w", got, err)
	}
	return nil
}

func checkKey(value any, line *vectors.Line, opts []cdr.Option) error {
	if key, err := cdr.Key(value, opts...); err != nil || !bytes.Equal(key, line.Key) {
		return fmt.Errorf("Key: got %x, %v; want %x", key, err, []byte(line.Key))
	}
	if hash, err := cdr.KeyHash(value, opts...); err != nil || !bytes.Equal(hash[:], line.KeyHash) {
		return fmt.Errorf("KeyHash: got %x, %v; want %x", hash, err, []byte(line.KeyHash))
	}
	return nil
}

func checkOtherVersion(t *testing.T, line *vectors.Line, reader *xtypes.Type, reused reusedValues, opts []cdr.Option) error {
	goType := Lookup(t, line.ReaderType)
	if line.ReaderRejects {
		for _, err := range []error{
			cdr.Unmarshal(line.Payload, soiled(goType), opts...),
			cdr.NewDecoder(bytes.NewReader(line.Payload), opts...).Decode(soiled(goType)),
		} {
			if !errors.Is(err, cdr.ErrMustUnderstand) {
				return fmt.Errorf("got %v, want %w", err, cdr.ErrMustUnderstand)
			}
		}
		return nil
	}
	want := FromJSON(t, goType, line.ReaderValue)
	err := checkDecode(line.Payload, want, reused, opts)
	// XCDR1 does not mark the end of an appendable type, so a stream needs the writer's version.
	if line.Encoding == "xcdr1" && reader.Extensibility != xtypes.Mutable {
		return err
	}
	return errors.Join(err, checkStream(line.Payload, want, opts))
}

func TestStandardROSMessages(t *testing.T) {
	reused := reusedValues{}
	for _, line := range vectors.ROSLines(t) {
		goType, ok := ros2.Lookup(line.Type)
		if !ok {
			t.Fatalf("package ros2 lacks %s", line.Type)
		}
		value := FromJSON(t, goType, line.Value)
		if err := errors.Join(
			checkDecode(line.Payload, value, reused, nil),
			checkStream(line.Payload, value, nil),
			checkEncode(value, line.Payload, []cdr.Option{optionsByName[line.Endian]}),
		); err != nil {
			t.Errorf("%s, payload %.200x:\n%v", line.Type, []byte(line.Payload), err)
		}
	}
}
