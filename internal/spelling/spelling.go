// Package spelling suggests the name that a user may have meant.
package spelling

import (
	"math"
	"strings"
)

// Nearest returns the candidate that word is most likely a slip for, or "".
func Nearest(word string, candidates []string) (best string) {
	least := min(2, len(word)/3) + 1
	for _, c := range candidates {
		if d := editDistance(strings.ToLower(word), c); d < least {
			best, least = c, d
		}
	}
	return best
}

// editDistance counts the letters to add, drop, change or swap with a neighbour to turn a into b.
// Closest returns the candidate that differs least from word, however much, or "" if there is none.
func Closest(word string, candidates []string) (best string) {
	const compared = 100 // bytes, since the time grows with their square
	least := math.MaxInt
	for _, c := range candidates {
		d := editDistance(strings.ToLower(word[:min(len(word), compared)]), strings.ToLower(c[:min(len(c), compared)]))
		if d < least {
			best, least = c, d
		}
	}
	return best
}

func editDistance(a, b string) int {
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
