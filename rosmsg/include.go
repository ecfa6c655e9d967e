package rosmsg

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/xtypes"
)

// Includes returns the option with which IDL can include "pkg/msg/Name.idl" where no such
// file was generated: the definition comes from where [Find] looks, and so at last from the
// standard ones.
func Includes(opts ...Option) idl.Option {
	r := newResolver(opts)
	var mu sync.Mutex
	return idl.Fallback(func(path string) (string, []byte, error) {
		mu.Lock()
		defer mu.Unlock()
		return r.include(path)
	})
}

// include is an [idl.Fallback].
func (r *resolver) include(path string) (file string, text []byte, err error) {
	name, err := parseName(strings.TrimSuffix(path, ".idl"))
	if err != nil || name.pkg == "" || name.String()+".idl" != path {
		return "", nil, nil //nolint:nilerr // the path is not one of ROS 2
	}
	file, err = r.locateFile(name)
	if err != nil || filepath.Ext(file) == ".idl" {
		return file, nil, err
	}
	m, err := r.find(name)
	if m == nil || err != nil {
		return "", nil, err
	}
	t, err := r.build(name, m, 1)
	if err != nil {
		return "", nil, err
	}
	formatted, err := idl.FormatFile(t, m.constantsOf(t)...)
	return path, []byte(formatted), err
}

// AddDerived adds the types that ROS 2 derives from a service or an action to a schema
// read from IDL, which declares only the request and the response, or the goal, the result
// and the feedback.
func AddDerived(s *xtypes.Schema) error {
	declared := map[string]*xtypes.Type{}
	for _, t := range s.Types {
		declared[t.Name] = t
	}
	for _, t := range s.Types {
		parts := partsFrom(t, declared)
		if parts == nil {
			continue
		}
		derived, err := newResolver(nil).compose(parts)
		if err != nil {
			return fmt.Errorf("rosmsg: %w", err)
		}
		for _, added := range derived.Types {
			if declared[added.Name] == nil {
				declared[added.Name] = added
				s.Types = append(s.Types, added)
			}
		}
	}
	return nil
}

// partsFrom returns the parts of the service or action whose first part is t, if all are
// declared and the whole is not.
func partsFrom(t *xtypes.Type, declared map[string]*xtypes.Type) (parts []*xtypes.Type) {
	name, err := nameOf(t)
	if err != nil || declared[name.owner().scoped()] != nil {
		return nil
	}
	for _, suffix := range partSuffixes[name.folder] {
		parts = append(parts, declared[name.owner().with(suffix).scoped()])
	}
	if len(parts) == 0 || parts[0] != t || slices.Contains(parts, nil) {
		return nil
	}
	return parts
}
