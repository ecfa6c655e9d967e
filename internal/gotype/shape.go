package gotype

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cdr/cdr/internal/spelling"
	"github.com/cdr/cdr/xtypes"
)

// shape is what a tag says of a member's type, level by level.
type shape struct {
	bound     uint32
	as        *inherited[string]
	size      *inherited[uint32]
	elem, key *shape
	prefix    string // leads a word to this level, as elem.key. does
	ros       bool   // the enclosing type has a ROS 2 name
	boundUsed bool
	visited   bool
}

// inherited is a word that applies to whatever fits it, at its level or below.
type inherited[T any] struct {
	value T
	used  bool
}

// levelOf strips the prefixes elem. and key. from a word, and returns the level they lead to.
func (s *shape) levelOf(word string) (string, *shape) {
	for {
		step, rest, _ := strings.Cut(word, ".")
		if step != "elem" && step != "key" || rest == "" {
			return word, s
		}
		word, s = rest, s.level(step)
	}
}

// level returns the shape one step down, which is "elem" or "key".
func (s *shape) level(step string) *shape {
	level := &s.elem
	if step == "key" {
		level = &s.key
	}
	if *level == nil {
		*level = &shape{prefix: s.prefix + step + "."}
	}
	return *level
}

// descend returns the level of a collection's elements or keys, with the words that it inherits.
func (s *shape) descend(step string) *shape {
	inner := s.level(step)
	inner.visited, inner.ros = true, s.ros
	inner.as, inner.size = cmp.Or(inner.as, s.as), cmp.Or(inner.size, s.size)
	return inner
}

var integerKinds = map[string]xtypes.Kind{
	"int8": xtypes.Int8, "int16": xtypes.Int16, "int32": xtypes.Int32, "int64": xtypes.Int64,
	"uint8": xtypes.Uint8, "uint16": xtypes.Uint16, "uint32": xtypes.Uint32, "uint64": xtypes.Uint64,
	"octet": xtypes.Octet, "char": xtypes.Char, "wchar": xtypes.WChar,
}

var wideForms = []string{"wstring", "wstring-ros", "wstring-xtypes"}

// isWireType reports whether name may follow as=.
func isWireType(name string) bool {
	return integerKinds[name] != 0 || slices.Contains(wideForms, name) || formNamed(name) != nil
}

func (s *shape) set(item, word, value string) error {
	if word == "as" {
		if !isWireType(value) {
			return s.unknownAs(item, value)
		}
		s.as = &inherited[string]{value: value}
		return nil
	}
	n, err := strconv.ParseUint(value, 10, 32)
	switch {
	case err != nil || n == 0:
		return fmt.Errorf("%s=%s: want a number from 1 to %d", word, value, uint32(math.MaxUint32))
	case word == "bound":
		s.bound = uint32(n)
	default:
		s.size = &inherited[uint32]{value: uint32(n)}
	}
	return nil
}

func (s *shape) unknownAs(item, value string) error {
	all := slices.Concat(slices.Sorted(maps.Keys(integerKinds)), wideForms)
	for _, f := range forms {
		all = append(all, f.word)
	}
	// A width is no matter of spelling: int is as near to int8 as to anything.
	if near := spelling.Nearest(value, all); near != "" && !strings.Contains(near, "int") && value != "string" {
		return slip(item, s.prefix+"as="+near, "unknown as=%s; did you mean as=%s?", value, near)
	}
	return fmt.Errorf("unknown as=%s; use one of %s", value, strings.Join(all, ", "))
}

// wants returns the value of as= at this level, or "".
func (s *shape) wants() string {
	if s.as == nil {
		return ""
	}
	return s.as.value
}

// takeAs returns the value of as=, for a type that it fits.
func (s *shape) takeAs() string {
	s.as.used = true
	return s.as.value
}

// takeBound returns the bound, for a type that can have one.
func (s *shape) takeBound() uint32 {
	s.boundUsed = true
	return s.bound
}

// checkUsed returns an error for a word that fitted nothing.
func (s *shape) checkUsed() error {
	switch {
	case s.as != nil && !s.as.used:
		if f := formNamed(s.as.value); f != nil {
			return fmt.Errorf("as=%s needs a type with %s and %s; remove it or change the type", f.word, f.marshal, f.unmarshal)
		}
		return fmt.Errorf("as=%s does not fit the Go type; remove it or change the type", s.as.value)
	case s.bound > 0 && !s.boundUsed:
		return errors.New("bound= needs a string, slice or map, and one that has no size= or typedef; remove it")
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
