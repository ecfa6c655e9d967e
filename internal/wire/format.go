// Package wire holds the rules of the CDR encodings that need no type: alignment,
// the encapsulation header, strings, DHEADER, EMHEADER and parameter lists.
package wire

import (
	"encoding/binary"
	"runtime"
)

// Encoding is a family of layouts.
type Encoding uint8

// The encodings. Packed and Native align nothing here: a plan spells out the
// padding of a C struct.
const (
	XCDR1 Encoding = iota
	XCDR2
	Packed
	Native
)

// Format is everything that decides a value's bytes, apart from its type.
type Format struct {
	Encoding  Encoding
	BigEndian bool
	// KeepsOrigin has alignment count on from an XCDR1 parameter after its end, as in Fast-CDR.
	KeepsOrigin bool
	// CountsUnits has a wstring's length count units and not bytes, as in Fast-CDR.
	CountsUnits bool
}

// IsCDR reports whether f is XCDR1 or XCDR2.
func (f Format) IsCDR() bool { return f.Encoding <= XCDR2 }

// Alignment returns the boundary, counted from the origin, on which a primitive of
// the given size starts.
func (f Format) Alignment(size int) int {
	return min(size, int([...]uint8{XCDR1: 8, XCDR2: 4, Packed: 1, Native: 1}[f.Encoding&3]))
}

// CAlignment returns the alignment that this platform's C compiler gives a struct
// member of the given size.
func CAlignment(size int) int {
	if runtime.GOARCH == "386" && runtime.GOOS != "windows" {
		return min(size, 4)
	}
	return size
}

// Padding returns the bytes from offset up to the next multiple of alignment, a
// power of two.
func Padding(offset, alignment int) int { return -offset & (alignment - 1) }

// put writes v in len(b) bytes: 1, 2, 4 or 8.
func (f Format) put(b []byte, v uint64) {
	switch size := len(b); {
	case size == 4 && f.BigEndian:
		binary.BigEndian.PutUint32(b, uint32(v))
	case size == 4:
		binary.LittleEndian.PutUint32(b, uint32(v))
	case size == 8 && f.BigEndian:
		binary.BigEndian.PutUint64(b, v)
	case size == 8:
		binary.LittleEndian.PutUint64(b, v)
	case size == 2 && f.BigEndian:
		binary.BigEndian.PutUint16(b, uint16(v))
	case size == 2:
		binary.LittleEndian.PutUint16(b, uint16(v))
	case size == 1:
		b[0] = byte(v)
	}
}

// get reads a number of len(b) bytes: 1, 2, 4 or 8, or none for 0.
func (f Format) get(b []byte) uint64 {
	switch size := len(b); {
	case size == 4 && f.BigEndian:
		return uint64(binary.BigEndian.Uint32(b))
	case size == 4:
		return uint64(binary.LittleEndian.Uint32(b))
	case size == 8 && f.BigEndian:
		return binary.BigEndian.Uint64(b)
	case size == 8:
		return binary.LittleEndian.Uint64(b)
	case size == 2 && f.BigEndian:
		return uint64(binary.BigEndian.Uint16(b))
	case size == 2:
		return uint64(binary.LittleEndian.Uint16(b))
	case size == 1:
		return uint64(b[0])
	}
	return 0
}

func (f Format) half(b []byte) uint16 {
	if f.BigEndian {
		return binary.BigEndian.Uint16(b)
	}
	return binary.LittleEndian.Uint16(b)
}

func (f Format) word(b []byte) uint32 {
	if f.BigEndian {
		return binary.BigEndian.Uint32(b)
	}
	return binary.LittleEndian.Uint32(b)
}

// HeaderSize is the length of the encapsulation header: a big-endian
// representation identifier, then two bytes of options.
const HeaderSize = 4

// Framing is what a representation identifier says of the outermost type.
type Framing uint8

// The framings. XCDR1 has no Delimited: its appendable types are Plain.
const (
	Plain Framing = iota
	Delimited
	ParameterList
)

// Header returns the encapsulation header, with no options.
func (f Format) Header(framing Framing) [HeaderSize]byte {
	id := 6 + 2*byte(framing)
	if f.Encoding == XCDR1 {
		id = byte(framing) & 2
	}
	if !f.BigEndian {
		id++
	}
	return [HeaderSize]byte{1: id}
}

// ParseHeader reads the representation identifier at the start of a header.
func ParseHeader(header []byte) (f Format, framing Framing, err error) {
	id := binary.BigEndian.Uint16(header)
	f.BigEndian = id&1 == 0
	switch {
	case id < 4:
		return f, Framing(id & 2), nil
	case id >= 6 && id < 12:
		f.Encoding = XCDR2
		return f, Framing((id - 6) / 2), nil
	}
	return f, 0, Errorf(ErrHeader, "unknown representation identifier 0x%04x", id)
}

// AnnouncedPadding returns the number of bytes that a header says follow the value.
func AnnouncedPadding(header []byte) int { return int(header[3] & 3) }

// AnnouncePadding makes a header say that size bytes, at most 3, follow the value.
func AnnouncePadding(header []byte, size int) { header[3] |= byte(size) }

// WithoutPadding returns a header, loaded as a word in host order, that announces none.
func WithoutPadding(header uint32) uint32 {
	return header &^ binary.NativeEndian.Uint32([]byte{0, 0, 0, 3})
}
