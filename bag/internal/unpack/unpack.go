// Package unpack decompresses untrusted data. A size that the data only claims is
// never allocated: memory grows as bytes really arrive.
package unpack

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/cdr/cdr/bag/internal/fault"
)

const (
	// A claimed size is believed up to this many times the packed one, plus an allowance.
	credibleRatio, credibleAllowance = 32, 8 << 20
	// maxWindow is the most that the reference zstd decoder accepts by default.
	maxWindow = 128 << 20
	// slack after the output lets the zstd decoder take its fastest path.
	slack = 64
)

// IsZstd reports whether data starts with a zstd frame.
func IsZstd(data []byte) bool { return bytes.HasPrefix(data, []byte("\x28\xb5\x2f\xfd")) }

var wholeFrames = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(maxWindow))
})

// ZstdSize returns the size that the first frame of packed claims, or 0.
func ZstdSize(packed []byte) uint64 {
	var header zstd.Header
	if header.Decode(packed) != nil {
		return 0
	}
	return header.FrameContentSize
}

// Zstd appends the plain form of packed, whose likely size is hint, or 0 if unknown.
// The result may have limit bytes. After a fault it holds the blocks before that.
func Zstd(dst, packed []byte, hint uint64, limit int) ([]byte, error) {
	if room := limit - len(dst); hint > 0 && isCredible(hint, packed, room) {
		decoder, err := wholeFrames()
		if err != nil {
			return dst, err
		}
		dst = slices.Grow(dst, int(hint)+slack)
		switch plain, err := decoder.DecodeAll(packed, dst[len(dst):]); {
		case err != nil || len(plain) > room:
		case len(dst) == 0: // append would copy a chunk onto itself
			return plain, nil
		default:
			return append(dst, plain...), nil
		}
	}
	stream, err := NewZstdReader(bytes.NewReader(packed))
	if err != nil {
		return dst, err
	}
	defer stream.Close()
	return appendStream(dst, stream, limit)
}

// LZ4 is [Zstd] for the LZ4 frame format.
func LZ4(dst, packed []byte, hint uint64, limit int) ([]byte, error) {
	if isCredible(hint, packed, limit-len(dst)) {
		dst = slices.Grow(dst, int(hint)+slack)
	}
	return appendStream(dst, lz4.NewReader(bytes.NewReader(packed)), limit)
}

// NewZstdReader returns a reader of the plain form of r, which must be closed.
func NewZstdReader(r io.Reader) (*zstd.Decoder, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
}

func isCredible(size uint64, packed []byte, room int) bool {
	return size <= uint64(max(room, 0)) && size <= credibleAllowance+credibleRatio*uint64(len(packed))
}

func appendStream(dst []byte, r io.Reader, limit int) ([]byte, error) {
	for {
		if len(dst) == cap(dst) {
			dst = slices.Grow(dst, max(slack, min(len(dst), limit-len(dst))))
		}
		n, err := r.Read(dst[len(dst):cap(dst)])
		dst = dst[:len(dst)+n]
		switch {
		case len(dst) > limit:
			return dst, fault.TooLarge("the decompressed data", limit)
		case errors.Is(err, io.EOF):
			return dst, nil
		case err != nil:
			return dst, fault.Corrupt("decompressing: %v", err)
		}
	}
}
