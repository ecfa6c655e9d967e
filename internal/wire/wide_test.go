package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/internal/testkit"
)

// writeByHand is what WString must do, a rune at a time.
func writeByHand(o *Output, s string, bound uint32, ros bool) {
	units := 0
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	unitSize, perUnit := o.WideForm(ros)
	if i := strings.IndexByte(s, 0); i >= 0 {
		o.Fail(embeddedNUL(i))
	} else if !utf8.ValidString(s) {
		o.Fail(Errorf(ErrInvalid, "text for a wstring is not valid UTF-8"))
	} else if o.Within("wstring", units, bound) && o.Count("wstring", units*perUnit, 0) {
		for _, r := range s {
			if utf16.RuneLen(r) == 2 {
				var high rune
				high, r = utf16.EncodeRune(r)
				o.put(o.Reserve(unitSize), uint64(high))
			}
			o.put(o.Reserve(unitSize), uint64(r))
		}
	}
}

// readByHand is what AppendWText must do, a unit at a time.
func readByHand(in *Input, dst []byte, bound uint32, ros bool) []byte {
	unitSize, perUnit := in.WideForm(ros)
	length := in.Uint(4)
	if length%uint64(perUnit) != 0 {
		in.Fail(in.Pos-4, Errorf(ErrInvalid, "wstring length %d is odd, but counts bytes", length))
	}
	at := in.Pos - 4
	units := in.Bytes(unitSize * in.checkCount("wstring", length/uint64(perUnit), bound, unitSize))
	count := 0 // in UTF-16, since one unit of 4 bytes may hold what takes two there
	for i := 0; i < len(units); i += unitSize {
		r := rune(in.get(units[i : i+unitSize]))
		if next := i + unitSize; utf16.IsSurrogate(r) && next < len(units) {
			if pair := utf16.DecodeRune(r, rune(in.get(units[next:next+unitSize]))); pair != utf8.RuneError {
				r, i = pair, next
			}
		}
		if r == 0 || !utf8.ValidRune(r) {
			in.Fail(at, Errorf(ErrInvalid, "wstring has the invalid unit %#x at index %d", uint32(r), i/unitSize))
			break
		}
		dst, count = utf8.AppendRune(dst, r), count+utf16.RuneLen(r)
	}
	in.Within(at, "wstring", count, bound)
	return dst
}

// wideForms calls f with each form of a wstring.
func wideForms(f func(format Format, ros bool)) {
	for _, bigEndian := range []bool{false, true} {
		f(Format{BigEndian: bigEndian}, false)
		f(Format{BigEndian: bigEndian}, true)
		f(Format{BigEndian: bigEndian, CountsUnits: true, Encoding: Packed}, false)
	}
}

// wideOutcome is what a caller can see after a read or a write.
type wideOutcome struct {
	Bytes []byte
	Pos   int
	Err   string
}

// checkWrite writes s after a byte, into buffers that are ample, exact and too short.
func checkWrite(t *testing.T, s string, bound uint32) {
	t.Helper()
	wideForms(func(f Format, ros bool) {
		sized := Output{Format: f}
		sized.Bool(true)
		writeByHand(&sized, s, bound, ros)
		for _, overflow := range []Overflow{Grow, Refuse, Drop} {
			for _, room := range []int{4*len(s) + 40, sized.Pos, max(1, sized.Pos-1)} {
				outcome := func(write func(*Output, string, uint32, bool)) wideOutcome {
					o := Output{Buf: bytes.Repeat([]byte{0xee}, room), Format: f, Overflow: overflow}
					if overflow == Drop {
						o.Buf = make([]byte, max(room, 64))
					}
					o.Bool(true)
					write(&o, s, bound, ros)
					switch {
					case o.Err != nil:
						return wideOutcome{Err: o.Err.Error()}
					case overflow == Drop:
						return wideOutcome{Pos: o.Offset()}
					case len(o.Buf) == room:
						return wideOutcome{Bytes: o.Buf, Pos: o.Pos} // with the bytes after it, which must stay
					}
					return wideOutcome{Bytes: o.Written(), Pos: o.Pos}
				}
				if want, got := outcome(writeByHand), outcome((*Output).WString); !want.same(got) {
					t.Fatalf("%q, bound %d, %+v, ros %v, room %d, overflow %d: %s", s, bound, f, ros, room, overflow, cmp.Diff(want, got))
				}
			}
		}
	})
}

func (o wideOutcome) same(other wideOutcome) bool {
	return o.Pos == other.Pos && o.Err == other.Err && bytes.Equal(o.Bytes, other.Bytes)
}

// checkRead reads units whole, cut short, and with a length that is one less.
func checkRead(t *testing.T, units []uint32, bound uint32) {
	t.Helper()
	wideForms(func(f Format, ros bool) {
		unitSize, perUnit := f.WideForm(ros)
		for _, damage := range []struct{ length, cut int }{{}, {cut: 1}, {length: -1}} {
			o := Output{Format: f}
			o.Uint(4, uint64(len(units)*perUnit+damage.length))
			for _, u := range units {
				o.Uint(unitSize, uint64(u))
			}
			outcome := func(read func(*Input, []byte, uint32, bool) []byte) wideOutcome {
				in := NewInput(o.Buf[:o.Pos-damage.cut], f)
				text := read(&in, []byte("kept"), bound, ros)
				return wideOutcome{text, in.Pos, fmt.Sprint(in.Err)}
			}
			if want, got := outcome(readByHand), outcome((*Input).AppendWText); !want.same(got) {
				t.Fatalf("%x, bound %d, %+v, ros %v, %+v: %s", units, bound, f, ros, damage, cmp.Diff(want, got))
			}
		}
	})
}

// Each length of UTF-8 at its limits, and then what is not text.
var (
	goodTexts = []string{"a", "\x01", "\x7f", "\u0080", "\u07ff", "\u0800", "\ud7ff", "\ue000", "\ufffd", "\uffff", "\U00010000", "\U0010ffff"}
	badTexts  = []string{"\x00", "\x80", "\xc1\xbf", "\xc2", "\xdf\xc0", "\xe0\x9f\xbf", "\xe1\x80", "\xe1\xc0\x80", "\xed\xa0\x80", "\xed\xbf\xbf", "\xf0\x8f\xbf\xbf", "\xf1\x80\x80", "\xf4\x90\x80\x80", "\xff"}
	goodUnits = [][]uint32{{'a'}, {1}, {0x7f}, {0x80}, {0x100}, {0x6161}, {0x7ff}, {0x800}, {0xd7ff}, {0xe000}, {0xfffd}, {0xffff}, {0xd800, 0xdc00}, {0xdbff, 0xdfff}, {0x10061}, {0x10ffff}}
	badUnits  = [][]uint32{{0}, {0xd800}, {0xdc00}, {0xdc00, 0xd800}, {0xd800, 0x1dc00}, {0x110061}, {0x61000061}, {0xffffffff}}
)

func TestWideTextInEveryPlace(t *testing.T) {
	for before := range 18 {
		for _, after := range []int{0, 1, 6, 7, 8, 9} {
			for _, text := range slices.Concat(goodTexts, badTexts, []string{""}) {
				checkWrite(t, "abcdefghijklmnopqr"[:before]+text+"stuvwxyz!"[:after], 0)
			}
			for _, units := range slices.Concat(goodUnits, badUnits, [][]uint32{{}}) {
				checkRead(t, slices.Concat(slices.Repeat([]uint32{'x'}, before), units, slices.Repeat([]uint32{'y'}, after)), 0)
			}
		}
	}
}

func TestWideTextAtRandom(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	rounds := 1000
	if testing.Short() {
		rounds = 100
	}
	for range rounds {
		var text string
		var units []uint32
		rarity := 1 + r.IntN(12)
		for range r.IntN(50) {
			switch {
			case r.IntN(150) == 0:
				text += badTexts[r.IntN(len(badTexts))]
				units = append(units, badUnits[r.IntN(len(badUnits))]...)
			case r.IntN(rarity) == 0:
				text += goodTexts[r.IntN(len(goodTexts))] + string(r.Int32N(1<<r.IntN(21))+1)
				units = append(units, goodUnits[r.IntN(len(goodUnits))]...)
			default:
				c := 1 + r.Int32N(0x7f)
				text += string(c)
				units = append(units, uint32(c))
			}
		}
		checkWrite(t, text, uint32(r.IntN(2)*max(0, len(utf16.Encode([]rune(text)))-1+r.IntN(3))))
		checkRead(t, units, uint32(r.IntN(2)*max(0, len(units)-1+r.IntN(4))))
	}
}

// BenchmarkWideText sets both directions against plain Go, on many texts in turn.
func BenchmarkWideText(b *testing.B) {
	r := rand.New(rand.NewPCG(2, 0))
	for _, script := range []struct{ name, alphabet string }{
		{"ascii", "abcdefghijklmnopqrstuvwxyz "}, {"latin", "abcdefghijklmnopqrstuvwxyz é"}, {"japanese", "ロボット腕関節"},
	} {
		for _, longest := range []int{12, 60, 1000} {
			texts, alphabet := make([]string, 128), []rune(script.alphabet)
			for i := range texts {
				for range longest/3 + r.IntN(longest*2/3) {
					texts[i] += string(alphabet[r.IntN(len(alphabet))])
				}
			}
			for _, ros := range []bool{false, true} {
				b.Run(fmt.Sprintf("%s/%d/ros=%v", script.name, longest, ros), func(b *testing.B) { benchmarkWideText(b, texts, ros) })
			}
		}
	}
}

var wideSink string

func benchmarkWideText(b *testing.B, texts []string, ros bool) {
	var o Output
	write := func() {
		o.Pos = 0
		for _, s := range texts {
			o.WString(s, 0, ros)
		}
	}
	write()
	payload, buf := slices.Clone(o.Written()), make([]byte, 0, o.Pos)
	b.Run("write", func(b *testing.B) {
		testkit.Compare(b, write, func() {
			buf = buf[:0]
			for _, s := range texts {
				units := utf16.Encode([]rune(s))
				buf = binary.LittleEndian.AppendUint32(buf, uint32(len(units)))
				for _, u := range units {
					if ros {
						buf = binary.LittleEndian.AppendUint32(buf, uint32(u))
					} else {
						buf = binary.LittleEndian.AppendUint16(buf, u)
					}
				}
			}
		})
	})
	b.Run("read", func(b *testing.B) {
		testkit.Compare(b, func() {
			in := NewInput(payload, Format{})
			for range texts {
				buf = in.AppendWText(buf[:0], 0, ros)
				wideSink = string(buf)
			}
		}, func() {
			pos := 0
			for range texts {
				pos += Padding(pos, 4) + 4
				count := binary.LittleEndian.Uint32(payload[pos-4:])
				if !ros {
					count /= 2
				}
				units := make([]uint16, count)
				for i := range units {
					units[i] = binary.LittleEndian.Uint16(payload[pos:])
					pos += 2
					if ros {
						pos += 2
					}
				}
				wideSink = string(utf16.Decode(units))
			}
		})
	})
}
