// Package plan is the engine of the cdr module. It compiles a type, a memory layout
// and a wire format into a plan, and runs plans over raw memory. Programs use it
// through packages cdr, binary and dynamic; its API may change in any release.
//
// A plan is a graph of nodes, one for each type, and the engine has two tiers over
// it. The walker (encode_walk.go, decode_walk.go) handles any node through package
// wire, and is the only place that reports errors, grows buffers or waits for a
// stream. Each node also has a flat program of ops (program.go), which the loops in
// encode_run.go and decode_run.go execute. An op is only a shortcut for walking its
// leaves: when one of its checks fails, the loop has the walker redo that op, and
// goes on.
//
// # Pointers
//
// The address of the caller's value may be on its stack. The engine only passes it
// down, never to an interface or a function value, so the compiler can prove that
// it does not escape. Every pointer stored in the value points to the heap.
package plan
