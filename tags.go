package cdr

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cdr/cdr/xtypes"
)

// argument says whether a word is followed by = and a value.
type argument uint8

const (
	never argument = iota + 1
	always
	maybe
)

// vocabulary is the words that may stand in one place.
type vocabulary map[string]argument

var (
	typeWords = vocabulary{
		"final": never, "appendable": never, "mutable": never, "union": never, "empty": never, "nested": never,
		"name": always, "autoid": always, "dialect": always, "representation": always,
	}
	typedefWords = vocabulary{"bound": always, "as": always, "size": always}
	memberWords  = vocabulary{
		"bound": always, "as": always, "size": always, "name": always, "id": always, "hashid": maybe,
		"key": never, "optional": never, "external": never, "mustunderstand": never, "default": maybe,
		"discriminator": never, "case": always, "unit": always, "min": always, "max": always, "tryconstruct": always,
	}
)

// tag is a parsed tag. The words of a shape are in shape and the rest in words, where a
// bare word has the value "".
type tag struct {
	words map[string]string
	shape *shape
}

func (t tag) has(word string) bool {
	_, ok := t.words[word]
	return ok
}

// defaultCase is the key in tag.words of the bare word default, which may stand beside default=.
const defaultCase = "default case"

func parseTag(text string, allowed vocabulary) (tag, error) {
	t := tag{map[string]string{}, &shape{}}
	seen := map[string]bool{}
	for _, item := range xtypes.SplitList(text, ',') {
		full, value, hasValue := strings.Cut(item, "=")
		full, value = strings.TrimSpace(full), strings.TrimSpace(value)
		word, at := t.shape.aim(full)
		switch takes := allowed[word]; {
		case takes == 0 || at != t.shape && typedefWords[word] == 0:
			return t, unknownWord(full, allowed)
		case takes == never && hasValue:
			return t, fmt.Errorf("%s takes no value; write %s", item, word)
		case value == "" && (takes == always || hasValue):
			return t, fmt.Errorf("%s needs a value after =", full)
		case word == "default" && !hasValue:
			full = defaultCase
		}
		if seen[full] {
			return t, fmt.Errorf("%s is given twice", word)
		}
		if seen[full] = true; typedefWords[word] == 0 {
			t.words[full] = value
		} else if err := at.set(word, value); err != nil {
			return t, err
		}
	}
	return t, nil
}

func unknownWord(word string, allowed vocabulary) error {
	switch {
	case word == "":
		return errors.New("empty tag word: a tag is a list of words with no leading name, so drop the comma")
	case word == "-":
		return errors.New("the tag word - must stand alone")
	case word == "omitempty":
		return errors.New(`unknown tag word "omitempty"; use optional`)
	case typeWords[word] != 0:
		return fmt.Errorf("%s is about the type; put it on a field _ struct{} `cdr:%q`", word, word)
	case memberWords[word] != 0:
		return fmt.Errorf("%s is about a member; put it on that member's field", word)
	}
	words := slices.Sorted(maps.Keys(allowed))
	if near := nearest(word, words); near != "" {
		return fmt.Errorf("unknown tag word %q; did you mean %s?", word, near)
	}
	if allowed["name"] != 0 {
		return fmt.Errorf("unknown tag word %q; to give a name, write name=%s", word, word)
	}
	return fmt.Errorf("unknown tag word %q; the words here are %s", word, strings.Join(words, ", "))
}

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

// shape is what a tag says of a member's type, level by level.
type shape struct {
	bound     uint32
	as        *reaching[string]
	size      *reaching[uint32]
	elem, key *shape
	ros       bool // the enclosing type has a ROS 2 name
	boundUsed bool
	visited   bool
}

// reaching is a word that applies to whatever fits it, at its level or below.
type reaching[T any] struct {
	value T
	used  bool
}

// aim strips the prefixes elem. and key. from a word, and returns the level they lead to.
func (s *shape) aim(word string) (string, *shape) {
	for {
		prefix, rest, _ := strings.Cut(word, ".")
		level := map[string]**shape{"elem": &s.elem, "key": &s.key}[prefix]
		if level == nil || rest == "" {
			return word, s
		}
		if *level == nil {
			*level = &shape{}
		}
		word, s = rest, *level
	}
}

var integerKinds = map[string]xtypes.Kind{
	"int8": xtypes.Int8, "int16": xtypes.Int16, "int32": xtypes.Int32, "int64": xtypes.Int64,
	"uint8": xtypes.Uint8, "uint16": xtypes.Uint16, "uint32": xtypes.Uint32, "uint64": xtypes.Uint64,
	"octet": xtypes.Octet, "char": xtypes.Char, "wchar": xtypes.WChar,
}

var wideForms = []string{"wstring", "wstring-ros", "wstring-xtypes"}

func (s *shape) set(word, value string) error {
	if word == "as" {
		if integerKinds[value] == 0 && !slices.Contains(wideForms, value) {
			all := append(slices.Sorted(maps.Keys(integerKinds)), wideForms...)
			return fmt.Errorf("unknown as=%s; use one of %s", value, strings.Join(all, ", "))
		}
		s.as = &reaching[string]{value: value}
		return nil
	}
	n, err := strconv.ParseUint(value, 10, 32)
	switch {
	case err != nil || n == 0:
		return fmt.Errorf("%s=%s: want a number from 1 to %d", word, value, uint32(math.MaxUint32))
	case word == "bound":
		s.bound = uint32(n)
	default:
		s.size = &reaching[uint32]{value: uint32(n)}
	}
	return nil
}

// below returns the shape of a collection's elements or keys, given as *level.
func (s *shape) below(level **shape) *shape {
	if *level == nil {
		*level = &shape{}
	}
	inner := *level
	if inner.visited, inner.ros = true, s.ros; inner.as == nil {
		inner.as = s.as
	}
	if inner.size == nil {
		inner.size = s.size
	}
	return inner
}

// takeBound returns the bound, for a type that can have one.
func (s *shape) takeBound() uint32 {
	s.boundUsed = true
	return s.bound
}

// checkUsed returns an error for a word that fitted nothing.
func (s *shape) checkUsed() error {
	switch {
	case s.bound > 0 && !s.boundUsed:
		return errors.New("bound= needs a string, slice or map, and one that has no size= or typedef; remove it")
	case s.as != nil && !s.as.used:
		return fmt.Errorf("as=%s does not fit the Go type; remove it or change the type", s.as.value)
	case s.size != nil && !s.size.used:
		return errors.New("size= needs a plain string; for a fixed number of elements use an array")
	}
	for _, inner := range []*shape{s.elem, s.key} {
		if inner == nil {
			continue
		}
		if !inner.visited {
			return errors.New("elem. needs an array, slice or map at that level, and key. a map")
		}
		if err := inner.checkUsed(); err != nil {
			return err
		}
	}
	return nil
}

// MemberName returns the member name that a Go field has unless its tag gives one: its
// snake_case form, in which FrameID is frame_id and PointIDs is point_ids.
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
