package plan

import (
	"sync/atomic"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// Much text is a name from a small set, such as a frame or a joint. A field remembers its
// names, so that decoding one again allocates nothing. It stops, and forgets them, once it
// has seen too many for such a set. Either way, steady state writes nothing here, so
// goroutines do not slow each other.
const (
	maxNames = 128
	// maxNameTables bounds the memory of one format of a type, to 3 MiB.
	maxNameTables = 256
)

// name is text of up to shortText bytes. It never changes.
type name struct {
	text [shortText]byte
	key  nameKey
	size uintptr
}

// nameKey holds every byte of a short text, in words that may overlap.
type nameKey struct{ a, b, c, d uint64 }

// keyOf returns the key of 1 to shortText bytes. It may read 7 bytes before them.
func keyOf(text unsafe.Pointer, n uintptr) nameKey {
	return inlineValue(func() nameKey {
		s := &spans[uint8(n)]
		own := s.own
		return nameKey{
			unsafe.Load64(std.Add(text, s.first)) & own, unsafe.Load64(std.Add(text, s.second)) & own,
			unsafe.Load64(std.Add(text, s.third)) & own, unsafe.Load64(std.Add(text, n-8)) & own,
		}
	})
}

// nameTable is a hash table with linear probing, which maxNames keeps from filling up.
type nameTable [2 * maxNames]atomic.Pointer[name]

// noNames stands for a table that is not allocated yet.
var noNames nameTable

// names is what one op remembers, for all its strings: one for each would cost every string time.
type names struct {
	table  atomic.Pointer[nameTable] // nil once there are too many
	count  atomic.Int32
	tables *atomic.Int32 // how many the whole program has
}

func (c *compiler) newNames() *names {
	if c.nameTables == nil {
		c.nameTables = new(atomic.Int32)
	}
	n := &names{tables: c.nameTables}
	n.table.Store(&noNames)
	return n
}

// firstSlot returns where the search for a name with this key starts.
func (k nameKey) firstSlot() uint8 {
	const odd = 0x9e3779b97f4a7c15
	return uint8((k.a + 2*k.b + 4*k.c + 8*k.d) * odd >> 56)
}

// learn adds size bytes of text, which hold no NUL, or finds that there are too many names.
// Racing callers may each add them.
func (n *names) learn(text unsafe.Pointer, size uintptr) {
	t := n.table.Load()
	if t == nil || n.count.Add(1) > maxNames || t == &noNames && n.tables.Add(1) > maxNameTables {
		n.table.Store(nil)
		return
	}
	if t == &noNames {
		if t = new(nameTable); !n.table.CompareAndSwap(&noNames, t) {
			return
		}
	}
	entry := &name{key: keyOf(text, size), size: size}
	copy(entry.text[:], unsafe.Bytes(text, int(size)))
	for i := entry.key.firstSlot(); !t[i].CompareAndSwap(nil, entry); {
		i++
	}
}
