package cdr

import (
	"reflect"

	"github.com/cdr/cdr/internal/gotype"
	"github.com/cdr/cdr/plan"
)

// MemberName returns the member name that a Go field has unless its tag gives one: its
// snake_case form, in which FrameID is frame_id and PointIDs is point_ids.
func MemberName(field string) string { return gotype.MemberName(field) }

// compile returns the plan that t and its tags call for, or their first fault.
func compile(t reflect.Type, intSize int) (*plan.Plan, error) {
	m := gotype.Map(reflected(t), intSize)
	if len(m.Faults) > 0 {
		return nil, typeError(m.Faults[0].Path, "%v", m.Faults[0].Err)
	}
	p, err := plan.New(m.Type, m.Layout)
	if err != nil {
		fault, _ := m.Explain(err)
		return nil, typeError(fault.Path, "%v", fault.Err)
	}
	p.Name = m.Name
	return p, nil
}
