package interop

import (
	"bytes"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/testkit/structs"
	"github.com/cdr/cdr/xtypes"
)

var recordKeys = flag.String("record-keys", "", "write what the installed Cyclone makes of keys to this `file`")

var encodings = []cdr.Option{cdr.XCDR1, cdr.XCDR2}

// keyedSamples returns the vectors' values with a key that a dialect's idlc compiles, as tagged
// structs too.
func keyedSamples(t *testing.T, d xtypes.Dialect) (samples []wireSample) {
	producer := "cyclone-11.0.1"
	if d == xtypes.Cyclone010 {
		producer = "cyclone-0.10.2"
	}
	for _, s := range vectorSamples(t, producer) {
		if !slices.ContainsFunc(s.typ.AllMembers(), func(m xtypes.Member) bool { return m.Key }) {
			continue
		}
		payload, _ := hex.DecodeString(s.encode(t, cdr.Cyclone))
		s.tagged = reflect.New(structs.Lookup(t, s.typ.Name)).Interface()
		if err := cdr.Unmarshal(payload, s.tagged, cdr.Cyclone); err != nil {
			t.Fatal(err)
		}
		samples = append(samples, s)
	}
	if d == xtypes.Cyclone010 { // which has no sequence in a key
		return samples
	}
	return append(samples, taggedSample(t,
		lengthCodes{A: []byte{1}, B: []int16{2}, C: []int32{3}, D: []float64{4}, E: []string{"e"}, F: [1]byte{6}, G: [1]string{"g"}, H: keyPart{N: 8}},
		`{"a":[1],"b":[2],"c":[3],"d":[4],"e":["e"],"f":[6],"g":["g"],"h":{"n":8}}`))
}

// lengthCodes has a key for each length code that the vectors' keys lack.
type lengthCodes struct {
	_ struct{}  `cdr:"mutable,name=LengthCodes"`
	A []byte    `cdr:"key"`
	B []int16   `cdr:"key"`
	C []int32   `cdr:"key"`
	D []float64 `cdr:"key"`
	E []string  `cdr:"key"`
	F [1]byte   `cdr:"key"`
	G [1]string `cdr:"key"`
	H keyPart   `cdr:"key"`
}

type keyPart struct {
	_ struct{} `cdr:"appendable,name=KeyPart"`
	N int32
}

func TestCycloneKeys(t *testing.T) {
	d := installedCyclone(t)
	require(t, "cc")
	t.Parallel()
	samples := keyedSamples(t, d)
	var ours strings.Builder
	for _, s := range samples {
		for _, encoding := range encodings {
			opts := []cdr.Option{cdr.Dialect(d), encoding, cdr.RTPSPadding}
			fmt.Fprintln(&ours, s.encode(t, append(opts, cdr.KeyOnly)...), s.encode(t, opts...))
		}
	}
	answers := run(t, "", ours.String(), buildCyclonePeer(t, "keys.c", samples))
	if *recordKeys != "" {
		writeSource(t, "", *recordKeys, answers)
	}
	checkKeys(t, d, samples, answers)
}

// Debian has no Cyclone 11, so its answers are recorded.
func TestRecordedCycloneKeys(t *testing.T) {
	answers, err := os.ReadFile("testdata/cyclone/keys-11.1.1.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range []xtypes.Dialect{xtypes.Cyclone, xtypes.Cyclone110} {
		checkKeys(t, d, keyedSamples(t, d), string(answers))
	}
}

// checkKeys holds us to the output of keys.c, but for the faults that docs/compatibility.md lists.
func checkKeys(t *testing.T, d xtypes.Dialect, samples []wireSample, answers string) {
	lines := strings.Split(strings.TrimSpace(answers), "\n")
	if len(lines) != 2*len(samples) {
		t.Fatalf("%d answers for %d samples", len(lines), len(samples))
	}
	for i, line := range lines {
		s, encoding := samples[i/2], encodings[i%2]
		losesElement := d == xtypes.Cyclone010 && s.typ.Name == "kys::ArrayOfEnum"
		if encoding == cdr.XCDR1 && (strings.HasPrefix(line, "refused") || losesElement) {
			continue
		}
		t.Run(fmt.Sprintf("%v/%v/XCDR%d", d, s.typ, 1+i%2), func(t *testing.T) {
			var payload, hash []byte
			var byKey, bySample bool
			_, err := fmt.Sscanf(line, "%x %x %t %t", &payload, &hash, &byKey, &bySample)
			refusesItsOwn := d != xtypes.Cyclone010 && s.typ.Name == "mut::LargeKeyId"
			if err != nil || !byKey && !refusesItsOwn || !bySample {
				t.Fatalf("Cyclone does not find its instance in our payloads: %q, %v", line, err)
			}
			hasParameters := encoding == cdr.XCDR1 && hasPart(s.typ, isMutable) // whose headers leave a choice
			ours := s.encode(t, cdr.Dialect(d), encoding, cdr.KeyOnly, cdr.RTPSPadding)
			if ours != hex.EncodeToString(payload) && !hasParameters {
				t.Errorf("Cyclone's key-only payload is %x, and ours %s", payload, ours)
			}
			checkReadsKey(t, s, payload, d)
			sharesHash := encoding == cdr.XCDR2 || d.Has(xtypes.KeyHashEncoding) && !hasParameters
			if got, err := cdr.KeyHash(s.tagged, cdr.Dialect(d), encoding); err != nil || sharesHash && !bytes.Equal(hash, got[:]) {
				t.Errorf("Cyclone's key hash is %x, and ours %x, %v", hash, got, err)
			}
		})
	}
}

func isMutable(t *xtypes.Type) bool { return t.Extensibility == xtypes.Mutable }

// checkReadsKey reads a key-only payload in its dialect, and with none. Then Cyclone 0.10's may
// be refused, and so may any whose bytes cannot show their dialect.
func checkReadsKey(t *testing.T, s wireSample, payload []byte, writer xtypes.Dialect) {
	for _, d := range []xtypes.Dialect{writer, xtypes.NoDialect} {
		read := reflect.New(reflect.TypeOf(s.tagged).Elem()).Interface()
		readErr := cdr.Unmarshal(payload, read, cdr.Dialect(d), cdr.KeyOnly)
		if readErr != nil && d == xtypes.NoDialect && (writer == xtypes.Cyclone010 || s.typ.Name == "kys::IdOrderFinal") {
			continue
		}
		want, wantErr := cdr.Key(s.tagged)
		got, gotErr := cdr.Key(read)
		if err := errors.Join(readErr, wantErr, gotErr); err != nil || !bytes.Equal(want, got) {
			t.Errorf("dialect %q reads %x as %+v, %v", d, payload, read, err)
		}
	}
}
