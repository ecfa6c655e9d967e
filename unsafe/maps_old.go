package unsafe

// Entries is [MapType.Sorted], with Order numbering the entries.
func (t *MapType) Entries(m Pointer) *Rows {
	r := t.Sorted(m)
	r.Order = r.Order[:0]
	for i := range r.Len {
		r.Order = append(r.Order, i)
	}
	return r
}

// Set copies into m the entry whose key is at key.
func (t *MapType) Set(m, key, _ Pointer) { t.Insert(m, key, 1) }

// Key returns the address of key i.
func (r *Rows) Key(i int) Pointer { return Add(r.Data, uintptr(i*r.of.stride)) }

// Value returns the address of value i.
func (r *Rows) Value(i int) Pointer { return Add(r.Key(i), r.of.entry.Field(1).Offset) }

// Clear zeroes the entries.
func (r *Rows) Clear() { r.of.access.zero(r.Data, r.used) }
