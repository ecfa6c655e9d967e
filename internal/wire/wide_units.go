package wire

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// unit is a wstring's unit on the wire.
type unit interface{ uint16 | uint32 }

func sizeOf[U unit]() int {
	if uint32(^U(0)) == 0xffff {
		return 2
	}
	return 4
}

func putUnit[U unit](b []byte, v uint32, bigEndian bool) {
	switch isShort := uint32(^U(0)) == 0xffff; {
	case isShort && bigEndian:
		binary.BigEndian.PutUint16(b, uint16(v))
	case isShort:
		binary.LittleEndian.PutUint16(b, uint16(v))
	case bigEndian:
		binary.BigEndian.PutUint32(b, v)
	default:
		binary.LittleEndian.PutUint32(b, v)
	}
}

func getUnit[U unit](b []byte, bigEndian bool) uint32 {
	switch isShort := uint32(^U(0)) == 0xffff; {
	case isShort && bigEndian:
		return uint32(binary.BigEndian.Uint16(b))
	case isShort:
		return uint32(binary.LittleEndian.Uint16(b))
	case bigEndian:
		return binary.BigEndian.Uint32(b)
	}
	return binary.LittleEndian.Uint32(b)
}

// Both directions take text in blocks of eight characters, held in a little-endian word
// if they are all ASCII. A block with any other goes one character at a time.
const (
	block    = 8
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func wordAt(s string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(s[i : i+block])) }

// isASCII reports whether every byte of a word is from 1 to 127.
func isASCII(word uint64) bool { return (word|(word-lowBits))&highBits == 0 }

// countUnits returns the length in UTF-16 of s, which is valid UTF-8.
func countUnits(s string) int {
	units, i := len(s), 0
	for ; i+block <= len(s); i += block {
		// A byte 10xxxxxx starts no unit, and 1111xxxx starts two.
		w := wordAt(s, i)
		units += bits.OnesCount64(w&(w<<1)&(w<<2)&(w<<3)&highBits) - bits.OnesCount64(w&^(w<<1)&highBits)
	}
	for _, c := range []byte(s[i:]) {
		if !utf8.RuneStart(c) {
			units--
		} else if c >= 0xf0 {
			units++
		}
	}
	return units
}

// putUnits writes s in UTF-16 and returns the size, unless s has a NUL or is not UTF-8.
// b must have room.
func (f Format) putUnits(b []byte, s string, ros bool) (size int, ok bool) {
	if ros {
		return putText[uint32](b, s, f.BigEndian)
	}
	return putText[uint16](b, s, f.BigEndian)
}

func putText[U unit](b []byte, s string, bigEndian bool) (size int, ok bool) {
	unitSize, shift := sizeOf[U](), 0
	if bigEndian {
		shift = 8 * (unitSize - 1)
	}
	for i := 0; i < len(s); {
		// The last block may overlap the one before it.
		if at := min(i, len(s)-block); at >= 0 && isASCII(wordAt(s, at)) {
			word := wordAt(s, at)
			size += (at + block - i) * unitSize
			out := b[size-block*unitSize : size]
			if unitSize == 2 {
				binary.LittleEndian.PutUint64(out, spread4(word)<<shift)
				binary.LittleEndian.PutUint64(out[8:], spread4(word>>32)<<shift)
			} else {
				binary.LittleEndian.PutUint64(out, spread2(word)<<shift)
				binary.LittleEndian.PutUint64(out[8:], spread2(word>>16)<<shift)
				binary.LittleEndian.PutUint64(out[16:], spread2(word>>32)<<shift)
				binary.LittleEndian.PutUint64(out[24:], spread2(word>>48)<<shift)
			}
			i = at + block
			continue
		}
		for end := min(i+block, len(s)); i < end; size += unitSize {
			// The runes of one unit are decoded here, since a call would double their cost.
			r := uint32(s[i])
			switch {
			case r-1 < 0x7f:
				i++
			case r-0xc2 < 0x1e && i+1 < len(s) && s[i+1]&0xc0 == 0x80:
				r = r&0x1f<<6 | uint32(s[i+1]&0x3f)
				i += 2
			case r&0xf0 == 0xe0 && i+2 < len(s) && s[i+1]&0xc0 == 0x80 && s[i+2]&0xc0 == 0x80:
				r = r&0xf<<12 | uint32(s[i+1]&0x3f)<<6 | uint32(s[i+2]&0x3f)
				if r < 0x800 || utf16.IsSurrogate(rune(r)) {
					return 0, false
				}
				i += 3
			default:
				long, length := utf8.DecodeRuneInString(s[i:])
				if length != utf8.UTFMax {
					return 0, false
				}
				high, low := utf16.EncodeRune(long)
				putUnit[U](b[size:], uint32(high), bigEndian)
				size += unitSize
				r = uint32(low)
				i += length
			}
			putUnit[U](b[size:size+unitSize], r, bigEndian)
		}
	}
	return size, true
}

// spread4 puts the four low bytes of a word in units of two bytes, and spread2 the two
// low ones in units of four. pack4 and pack2 undo that.
func spread4(w uint64) uint64 {
	w = w&0xffff | w&0xffff0000<<16
	return (w | w<<8) & 0x00ff00ff00ff00ff
}

func spread2(w uint64) uint64 { return w&0xff | w&0xff00<<24 }

func pack4(w uint64) uint64 {
	w = (w | w>>8) & 0x0000ffff0000ffff
	return uint64(uint32(w | w>>16))
}

func pack2(w uint64) uint64 { return uint64(uint16(w | w>>24)) }

// appendText appends units as UTF-8. It also returns how many of them are too wide for one
// unit of UTF-16, as one of four bytes may be.
func appendText[U unit](dst, units []byte, bigEndian bool) (text []byte, wide int, err error) {
	unitSize, turn := sizeOf[U](), 0
	if bigEndian {
		turn = -8 * (unitSize - 1)
	}
	for i := 0; i < len(units); {
		// The last block may overlap the one before it.
		if at := min(i, len(units)-block*unitSize); at >= 0 {
			in := units[at : at+block*unitSize]
			// The turn brings each unit's least byte to its start.
			a, b := bits.RotateLeft64(binary.LittleEndian.Uint64(in), turn), bits.RotateLeft64(binary.LittleEndian.Uint64(in[8:]), turn)
			word, others := pack4(a)|pack4(b)<<32, (a|b)&^0x00ff00ff00ff00ff
			if unitSize == 4 {
				c, d := bits.RotateLeft64(binary.LittleEndian.Uint64(in[16:]), turn), bits.RotateLeft64(binary.LittleEndian.Uint64(in[24:]), turn)
				word, others = pack2(a)|pack2(b)<<16|pack2(c)<<32|pack2(d)<<48, (a|b|c|d)&^0x000000ff000000ff
			}
			if others == 0 && isASCII(word) {
				dst = binary.LittleEndian.AppendUint64(dst[:len(dst)-(i-at)/unitSize], word)
				i = at + block*unitSize
				continue
			}
		}
		for end := min(i+block*unitSize, len(units)); i < end; i += unitSize {
			switch r := getUnit[U](units[i:i+unitSize], bigEndian); {
			case r-1 < 0x7f:
				dst = append(dst, byte(r))
			case r-1 < 0x7ff:
				dst = append(dst, 0xc0|byte(r>>6), 0x80|byte(r)&0x3f)
			case r-1 < 0xffff && !utf16.IsSurrogate(rune(r)):
				dst = append(dst, 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
			case r > 0xffff && r <= utf8.MaxRune:
				dst = utf8.AppendRune(dst, rune(r))
				wide++
			default:
				pair := utf8.RuneError
				if next := i + unitSize; next < len(units) {
					pair = utf16.DecodeRune(rune(r), rune(getUnit[U](units[next:], bigEndian)))
				}
				if pair == utf8.RuneError {
					return dst, 0, Errorf(ErrInvalid, "wstring has the invalid unit %#x at index %d", r, i/unitSize)
				}
				dst = utf8.AppendRune(dst, pair)
				i += unitSize
			}
		}
	}
	return dst, wide, nil
}
