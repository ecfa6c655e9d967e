package binary

import (
	std "encoding/binary"
	"sync/atomic"

	"github.com/cdr/cdr/plan/direct"
	"github.com/cdr/cdr/unsafe"
)

// Size returns how many bytes [Write] would write for v. That must be a fixed-size
// value, a slice of them, or a pointer to either; for anything else Size returns -1.
//
// A fixed-size value is a bool, a number of a stated width, or an array or struct
// of fixed-size values.
func Size(v any) int {
	key := unsafe.TypeKey(v)
	if s := sizerSlot(key).Load(); s != nil && s.key == key && !direct.IsNil(v) {
		return s.Data(v).Size
	}
	return sizeSlowly(v)
}

// sizers holds the first type that came to each slot. The loop that searches plans
// would alone make Size slower than the type switch of encoding/binary.
var sizers [1 << 12]atomic.Pointer[sizer]

type sizer struct {
	key uintptr
	direct.Direct
}

func sizerSlot(key uintptr) *atomic.Pointer[sizer] {
	return &sizers[key/32%uintptr(len(sizers))] // type descriptors lie at least 32 bytes apart
}

func sizeSlowly(v any) int {
	c, key := learn(v), unsafe.TypeKey(v)
	if !c.CanEncode(direct.HostOrder) {
		return std.Size(v)
	}
	if slot := sizerSlot(key); slot.Load() == nil {
		slot.Store(&sizer{key, *c})
	}
	return c.Data(v).Size
}
