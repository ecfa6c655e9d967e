package gotype

import "strings"

// nearest returns the candidate that word is most likely a slip for, or "".
func nearest(word string, candidates []string) (best string) {
	least := min(2, len(word)/3) + 1
	for _, c := range candidates {
		if d := editDistance(strings.ToLower(word), c); d < least {
			best, least = c, d
		}
	}
	return best
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
