// Package plan is the engine of the cdr module. It compiles a type, a memory layout and a
// wire format into a plan, and runs plans over raw memory. Programs use it through packages
// cdr, binary and dynamic; its API may change in any release.
//
// # Glossary
//
//   - Layout: where the parts of a type lie in memory (package layout).
//   - Format: all that decides a value's bytes apart from its type, such as the encoding, the
//     byte order and the dialect. A plan is compiled once for each format that is used.
//   - Node: a type in one layout and one format. A compiled plan is a graph of nodes
//     (package graph), and programs for them.
//   - Walker: the code that takes any node through package wire (encode_walk.go, decode_walk.go,
//     decode_members.go, maps.go, usercode.go). It defines what the engine does. It alone
//     words errors, grows buffers, waits for a stream and traces.
//   - Leaf: a value that is left when nested structs are flattened into their parent.
//   - Op: a pair of small functions, with their arguments, that write or read some leaves as
//     the walker would, only faster. An op that cannot changes nothing that matters, and
//     returns its fallback, which is at last the walker.
//   - Program: linked ops. Each returns the next, and a cursor, all in registers.
//   - Cursor: the value being worked on and the position in the buffer.
//   - Phase: what the compiler knows of a position's alignment.
//   - Block: bytes that are the same in memory and on the wire, but for byte order.
//   - Fixed: a value of only scalars and headers at known offsets, which a vector kernel of
//     package unsafe converts, alone or in rows.
//   - Scope: the bytes that a DHEADER or a member's header covers, or the whole payload.
//   - Open-ended: an XCDR1 appendable type, which ends only where its scope does.
//   - Slack: input that shows a version other than the reader's, or bytes left over.
//
// # How to add an op
//
// Take scalarOp in op_scalar.go as a model. In a new file, declare a struct that starts with
// an op and holds the arguments, a writeFunc, a readFunc, and a match function that says which
// leaves it takes and builds it. Then name that function in opKinds, in program.go.
// TestOpsAgreeWithWalker fails until some type there runs both the op and its fallback.
//
// Ops are bound by their count of instructions, and a call makes the compiler save registers.
// So the helpers of the fastest ones must inline, the long ones by way of package inline.
//
// # Pointers
//
// A value being encoded, the options and the state of a call may all be on the stack. Ops are
// function values, which the compiler cannot see through, so those addresses are hidden from
// it, and the engine must only pass them down. What the value and the state point to must be
// on the heap, since user code may come to see it. So must a value being decoded, whose
// Unmarshaler may keep its address. Every way in can lead to compiled.encodeAny or
// decoder.read, which tell the compiler so.
//
// Pointers are written through typed stores, with their write barriers, and raw copies cover
// only bytes that hold none. Positions are offsets, so no pointer past an object's end is formed.
package plan
