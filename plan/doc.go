// Package plan is the engine of the cdr module. It compiles a type, a memory layout
// and a wire format into a plan, and runs plans over raw memory. Programs use it
// through packages cdr, binary and dynamic; its API may change in any release.
//
// A plan is a graph of nodes, one for each type, and the engine has two ways to
// run it. The walker (encode_walk.go, decode_walk.go) handles any node through package
// wire, and is the only place that reports errors, grows buffers or waits for a
// stream. Each node also has a program of ops (program.go): small functions (op_*.go)
// that hand each other a cursor. An op is only a shortcut for walking its leaves: when
// one of its checks fails, the walker redoes that op, and the program goes on.
//
// # Pointers
//
// The caller's value, its options and the state of a call may all be on the stack. Ops are
// function values, which the compiler cannot see through, so those addresses are hidden from
// it, and the engine must only pass them down. What the value and the state point to must be
// on the heap, since user code may come to see it. Every way in leads to encodeAny or
// decoder.payload, which tell the compiler so.
package plan
