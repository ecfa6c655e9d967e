package dynamic

import (
	"encoding/hex"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cdr/cdr"
)

func checkFloat(t *testing.T, f float64, width int) {
	t.Helper()
	want := strconv.FormatFloat(f, 'f', -1, width)
	if abs := math.Abs(f); abs != 0 && (abs < 1e-4 || abs >= 1e16) {
		want = strconv.FormatFloat(f, 'e', -1, width)
	} else if !strings.Contains(want, ".") {
		want += ".0"
	}
	if got := string(appendFloat([]byte("x"), f, width)); got != "x"+want {
		t.Fatalf("float%d %b is %s, want %s", width, f, got[1:], want)
	}
}

func TestFloatsHaveTheDigitsOfStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	around := func(f float64) {
		for _, toward := range []float64{0, f, math.MaxFloat32} {
			checkFloat(t, math.Nextafter(f, toward), 64)
			checkFloat(t, -float64(math.Nextafter32(float32(f), float32(toward))), 32)
		}
	}
	around(0)
	for exponent := -20; exponent < 60; exponent++ {
		around(math.Ldexp(1, exponent))
		around(math.Pow10(exponent % 30))
		for range 100 {
			around(math.Ldexp(1+r.Float64(), exponent))
			around(math.Ldexp(1+float64(r.Uint64()>>11&^(1<<r.IntN(53)-1))/(1<<53), exponent)) // ties
			around(float64(r.Uint64()>>r.IntN(64)) / math.Pow10(r.IntN(20)))                   // few digits
		}
	}
}

func TestIntegersHaveTheDigitsOfStrconv(t *testing.T) {
	for power := uint64(1); power != 0; power *= 10 {
		for _, n := range []uint64{power - 1, power, power + 1, -power, power * 7 / 3} {
			got := string(appendUint(append(appendInt(nil, int64(n)), ' '), n))
			if want := strconv.FormatInt(int64(n), 10) + " " + strconv.FormatUint(n, 10); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestLongDoubleText(t *testing.T) {
	// The bits, most significant first, are those of GCC's __float128.
	for text, want := range map[string]string{
		"0.1":         "3ffb999999999999999999999999999a",
		"-954.859375": "c008dd6e000000000000000000000000",
		"100.0":       "40059000000000000000000000000000",
		"-0.0":        "80000000000000000000000000000000",
		"6e-4966":     "00000000000000000000000000000001",
		"1.189731495357231765085759326628007e4932": "7ffeffffffffffffffffffffffffffff",
	} {
		q, ok := parseLongDouble(text)
		back := string(appendLongDouble(nil, q))
		slices.Reverse(q[:])
		if got := hex.EncodeToString(q[:]); !ok || got != want || back != text {
			t.Errorf("%s is %s and then %s, want %s", text, got, back, want)
		}
	}
	for _, text := range []string{"1.2e4932", "1e99999999999999999999", strings.Repeat("1", 2000)} {
		if _, ok := parseLongDouble(text); ok {
			t.Errorf("accepted %.30s", text)
		}
	}
	r := rand.NewChaCha8([32]byte{})
	for i := range 100 {
		var q cdr.LongDouble
		_, _ = r.Read(q[:])
		if i%2 == 0 {
			q[15], q[14] = 0x40, q[14]%64 // everyday sizes
		}
		text := string(appendLongDouble(nil, q))
		if back, _ := parseLongDouble(text); back != q {
			t.Errorf("%x is %s and then %x", q, text, back)
		}
	}
}
