package idl

import "github.com/cdr/cdr/xtypes"

// keylist is a #pragma that names a struct and its keys, such as "T a, b.c". It is
// applied last, since it may stand before the struct.
type keylist struct {
	pos    Position
	scope  *symbol
	tokens []token
}

// keyUse is a struct as one topic's key reaches it.
type keyUse struct {
	topic *xtypes.Type
	path  string
}

type keyedStruct struct {
	pos  Position
	typ  *xtypes.Type
	keys map[*xtypes.Member]bool
}

// keyMarker turns key lists into the key flags of members.
type keyMarker struct {
	*parser
	uses    map[keyUse]*keyedStruct
	ordered []*keyedStruct
	indexes map[*xtypes.Type]map[string]*xtypes.Member
}

func (p *parser) addKeylist(pos Position, tokens []token) {
	p.spend(pos, len(tokens)*keptCost)
	p.keylists = append(p.keylists, keylist{pos, p.scope, tokens})
}

func (p *parser) applyKeylists() {
	k := keyMarker{parser: p, uses: map[keyUse]*keyedStruct{}, indexes: map[*xtypes.Type]map[string]*xtypes.Member{}}
	for _, list := range p.keylists {
		p.scope = list.scope
		p.within(list.pos, list.tokens, func() {
			topic := p.namedType(p.scopedName()).Resolve()
			topic.Nested = false
			k.use(keyUse{topic: topic}, topic)
			for p.tok.kind != endToken {
				k.key(topic)
				p.accept(",")
			}
		})
	}
	// A key flag belongs to the member, so all that reach a struct must agree.
	for _, use := range k.ordered {
		members := k.index(use.typ)
		p.spend(use.pos, len(members))
		for _, m := range members {
			if m.Key && !use.keys[m] {
				p.failAt(use.pos, "the keys of %v differ from those that @key or another key list gives it", use.typ)
			}
		}
	}
}

func (k *keyMarker) use(where keyUse, t *xtypes.Type) *keyedStruct {
	if k.uses[where] == nil {
		k.uses[where] = &keyedStruct{k.tok.pos, t, map[*xtypes.Member]bool{}}
		k.ordered = append(k.ordered, k.uses[where])
	}
	return k.uses[where]
}

// key reads a path such as a.b, and makes each member along it a key.
func (k *keyMarker) key(topic *xtypes.Type) {
	where, t := keyUse{topic: topic}, topic
	for more := true; more; more = k.accept(".") {
		use := k.use(where, t)
		pos, name := k.here(), k.identifier()
		m := k.index(t)[name]
		switch {
		case m == nil || t.Kind != xtypes.Struct:
			k.failAt(pos, "%v has no member %s that could be a key", t, name)
		case k.tok.text == "[":
			k.fail("XTypes cannot make one element of %s a key; name the whole member", name)
		case m.Optional:
			k.failAt(pos, "key %s cannot be optional", name)
		}
		m.Key, use.keys[m] = true, true
		k.spend(pos, memberCost+len(where.path))
		where.path, t = where.path+"."+name, m.Type.Resolve()
	}
}

// index returns the members of t by name, inherited ones too.
func (k *keyMarker) index(t *xtypes.Type) map[string]*xtypes.Member {
	if k.indexes[t] == nil {
		k.indexes[t] = map[string]*xtypes.Member{}
		for level := t; level != nil; level = level.Base {
			level = level.Resolve()
			for i := range level.Members {
				k.indexes[t][level.Members[i].Name] = &level.Members[i]
			}
		}
	}
	return k.indexes[t]
}
