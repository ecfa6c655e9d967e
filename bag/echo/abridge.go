package echo

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
)

// An array of more than maxShown elements is cut to keptShown. A covariance stays whole.
const maxShown, keptShown = 36, 8

// abridged returns valid, compact JSON with its long arrays cut short.
func abridged(text []byte) []byte {
	in := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	var out []byte
	var cuts []int // for each open array, the length of out after the elements that are kept
	for copied := 0; ; {
		kind, length := in.StackIndex(in.StackDepth())
		if kind == '[' && length == keptShown {
			cuts[len(cuts)-1] = len(out)
		}
		token, err := in.ReadToken()
		if err != nil {
			return out
		}
		switch token.Kind() {
		case '[':
			cuts = append(cuts, 0)
		case ']':
			if length > maxShown {
				out = fmt.Appendf(out[:cuts[len(cuts)-1]], `,"... %d more"`, length-keptShown)
			}
			cuts = cuts[:len(cuts)-1]
		}
		end := int(in.InputOffset())
		out, copied = append(out, text[copied:end]...), end
	}
}
