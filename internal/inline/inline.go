// Package inline lets the engine's ops share long helpers without paying for a call.
//
// Each function here only calls its argument. A helper that passes one of them a literal is
// inlined with the literal, however long that is. The compiler inlines nothing within
// itself, so helpers that nest must each use another of them. If the compiler drops this
// habit the engine gets slower and stays right, and a test in package plan says so.
package inline

// Do is for a helper that holds no other.
func Do(f func()) { f() }

// Loop is for a helper that holds one of Do.
func Loop(f func()) { f() }

// Value is for a helper with a result.
func Value[T any](f func() T) T { return f() }

// Frame is for a helper that holds any of those above.
func Frame(f func()) { f() }
