//go:build (amd64 || arm64) && !purego

package unsafe

// KnowsStack reports whether a value that is encoded may stay on its caller's stack.
const KnowsStack = true

// onStack reports whether p may point into this goroutine's stack. It reads the stack's bounds
// from the first two words of the runtime's g, where cgo finds them too, and says true if the
// stack pointer is not between them.
//
//go:noescape
func onStack(p Pointer) bool
