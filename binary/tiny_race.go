//go:build race

package binary

// tiny allocates, since the race detector cannot see that a processor's slab is private.
func tiny(size int) []byte { return make([]byte, size) }
