//go:build !(386 || amd64 || arm64 || loong64 || ppc64 || ppc64le || s390x || wasm)

package unsafe

import "encoding/binary"

// These processors may fault on a misaligned word, so words go byte by byte.

// Load16 reads 2 bytes at any alignment, in host order.
func Load16(p Pointer) uint16 { return binary.NativeEndian.Uint16((*[2]byte)(p)[:]) }

// Load32 reads 4 bytes at any alignment, in host order.
func Load32(p Pointer) uint32 { return binary.NativeEndian.Uint32((*[4]byte)(p)[:]) }

// Load64 reads 8 bytes at any alignment, in host order.
func Load64(p Pointer) uint64 { return binary.NativeEndian.Uint64((*[8]byte)(p)[:]) }

// Store16 writes 2 bytes at any alignment, in host order.
func Store16(p Pointer, v uint16) { binary.NativeEndian.PutUint16((*[2]byte)(p)[:], v) }

// Store32 writes 4 bytes at any alignment, in host order.
func Store32(p Pointer, v uint32) { binary.NativeEndian.PutUint32((*[4]byte)(p)[:], v) }

// Store64 writes 8 bytes at any alignment, in host order.
func Store64(p Pointer, v uint64) { binary.NativeEndian.PutUint64((*[8]byte)(p)[:], v) }
