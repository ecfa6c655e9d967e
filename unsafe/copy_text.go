package unsafe

import "bytes"

// copyTextPortable is CopyText without vectors.
func copyTextPortable(dst, src Pointer, n int) (hasNUL bool) {
	Copy(dst, src, n)
	return bytes.IndexByte(Bytes(src, n), 0) >= 0
}
