// Package plain is what the matrix's generated code calls: the helpers of the plain
// Go peer, and the named types of its messages.
package plain

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"time"
	"unicode/utf16"

	"github.com/cdr/cdr"
)

// The peer's errors.
var (
	ErrShort   = errors.New("plain: too few bytes")
	ErrBound   = errors.New("plain: over a bound")
	ErrInvalid = errors.New("plain: invalid value")
)

// MaxDepth limits recursion.
const MaxDepth = 10_000

// Bit returns 1 for true.
func Bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// Units returns the length of s in UTF-16.
func Units(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// Seconds returns the seconds of t since 1970, and 0 for the zero time.
func Seconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

// Nanoseconds is like Seconds.
func Nanoseconds(t time.Time) int64 { return Seconds(t)*1e9 + int64(t.Nanosecond()) }

// Time is the reverse of Seconds and Nanoseconds.
func Time(seconds, nanoseconds int64) time.Time {
	if seconds == 0 && nanoseconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, nanoseconds).UTC()
}

// Floor returns the seconds of d, rounded down.
func Floor(d time.Duration) int64 {
	if d%time.Second < 0 {
		return int64(d/time.Second) - 1
	}
	return int64(d / time.Second)
}

// Overflows reports whether n needs more than an int32.
func Overflows(n int64) bool { return n < math.MinInt32 || n > math.MaxInt32 }

// LongDouble joins two halves.
func LongDouble(low, high uint64) (x cdr.LongDouble) {
	binary.LittleEndian.PutUint64(x[:], low)
	binary.LittleEndian.PutUint64(x[8:], high)
	return x
}

// Stream buffers a reader of payloads.
type Stream struct {
	From   io.Reader
	Unread []byte
	buffer []byte
}

// Fill adds to Unread.
func (s *Stream) Fill() error {
	s.buffer = slices.Grow(append(s.buffer[:0], s.Unread...), 32<<10)
	n, err := s.From.Read(s.buffer[len(s.buffer):cap(s.buffer)])
	s.Unread = s.buffer[:len(s.buffer)+n]
	return err
}
