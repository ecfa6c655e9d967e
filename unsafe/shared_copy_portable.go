//go:build !amd64 || purego

package unsafe

// SharedCopy copies between slices of one length that do not overlap.
func SharedCopy(dst, src []byte) { copy(dst, src) }
