package plan

import (
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// cursor is where ops work. It has four words, so that it stays in registers from op to op.
//
// An op checks that its last byte is before end, and only then touches the wire. Every
// address in the value comes from the layout that the op was compiled for.
type cursor struct {
	value unsafe.Pointer
	// base is a place in the buffer from which alignment counts, and so do pos and end.
	base     unsafe.Pointer
	pos, end uintptr
}

// window returns the cursor for buf[pos:end]. Only after an error can pos be less than origin&7.
func window(value unsafe.Pointer, buf []byte, pos, end, origin int) cursor {
	shift := min(origin&7, pos)
	c := cursor{value: value, pos: uintptr(pos - shift), end: uintptr(end - shift)}
	if shift < end { // no pointer past the buffer
		c.base = std.Add(unsafe.Base(buf), shift)
	}
	return c
}

// wire returns the address of the byte at pos.
func (c cursor) wire(pos uintptr) unsafe.Pointer { return std.Add(c.base, pos) }

// field returns the address of o's value.
func (c cursor) field(o *op) unsafe.Pointer { return std.Add(c.value, o.off) }

// word returns the next position of a 4-byte number.
func (c cursor) word() uintptr { return (c.pos + 3) &^ 3 }

func (c cursor) movedTo(pos uintptr) cursor { return cursor{c.value, c.base, pos, c.end} }

func (c cursor) on(value unsafe.Pointer) cursor { return cursor{value, c.base, c.pos, c.end} }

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
	// slow is this op with its general functions. A function that makes no call needs no
	// stack frame, so a quick one returns slow for whatever it cannot do by itself.
	slow *op

	off uintptr // of the value in memory
	// mask is an alignment less 1, for opBulk its elements'. keep is its complement.
	// For opScalarMember, mask is the bit of the header that is the writer's choice.
	mask, keep uintptr
	// size is the bytes on the wire that do not depend on the value.
	size uintptr
	// tail is the offset of a copy's last move, or of the op's last string, from off.
	tail uintptr
	// bound is the greatest value of a scalar, or length of a string, that the op takes.
	bound uintptr
	// shortLen is the most elements that move without a call.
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
	// width is the size of each number of a swap, or of opScalarMember's value.
	width uint8
	code  opcode
	// beforeSequence is set if the next op is a sequence.
	beforeSequence bool

	// header is a member's header or a DHEADER as it lies on the wire, and id the member's.
	header, id uint32
	maxLen     uint32 // a sequence's bound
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

	flag uintptr // in memory, of a ByFlag member's bool or a discriminator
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

type opcode uint8

// The copy ops move a run of bytes that is the same in memory and on the wire, with
// overlapping moves sized for up to that many bytes.
const (
	opCopy1 opcode = iota
	opCopy3
	opCopy7
	opCopy16
	opCopy32
	opCopy64
	opCopyLoop
	opCopy  // too long to move without a call
	opSwap2 // one number in the other byte order
	opSwap4
	opSwap8
	opSwapRun // a short run of 4 or 8 bytes each
	opSwap    // any other run

	opEnum32
	opTime     // a time.Time as seconds and nanoseconds
	opConstant // a DHEADER that is the same for every value

	opString
	opStamped // 8 bytes and a string, as in most messages' header
	opStrings // strings that follow each other in memory and have one bound

	opBulk       // a sequence of dense elements
	opStringRows // a sequence whose elements are only strings
	opSteady     // a sequence whose elements convert in bulk
	opSequence   // any other sequence

	opOptional     // XCDR2's presence flag
	opSwitch       // a union's discriminator
	opPointer      // what a pointer points to
	opDelimited    // a DHEADER and what it covers
	opMember       // an EMHEADER and what it covers
	opScalarMember // a mutable member that is a number, bool or enum in host order
	opWalk         // the walker's business from the start
)

// functions is the two directions of one way to do an op.
type functions struct {
	write writer
	read  reader
}

var quickFunctions = [...]functions{
	opCopy1:        {writeCopy1, readCopy1},
	opCopy3:        {writeCopy3, readCopy3},
	opCopy7:        {writeCopy7, readCopy7},
	opCopy16:       {writeCopy16, readCopy16},
	opCopy32:       {writeCopy32, readCopy32},
	opCopy64:       {writeCopy64, readCopy64},
	opCopyLoop:     {writeCopyLoop, readCopyLoop},
	opCopy:         {writeLongBlock, readLongBlock},
	opSwap2:        {writeSwap2, readSwap2},
	opSwap4:        {writeSwap4, readSwap4},
	opSwap8:        {writeSwap8, readSwap8},
	opSwapRun:      {writeSwapRun, readSwapRun},
	opSwap:         {writeLongBlock, readLongBlock},
	opEnum32:       {writeEnum, readEnum},
	opTime:         {writeGoTime, readGoTime},
	opConstant:     {writeConstant, readConstant},
	opString:       {writeString, readStrings},
	opStamped:      {writeStamped, readStrings},
	opStrings:      {writeStrings, readStrings},
	opBulk:         {writeShortBulk, readShortBulk},
	opStringRows:   {writeStrings, readStrings},
	opSteady:       {writeSteady, readSteady},
	opSequence:     {writeSequence, readSequence},
	opOptional:     {writeOptional, readOptional},
	opSwitch:       {writeSwitch, readSwitch},
	opPointer:      {writePointer, readPointer},
	opDelimited:    {writeDelimited, readDelimited},
	opMember:       {writeDelimited, readMember},
	opScalarMember: {writeScalarMembers, readScalarMembers},
	opWalk:         {writeLeaves, readLeaves},
}

// functions returns the op's quick functions, and those of its slow twin.
func (o *op) functions() (quick, general functions) {
	quick, general = quickFunctions[o.code], quickFunctions[opWalk]
	switch {
	case o.code == opBulk:
		general = functions{writeBulk, readNewBulk}
	case o.code == opStamped && o.tail > 0:
		quick = quickFunctions[opStrings]
	case o.code == opStringRows:
		general = quickFunctions[opSequence]
	case o.code == opScalarMember && !o.isParameter:
		general.read = readMember
	case o.hasBools:
		quick.read = readBools
	}
	return quick, general
}

// inline calls f. A function that only passes it a literal is inlined with the literal,
// however long that is, so ops can share code without paying for a call. The compiler inlines
// nothing within itself, so literals that nest each take another of these three.
func inline(f func()) { f() }

func inlineLoop(f func()) { f() }

func inlineValue[T any](f func() T) T { return f() }
