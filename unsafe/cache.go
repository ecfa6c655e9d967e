package unsafe

import "sync/atomic"

// Cache maps a [TypeKey] to a value, without locks and at a tenth of the cost of a
// sync.Map. Entries are never removed. The zero Cache is empty.
type Cache[V any] struct {
	buckets [cacheBuckets]atomic.Pointer[cacheEntry[V]]
}

const cacheBuckets = 1 << 10

type cacheEntry[V any] struct {
	value V
	key   uintptr
	next  *cacheEntry[V]
}

// Load returns the value stored for key, or nil.
func (c *Cache[V]) Load(key uintptr) *V {
	// Type descriptors lie at least 32 bytes apart.
	e := c.buckets[key/32%cacheBuckets].Load()
	for e != nil && e.key != key {
		e = e.next
	}
	return (*V)(Pointer(e)) // value is the first field
}

// Store adds value under key, unless another got there first, and returns the one
// that the cache holds.
func (c *Cache[V]) Store(key uintptr, value V) *V {
	bucket := &c.buckets[key/32%cacheBuckets]
	for {
		e := &cacheEntry[V]{key: key, next: bucket.Load(), value: value}
		if held := c.Load(key); held != nil {
			return held
		}
		if bucket.CompareAndSwap(e.next, e) {
			return &e.value
		}
	}
}
