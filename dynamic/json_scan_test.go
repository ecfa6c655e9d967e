package dynamic

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

func checkScan[F float32 | float64](t *testing.T, number string, width int) {
	t.Helper()
	want, err := strconv.ParseFloat(number, width)
	valid := err == nil && jsontext.Value(number).IsValid()
	for _, tail := range []string{"", ",1234567890"} {
		got, rest := scanFloat[F]([]byte(number + tail))
		if read := rest != nil && string(rest) == tail; read != valid || valid && math.Float64bits(float64(got)) != math.Float64bits(want) {
			t.Fatalf("float%d %s is %b before %q, want %b (valid: %v)", width, number, got, rest, want, valid)
		}
	}
}

func TestFloatsAreReadAsByStrconv(t *testing.T) {
	numbers := strings.Fields(`0 -0 -0.0 1e5 1E+5 1e-5 1e-27 1e-28 1e-005 1e39 1e400 1e-400 9999999999999999999 18446744073709551616
		9007199254740993 16777217 0.000000000000000000000000001 - 01 1. .5 1e 1e+ 1e- +1 1.e1 0x1 1_0 1e-1_0 Inf`)
	r := rand.New(rand.NewPCG(1, 1))
	for range 10000 {
		f := math.Ldexp(1+r.Float64(), r.IntN(130)-65)
		// Rounding is hardest at and around the middle between two floats.
		middle := new(big.Float).SetPrec(54).Add(big.NewFloat(f/2), big.NewFloat(math.Nextafter(f, 0)/2))
		narrowMiddle := (float64(float32(f)) + float64(math.Nextafter32(float32(f), 0))) / 2
		numbers = append(numbers, fmt.Sprint(-f), fmt.Sprint(float32(f)), middle.Text('g', 19), fmt.Sprintf("%.19g", narrowMiddle),
			fmt.Sprintf("%de-%d", r.Uint64()>>r.IntN(64), r.IntN(30)))
	}
	for _, number := range numbers {
		checkScan[float64](t, number, 64)
		checkScan[float32](t, number, 32)
	}
}

func TestByteTablesHaveEveryByte(t *testing.T) {
	data := make([]byte, 512)
	for i := range data {
		data[i] = byte(i)
	}
	for _, table := range []*byteTable{&unsignedBytes, &signedBytes} {
		read := make([]byte, len(data))
		if count, _ := table.scan(table.append(nil, data), read); count < 256 || !bytes.Equal(read[:count], data[:count]) {
			t.Errorf("read %v", read[:count])
		}
	}
}

// checkReadersAgree holds the ordered reader, on memory that earlier texts have used, to
// the general one. It reports whether the ordered one read the text.
func checkReadersAgree(t *testing.T, c *Codec, used Value, text []byte) bool {
	t.Helper()
	var r orderedReader
	original := bytes.Clone(text)
	read := c.readOrdered(&r, text, used.node, used.ref)
	want := c.zero()
	r.general.maker = *c.storage.Maker(text, &c.options)
	err := r.general.read(text, want.node, want.ref)
	if !bytes.Equal(text, original) || read && (err != nil || used.String() != want.String()) {
		t.Fatalf("%s\nis %s,\nwant %s, %v", original, used, want, err)
	}
	return read
}

func TestOrderedReaderAgreesWithGeneral(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	check := func(typ *xtypes.Type, value func() []byte) {
		c, err := New(typ)
		if err != nil {
			t.Fatal(err)
		}
		used := c.zero()
		for i := range 4 {
			v, err := c.WithJSON(JSONOptions{Indent: i%2 > 0}).ParseJSON(value())
			text := []byte(v.String())
			if err != nil || !checkReadersAgree(t, c, used, text) {
				t.Fatalf("gave up on %s, %v", text, err)
			}
			for range 20 {
				const likely = "0019-+.eE,,:[]{}\"\\ n\x00\xff"
				at := r.IntN(len(text))
				checkReadersAgree(t, c, used, slices.Replace(bytes.Clone(text), at, at+r.IntN(2), []byte{likely[r.IntN(len(likely))]}[:r.IntN(2)]...))
			}
		}
	}
	for seed := range uint64(100) {
		random := randtype.New(seed, randtype.All)
		typ := random.Type()
		check(typ, func() []byte { return random.Value(typ) })
	}
	for kind, least := range map[string]int{"uint8": 0, "int8": -128, "int16": -128} {
		typ, err := rosmsg.ParseRecord("p/T", "ros2msg", kind+"[] a\nint8[] b")
		if err != nil {
			t.Fatal(err)
		}
		for range 10 {
			check(typ, func() []byte {
				list := make([]string, r.IntN(300))
				for i := range list {
					list[i] = strconv.Itoa(least + r.IntN(256)>>r.IntN(8))
				}
				return []byte(`{"a":[` + strings.Join(list, ",") + `],"b":[` + strings.Repeat("1,", 50) + "1]}")
			})
		}
	}
}
