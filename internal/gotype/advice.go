package gotype

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// unencodable reports a problem that leaves t without a wire form, and each way to give it one.
func (b *builder) unencodable(t Type, s *shape, problem string, otherWays ...string) mapping {
	ways := slices.Concat(b.byTag(t, s), b.byEnclosingTag())
	if !isMachinery(t) {
		ways = slices.Concat(ways, byConversion(t), otherWays)
	}
	if b.at.owner != nil {
		ways = append(ways, "leave the field out with `cdr:\"-\"`")
	}
	return b.advise(problem, ways)
}

func (b *builder) widthless(t Type, s *shape) mapping {
	kind := t.Kind().String()
	ways := slices.Concat(b.byTag(t, s), b.byEnclosingTag(), []string{fmt.Sprintf("use %s32 or %[1]s64", kind)})
	if b.at.owner != nil {
		ways = append(ways, fmt.Sprintf("tag the field `cdr:\"%sas=%s32\"`", s.prefix, kind))
	}
	return b.advise(fmt.Sprintf("%v has no fixed width", t), append(ways, "pass the option cdr.Int32 or cdr.Int64"))
}

func (b *builder) badKey(t Type, s *shape) mapping {
	ways := byConversion(t)
	if formNamed("text").fits(t) {
		ways = b.byTag(t, s)
	}
	return b.advise(fmt.Sprintf("a map's key must travel as an integer, a string or an enum, and %v does not", t), ways)
}

func (b *builder) advise(problem string, ways []string) mapping {
	if len(ways) == 0 {
		return b.report(Unencodable, errors.New(problem))
	}
	return b.report(Unencodable, fmt.Errorf("%s; %s", problem, strings.Join(ways, ", or ")))
}

// wholeForm returns the first form in which the whole of t can travel, or nil.
func wholeForm(t Type) *form {
	for _, f := range forms {
		if f.fits(t) && f.partialMethod(t) == "" {
			return f
		}
	}
	return nil
}

func (b *builder) byTag(t Type, s *shape) []string {
	f := wholeForm(t)
	switch {
	case f == nil:
		return nil
	case b.at.owner == nil:
		return []string{fmt.Sprintf("put it in a struct's field tagged `cdr:\"%sas=%s\"`", s.prefix, f.word)}
	}
	return []string{fmt.Sprintf("tag the field `cdr:\"%sas=%s\"`", s.prefix, f.word)}
}

// byEnclosingTag finds a struct around the current field that could travel whole, as a url.URL
// can although its User cannot.
func (b *builder) byEnclosingTag() []string {
	for p := b.at; p.owner != nil && p.outer.owner != nil; p = p.outer {
		if f := wholeForm(p.owner); f != nil {
			return []string{fmt.Sprintf("tag %v `cdr:\"as=%s\"`", p.outer, f.word)}
		}
	}
	return nil
}

func byConversion(t Type) []string {
	const declare = "declare var _ = cdr.Convert(func(%v) (W, error), func(W) (%[1]v, error)) to send it as a type W"
	switch {
	case CheckConversion(t, nil) == nil:
		return []string{fmt.Sprintf(declare, t)}
	case t.PkgPath() == "" && t.Kind() != reflect.Pointer:
		return []string{"use a named type T and " + fmt.Sprintf(declare, "T")}
	}
	return nil
}
