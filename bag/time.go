package bag

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

const second = uint64(time.Second)

// timeOf returns the time of an MCAP timestamp, which may exceed an int64.
func timeOf(nanoseconds uint64) time.Time {
	return time.Unix(int64(nanoseconds/second), int64(nanoseconds%second))
}

// timestampOf is the inverse of timeOf.
func timestampOf(t time.Time) (nanoseconds uint64, ok bool) {
	seconds, rest := uint64(t.Unix()), uint64(t.Nanosecond())
	return seconds*second + rest, seconds <= (math.MaxUint64-rest)/second
}

// AppendTime appends a recorded time as recordings hold it: in nanoseconds since 1970.
func AppendTime(dst []byte, t time.Time) []byte {
	if nanoseconds, ok := timestampOf(t); ok {
		return strconv.AppendUint(dst, nanoseconds, 10)
	}
	return strconv.AppendInt(dst, t.UnixNano(), 10)
}

// ParseTime reads a time of the recording as a person gives it:
//
//	90s, 1m30s             after its first message
//	-10s                   before its last
//	1700000000123456789    nanoseconds since 1970
//	1700000000.5           seconds since 1970, with a point
//	2024-05-17T12:00:00Z   RFC 3339
func (b *Bag) ParseTime(text string) (time.Time, error) {
	first, last := b.TimeRange()
	text = strings.TrimSpace(text)
	if t, ok := parseEpoch(text); ok {
		// Only simulated time starts in 1970, so such a number lacks its unit.
		if t.Year() <= 1970 && first.Year() > 1971 && text != "0" {
			return t, fmt.Errorf("bag: the time %s is in 1970; for seconds from the start write %[1]ss, and since 1970 add a point", text)
		}
		return t, nil
	}
	if offset, err := time.ParseDuration(text); err == nil && strings.HasPrefix(text, "-") {
		return last.Add(offset), nil
	} else if err == nil {
		return first.Add(offset), nil
	}
	t, err := time.Parse(time.RFC3339, strings.ToUpper(strings.Replace(text, " ", "T", 1)))
	if err != nil {
		return t, fmt.Errorf("bag: %q is not a time such as 90s, -10s, 1700000000.5 or 2024-05-17T12:00:00Z", text)
	}
	return t, nil
}

// parseEpoch reads nanoseconds, or seconds with a point. A float would lose digits.
func parseEpoch(text string) (time.Time, bool) {
	const digits = 9
	if whole, fraction, hasPoint := strings.Cut(text, "."); hasPoint {
		if len(fraction) > digits || whole+fraction == "" {
			return time.Time{}, false
		}
		text = whole + fraction + strings.Repeat("0", digits-len(fraction))
	}
	nanoseconds, err := strconv.ParseUint(text, 10, 64)
	return timeOf(nanoseconds), err == nil
}
