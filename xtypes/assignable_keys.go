package xtypes

// compareKey checks that every key of the writer is one that the reader can hold.
func (m *matcher) compareKey(at *place, r, w *Type) {
	r, w = r.Resolve(), w.Resolve()
	if r.Kind != w.Kind {
		return
	}
	switch r.Kind {
	case String, WString, Sequence, Map:
		m.compareBounds(at, r, w)
	case Enum, Struct, Union:
		m.enqueue(at, pair{r, w, asKey})
	}
}

func declaredKeys(members []Member) (keys []Member) {
	for _, m := range members {
		if m.Key {
			keys = append(keys, m)
		}
	}
	return keys
}

// keyMembers returns the members that count when a struct is itself a key.
func keyMembers(t *Type) []Member {
	members := t.AllMembers()
	if keys := declaredKeys(members); len(keys) > 0 {
		return keys
	}
	return members
}

// compareStructKeys compares structs that are themselves keys.
func (m *matcher) compareStructKeys(at *place, r, w *Type) {
	if isKeyed(r) || isKeyed(w) || !m.judge.Has(GrownKey) {
		m.compareKeyMembers(at, keyMembers(r), keyMembers(w))
	}
}

// compareMovableKeys checks that each key of one side is at least a member of the other.
func (m *matcher) compareMovableKeys(at *place, readers, writers []Member) {
	readerKeys, writerKeys := declaredKeys(readers), declaredKeys(writers)
	if len(readerKeys) != len(writerKeys) && !m.judge.Has(KeyCount) {
		m.compareKeyMembers(at, readerKeys, writerKeys)
		return
	}
	readerIDs, writerIDs := byID(readers), byID(writers)
	for _, rm := range readerKeys {
		if writerIDs[rm.ID] == nil {
			m.fail(at.member(rm.Name), "it is part of the key only in the reader")
		}
	}
	for _, wm := range writerKeys {
		if rm := readerIDs[wm.ID]; rm != nil {
			m.compareKey(at.member(rm.Name), rm.Type, wm.Type)
		} else {
			m.fail(at.member(wm.Name), "it is part of the key only in the writer")
		}
	}
}

func (m *matcher) compareKeyMembers(at *place, readers, writers []Member) {
	readerIDs, writerIDs := byID(readers), byID(writers)
	for _, rm := range readers {
		if wm := writerIDs[rm.ID]; wm != nil {
			m.compareKey(at.member(rm.Name), rm.Type, wm.Type)
		} else {
			m.fail(at.member(rm.Name), "it is part of the key only in the reader")
		}
	}
	for _, wm := range writers {
		if readerIDs[wm.ID] == nil {
			m.fail(at.member(wm.Name), "it is part of the key only in the writer")
		}
	}
}

func (m *matcher) compareUnionKeys(at *place, r, w *Type) {
	if r.DiscriminatorKey != w.DiscriminatorKey {
		m.fail(at.member("_d"), "it is the whole key only in the %s", side(r.DiscriminatorKey))
	}
	m.compareKey(at.member("_d"), r.Discriminator, w.Discriminator)
	pairCases(r, w, func(rm, wm *Member) {
		if rm == nil {
			m.fail(at.member(wm.Name), "only the writer has this case, and the union is a key")
		} else if wm != nil {
			m.compareKey(at.member(rm.Name), rm.Type, wm.Type)
		}
	})
}
