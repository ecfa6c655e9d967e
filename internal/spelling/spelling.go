// Package spelling suggests the name that a user may have meant. It ignores letter case.
package spelling

import (
	"math"
	"strings"
)

// compared is the most bytes of a name that count, since the time grows with their square.
const compared = 100

// Within reports whether at most so many edits turn a into b. Names too long to compare are never close.
func Within(edits int, a, b string) bool {
	return max(len(a), len(b)) <= min(compared, len(a)+edits, len(b)+edits) && distance(a, b) <= edits
}

// Nearest returns the candidate that word is most likely a slip for, or "".
func Nearest(word string, candidates []string) string {
	if best := Closest(word, candidates); Within(min(2, len(word)/3), word, best) {
		return best
	}
	return ""
}

// Closest returns the candidate that differs least from word, however much, or "" if there is none.
func Closest(word string, candidates []string) (best string) {
	least := math.MaxInt
	for _, c := range candidates {
		if d := distance(word, c); d < least {
			best, least = c, d
		}
	}
	return best
}

// distance counts the letters to add, drop, change or swap with a neighbour to turn a into b.
func distance(a, b string) int {
	a, b = strings.ToLower(a[:min(len(a), compared)]), strings.ToLower(b[:min(len(b), compared)])
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for i := range len(a) + 1 {
		older, previous, row = previous, row, older
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = previous[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(older[j-2], previous[j], row[j-1])
			default:
				row[j] = 1 + min(previous[j-1], previous[j], row[j-1])
			}
		}
	}
	return row[len(b)]
}
