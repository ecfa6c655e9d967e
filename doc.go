// Package cdr encodes and decodes CDR, the wire format of ROS 2, DDS and Zenoh bridges,
// from tagged Go structs.
//
//	type Temperature struct {
//		Stamp   time.Time
//		FrameID string `cdr:"bound=32"`
//		Celsius float64
//	}
//
//	payload, err := cdr.Marshal(&reading)
//	err = cdr.Unmarshal(payload, &reading)
//
// Each type is compiled once into a plan. After that, [Append] into a reused buffer and
// [Unmarshal] into a reused value do not allocate.
//
// # Encodings
//
// By default a payload is little endian with a 4-byte encapsulation header. It is XCDR1,
// which ROS 2 speaks, when every type involved is final and has no optional member, and
// XCDR2 otherwise. Decoding follows the header. Where vendors differ, the bytes are those
// of DDS-XTypes 1.3 and Cyclone DDS, unless a [Dialect] is named.
//
// # Tags
//
// A tag is a list of words with no leading name. Those about a type go on a field
// _ struct{}: final, appendable, mutable, union, name=, autoid=hash, empty, nested, dialect=.
// Those about a member are -, name=, key, optional, external, bound=, size=, as=, id=, hashid,
// mustunderstand, tryconstruct= and default=, and in a union discriminator, case= and default.
// The page docs/tags.md is the reference, and cmd/cdrvet checks tags before a program runs.
//
// # Security
//
// Decoding is meant for untrusted input. Every length is checked against the input before
// anything is allocated, and [MaxDepth], [MaxExpansion], [MaxMemory], [MaxEmptyElements]
// and [MaxMessageSize] bound the rest. Padding is always written as zeros. The input must not
// change during a call. The page docs/limits.md has the details.
package cdr
