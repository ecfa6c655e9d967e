package gotype

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cdr/cdr/internal/spelling"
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
	shapeWords  = vocabulary{"bound": always, "as": always, "size": always}
	memberWords = vocabulary{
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
	t := tag{shape: &shape{}}
	if text == "" {
		return t, nil
	}
	t.words = map[string]string{}
	seen := map[string]bool{}
	for _, item := range xtypes.SplitList(text, ',') {
		full, value, hasValue := strings.Cut(item, "=")
		full, value = strings.TrimSpace(full), strings.TrimSpace(value)
		word, level := t.shape.levelOf(full)
		switch takes := allowed[word]; {
		case level != t.shape && shapeWords[word] == 0:
			return t, unknownWord(item, level.prefix, word, shapeWords)
		case takes == 0:
			return t, unknownWord(item, level.prefix, word, allowed)
		case takes == never && hasValue:
			return t, fmt.Errorf("%s takes no value; write %s", item, word)
		case takes == always && !hasValue && len(seen) == 0:
			return t, fmt.Errorf("%s needs a value after =; if it is meant as a name, write name=%[1]s", full)
		case value == "" && (takes == always || hasValue):
			return t, fmt.Errorf("%s needs a value after =", full)
		case word == "default" && !hasValue:
			full = defaultCase
		}
		if seen[full] {
			return t, fmt.Errorf("%s is given twice", word)
		}
		seen[full] = true
		if shapeWords[word] == 0 {
			t.words[full] = value
		} else if err := level.set(item, word, value); err != nil {
			return t, err
		}
	}
	return t, nil
}

// Slip is an error in one item of a tag, whose author most likely meant another.
type Slip struct {
	Item, Meant string
	message     string
}

func (s *Slip) Error() string { return s.message }

func slip(item, meant, format string, args ...any) error {
	return &Slip{item, meant, fmt.Sprintf(format, args...)}
}

// unknownWord explains an item whose word, after a prefix such as elem., is not allowed.
func unknownWord(item, prefix, word string, allowed vocabulary) error {
	full := prefix + word
	switch {
	case full == "":
		return errors.New("empty tag word: a tag is a list of words with no leading name, so drop the comma")
	case full == "-":
		return errors.New("the tag word - must stand alone")
	case full == "omitempty" || full == "omitzero":
		return slip(item, "optional", "unknown tag word %q; use optional", full)
	case typeWords[full] != 0:
		return fmt.Errorf("%s is about the type; put it on a field _ struct{} `cdr:%q`", word, item)
	case memberWords[full] != 0:
		return fmt.Errorf("%s is about a member; put it on that member's field", word)
	}
	if i := strings.IndexAny(word, ": ;|"); i > 0 && allowed[word[:i]] != 0 {
		separator := ","
		if allowed[word[:i]] == always {
			separator = "="
		}
		meant := prefix + word[:i] + separator + strings.TrimLeft(item[len(prefix)+i:], ": ;|")
		return slip(item, meant, "unknown tag word %q; write %s", full, meant)
	}
	if allowed["as"] != 0 && item == full && isWireType(word) {
		return fmt.Errorf("unknown tag word %q; to choose the wire type write %sas=%s, and to give a name, name=%[3]s", full, prefix, word)
	}
	words := slices.Sorted(maps.Keys(allowed))
	if near := spelling.Nearest(word, words); near != "" && near != word {
		return slip(item, prefix+near+item[len(full):], "unknown tag word %q; did you mean %s?", full, prefix+near)
	}
	if allowed["name"] != 0 && item == word && !strings.ContainsAny(word, ":;| ") {
		err := fmt.Errorf("unknown tag word %q; to give a name, write name=%[1]s", word)
		if !strings.Contains(word, "_") { // it may as well be another library's word, such as required
			return err
		}
		return slip(item, "name="+word, "%v", err)
	}
	return fmt.Errorf("unknown tag word %q; the words here are %s", full, strings.Join(words, ", "))
}

// text returns the field's cdr tag.
func (f Field) text() string { return f.Tag.Get("cdr") }

// isMalformed reports whether the field has what was meant as a cdr tag, but does not parse as one.
func (f Field) isMalformed() bool {
	if _, ok := f.Tag.Lookup("cdr"); ok {
		return false
	}
	for i, outsideQuotes := range strings.Split(string(f.Tag), `"`) {
		key, _, isKey := strings.Cut(outsideQuotes, ":")
		if i%2 == 0 && isKey && strings.EqualFold(strings.Trim(key, " \t,;"), "cdr") {
			return true
		}
	}
	return false
}
