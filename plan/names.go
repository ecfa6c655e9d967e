package plan

import (
	"sync/atomic"

	"github.com/cdr/cdr/unsafe"
)

// Much text is a name from a small set, such as a frame or a joint. A field remembers its
// names, so that decoding one again allocates nothing. It stops, and forgets them, once it
// has seen too many for such a set. Either way, steady state writes nothing here, so
// goroutines do not slow each other.
const (
	maxNames = 128
	// maxNameTables bounds the memory of one format of a type, to 2 MiB.
	maxNameTables = 256
)

// name is text of up to shortText bytes, filled with zeros. It never changes.
type name struct {
	words [shortText / 8]uint64
	size  uintptr
}

// nameTable is a hash table with linear probing, which maxNames keeps from filling up.
type nameTable [2 * maxNames]atomic.Pointer[name]

// noNames stands for a table that is not allocated yet.
var noNames nameTable

// names is what one op remembers.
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

// firstSlot returns where the search for a name with these words starts.
func firstSlot(a, b, c, d uint64) uint8 {
	const odd = 0x9e3779b97f4a7c15
	return uint8((a + 3*b + 5*c + 9*d) * odd >> 56)
}

// learn adds text, which holds no NUL. Racing callers may each add it.
func (n *names) learn(text string) {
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
	entry := &name{size: uintptr(len(text))}
	w := &entry.words
	copy(unsafe.Bytes(unsafe.Pointer(w), shortText), text) // w is that many bytes
	for i := firstSlot(w[0], w[1], w[2], w[3]); !t[i].CompareAndSwap(nil, entry); {
		i++
	}
}
