package idl

import (
	"fmt"
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// standIn returns a type to put where the text has one that carries no DDS data, such as an
// interface. [parser.dropUnreadable] removes whatever uses it.
func (p *parser) standIn(n scopedName) *xtypes.Type {
	t := &xtypes.Type{Kind: xtypes.Octet}
	p.standIns = append(p.standIns, unreadable{t, &Error{n.pos, fmt.Errorf("type %v is not part of DDS-XTypes", n)}})
	return t
}

// unreadable is a type with the reason why it is left out.
type unreadable struct {
	typ   *xtypes.Type
	cause *Error
}

// dropUnreadable leaves out the types that need a stand-in. If there are no others, that is a fault.
func (p *parser) dropUnreadable() {
	if len(p.standIns) == 0 {
		return
	}
	users := map[*xtypes.Type][]*xtypes.Type{}
	for _, t := range p.schema.Reachable() {
		for part := range t.Children() {
			users[part] = append(users[part], t)
		}
	}
	causes := map[*xtypes.Type]*Error{}
	for queue := p.standIns; len(queue) > 0; queue = queue[1:] {
		u := queue[0]
		if causes[u.typ] != nil {
			continue
		}
		causes[u.typ] = u.cause
		for _, user := range users[u.typ] {
			queue = append(queue, unreadable{user, u.cause})
		}
	}
	isDropped := func(t *xtypes.Type) bool { return causes[t] != nil }
	kept := slices.DeleteFunc(slices.Clone(p.schema.Types), isDropped)
	if len(kept) == 0 {
		panic(p.standIns[0].cause)
	}
	for _, t := range p.schema.Types {
		if isDropped(t) {
			p.warn(causes[t].Position, "%v %s is left out: %w", t.Kind, t.Name, causes[t].Err)
		}
	}
	p.schema.Types = kept
	p.schema.Constants = slices.DeleteFunc(p.schema.Constants, func(c xtypes.Constant) bool { return isDropped(c.Type) })
}
