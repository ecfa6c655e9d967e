//go:build (!amd64 && !arm64) || purego

package unsafe

// KnowsStack reports whether a value that is encoded may stay on its caller's stack.
const KnowsStack = false

func onStack(Pointer) bool { return false }
