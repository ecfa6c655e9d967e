package plan

import "github.com/cdr/cdr/unsafe"

// A writer or reader does an op's work, and returns the op to go on with: nil at the end
// of the program and after an error. It takes the cursor word by word, because the compiler
// copies the pointers of a struct argument to the stack.
type (
	writer func(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor)
	reader func(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor)
)

// op is a step of a program.
type op struct {
	write writer
	read  reader
	next  *op
	// slow is this op with its general functions, and for that twin, this op again. A function
	// that makes no call saves no registers, so a quick one returns slow for what needs a call.
	slow *op

	off uintptr // of the value in memory
	// mask is an alignment less 1, for opBulk its elements'. keep is its complement.
	// For opScalarMember, mask is the bit of the header that is the writer's choice.
	mask, keep uintptr
	// size is the bytes on the wire: of a block, a header or a scalar member with its header, of
	// opConstant with all that it covers, or the fewest of a sequence's element.
	size uintptr
	// tail is the offset of a copy's last move, or of the op's last string, from off.
	tail uintptr
	// bound is the greatest value of a scalar, or length of a string, that the op takes.
	bound uintptr
	// shortLen is the most elements that the quick functions take.
	shortLen uintptr
	// stride is the size in memory of a sequence's element.
	stride uintptr
	names  *names

	// one and turn convert a length below 256 to and from the wire without a branch: they
	// are 1 in wire order, and the rotation that brings it to the low byte.
	one  uint32
	turn uint8
	// swap is set when numbers on the wire are in the other byte order.
	swap bool
	// width is the size of each number of a swap, of opScalarMember's value, or of a discriminator.
	width uint8
	code  opcode
	// beforeSequence is set if the next op is a sequence.
	beforeSequence bool

	// header is a member's header or a DHEADER as it lies on the wire, and id the member's.
	header, id uint32
	maxLen     uint32 // a sequence's bound
	minLen     uint32 // the least length that opDelimited takes
	// presence and clearsEarly are those of the op's member.
	presence    Presence
	clearsEarly bool
	// isParameter marks an opScalarMember of XCDR1.
	isParameter bool
	// skipsRest marks the opDelimited of an appendable type.
	skipsRest bool
	// hasLength marks a header that ends with the length of what follows.
	hasLength bool
	hasBools  bool // of a block

	flag uintptr // in memory, of a ByFlag member's bool, a discriminator or opStamped's 8 bytes
	// firstBool and lastBool bound the bytes of a block that are bools.
	firstBool, lastBool uintptr
	// content is the first op of what this one encloses or leads to.
	content  *op
	branches []branch // of opSwitch, by the discriminator
	// clears holds the cases of opSwitch, or an optional member. It is nil for a member
	// that no op can clear.
	clears clearings

	node *node
	// leaves is what the op stands for, its inner programs included.
	leaves []leaf
	// inner holds programs on the same value, which go on with next: each case of
	// opSwitch, or else the content.
	inner []program
}
