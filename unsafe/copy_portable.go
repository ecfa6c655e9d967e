//go:build !amd64 || purego

package unsafe

// CopyBulk is Copy for ranges that do not overlap and may be long.
func CopyBulk(dst, src Pointer, n int) { Copy(dst, src, n) }
