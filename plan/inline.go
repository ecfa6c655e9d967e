package plan

// These three call f. A function that only passes one of them a literal is inlined with the
// literal, however long that is, so ops share code without paying for a call. The compiler
// inlines nothing within itself, so literals that nest must each use another of the three.
// TestOpsMakeNoHiddenCalls checks the outcome.

func inline(f func()) { f() }

func inlineLoop(f func()) { f() }

func inlineValue[T any](f func() T) T { return f() }
