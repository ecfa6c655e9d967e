package binary

import (
	std "encoding/binary"
	"io"
)

// ByteOrder converts between bytes and unsigned integers. It is the interface of
// encoding/binary, so values pass between the two packages.
type ByteOrder = std.ByteOrder

// AppendByteOrder appends unsigned integers to a byte slice. It is the interface
// of encoding/binary.
type AppendByteOrder = std.AppendByteOrder

// The byte orders of encoding/binary. Each is a [ByteOrder] and an [AppendByteOrder].
var (
	LittleEndian = std.LittleEndian
	BigEndian    = std.BigEndian
	NativeEndian = std.NativeEndian
)

// The most bytes that a varint of 16, 32 or 64 bits takes.
const (
	MaxVarintLen16 = std.MaxVarintLen16
	MaxVarintLen32 = std.MaxVarintLen32
	MaxVarintLen64 = std.MaxVarintLen64
)

// AppendUvarint is [encoding/binary.AppendUvarint].
func AppendUvarint(buf []byte, x uint64) []byte { return std.AppendUvarint(buf, x) }

// AppendVarint is [encoding/binary.AppendVarint].
func AppendVarint(buf []byte, x int64) []byte { return std.AppendVarint(buf, x) }

// PutUvarint is [encoding/binary.PutUvarint].
func PutUvarint(buf []byte, x uint64) int { return std.PutUvarint(buf, x) }

// PutVarint is [encoding/binary.PutVarint].
func PutVarint(buf []byte, x int64) int { return std.PutVarint(buf, x) }

// Uvarint is [encoding/binary.Uvarint].
func Uvarint(buf []byte) (uint64, int) { return std.Uvarint(buf) }

// Varint is [encoding/binary.Varint].
func Varint(buf []byte) (int64, int) { return std.Varint(buf) }

// ReadUvarint is [encoding/binary.ReadUvarint].
func ReadUvarint(r io.ByteReader) (uint64, error) { return std.ReadUvarint(r) }

// ReadVarint is [encoding/binary.ReadVarint].
func ReadVarint(r io.ByteReader) (int64, error) { return std.ReadVarint(r) }
