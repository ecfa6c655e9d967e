// Package plan is the engine of the cdr module. It compiles a type, a memory layout and a
// wire format into a plan, and runs plans over raw memory. Programs use it through packages
// cdr, binary and dynamic; its API may change in any release.
//
// # Glossary
//
// Of types:
//
//   - Layout: where the parts of a type lie in memory (package layout).
//   - Format: all that decides a value's bytes apart from its type, such as the encoding, the
//     byte order and the dialect. A plan is compiled once for each format that is used.
//   - Node: a type in one layout and one format. A compiled plan is a graph of nodes
//     (package graph), and programs for them.
//   - Record: a struct, a union or a map's entry.
//   - Wire form: the Go value that another travels as, through a Conversion.
//   - A plan that reads: one for cdr.ForWriter, with the writer's type and the reader's memory.
//     Members that only the writer has are skipped, and those that only the reader has are absent.
//
// Of running:
//
//   - Walker: the code that takes any node through package wire (encode_walk.go, decode_walk.go,
//     decode_members.go, defaults.go, maps.go, usercode.go). It defines what the engine does. It
//     alone words errors, grows buffers, waits for a stream and traces.
//   - Leaf: a value that is left when nested structs are flattened into their parent.
//   - Op: a pair of small functions, with their arguments, that write or read some leaves as
//     the walker would, only faster. An op that cannot do so returns its fallback, which starts
//     on those leaves again. The last fallback is the walker.
//   - Program: linked ops. Each returns the next, and a cursor, all in registers.
//   - Cursor: the value being worked on and the position in the buffer.
//   - Phase: what the compiler knows of a position's alignment.
//   - Block: bytes that are the same in memory and on the wire, but for byte order.
//   - Rows: the elements of a collection, back to back in memory.
//   - Fixed: a value of only scalars and headers at known offsets, which a kernel, a vector
//     routine of package unsafe, converts alone or in rows.
//
// Of the input:
//
//   - Origin: where alignment counts from. That is the end of the payload's header, or in XCDR1
//     of a member's.
//   - Scope: the bytes that a DHEADER or a member's header covers, or the whole payload.
//   - Open-ended: an XCDR1 appendable type, which ends only where its scope does. A value is
//     bounded if it is known to end there.
//   - Slack: input that shows a version other than the reader's, or bytes left over.
//   - Surplus: bytes that ROS 2 sends after a value, having overestimated its size.
//   - Rival: a dialect that would read a type otherwise. A tie is a type for which one payload may
//     be two values (dialect.go).
//
// Of a decoded value's memory (decode_memory.go, package alloc):
//
//   - Piece: a little pointer-free memory, cut from an alloc.Block that only its message shares.
//   - Claim: a note that memory of the value was reused. If two overlap, the payload is read again.
//   - Account: whether a field may point into an earlier packet, and so must not be reused.
//   - Charge: to count an allocation against the limits.
//
// # How to add an op
//
// Take scalarOp in op_scalar.go as a model.
//
//  1. In a new file, declare a struct that starts with an op and holds the arguments.
//  2. Write a match function, which says how many leaves it takes and builds the op. Ask leaf.is or
//     leaf.isPlain first, since a leaf may have no node.
//  3. Write a writeFunc and a readFunc. Each checks the cursor's end before it touches the wire, and
//     returns the fallback, with the cursor as given, for a fault or a lack of bytes. The writer zeroes
//     its padding. The reader gets memory from decode_memory.go.
//  4. Name the match function in opKinds, in program.go, before any kind that would take its leaves.
//
// TestOpsAgreeWithWalker fails until some type in internal/testkit/shapes runs both the op and its
// fallback, in both directions.
//
// Ops are bound by their count of instructions, and a call makes the compiler save registers.
// So the helpers of the fastest ones must inline, the long ones by way of package inline.
// TestFastOpsMakeNoCalls lists those ops.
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
// A wire form is the exception: it stays on the stack in both directions, unless a user's method
// gets the address of a part of it.
//
// Pointers are written through typed stores, with their write barriers, and raw copies cover
// only bytes that hold none. Positions are offsets, so no pointer past an object's end is formed.
package plan
