package gotype

import (
	"strings"
	"unicode"
)

// MemberName returns a field's name in snake_case.
func MemberName(field string) string {
	runes := []rune(field)
	lowerAt := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
	var name strings.Builder
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' {
			startsWord := lowerAt(i+1) && (runes[i+1] != 's' || lowerAt(i+2))
			if !unicode.IsUpper(runes[i-1]) || startsWord {
				name.WriteByte('_')
			}
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}

// scopedName returns a given name in IDL's spelling, or else one made of the Go type's:
// Pair[geo.Point,int32] is Pair_Point_int32.
func scopedName(given string, t Type) string {
	if given != "" {
		return strings.TrimPrefix(strings.ReplaceAll(given, "/", "::"), "::")
	}
	words := strings.FieldsFunc(t.Name(), func(r rune) bool { return strings.ContainsRune("[],* {};", r) })
	for i, word := range words {
		words[i] = word[strings.LastIndexByte(word, '.')+1:]
	}
	return strings.Join(words, "_")
}
