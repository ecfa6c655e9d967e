//go:build 386 || amd64 || arm64 || loong64 || ppc64 || ppc64le || s390x || wasm

package unsafe

// These processors load and store at any alignment.

// Load16 reads 2 bytes at any alignment, in host order.
func Load16(p Pointer) uint16 { return *(*uint16)(p) }

// Load32 reads 4 bytes at any alignment, in host order.
func Load32(p Pointer) uint32 { return *(*uint32)(p) }

// Load64 reads 8 bytes at any alignment, in host order.
func Load64(p Pointer) uint64 { return *(*uint64)(p) }

// Store16 writes 2 bytes at any alignment, in host order.
func Store16(p Pointer, v uint16) { *(*uint16)(p) = v }

// Store32 writes 4 bytes at any alignment, in host order.
func Store32(p Pointer, v uint32) { *(*uint32)(p) = v }

// Store64 writes 8 bytes at any alignment, in host order.
func Store64(p Pointer, v uint64) { *(*uint64)(p) = v }
