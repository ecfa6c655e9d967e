package plan

import (
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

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
	opCopy  // too long to move in place
	opSwap2 // one number in the other byte order
	opSwap4
	opSwap8
	opSwapRun // a short run of 4 or 8 bytes each
	opSwap    // any other run
	opBool
	opEnum32
	opTime             // a time.Time as seconds and nanoseconds
	opCopy8ThenStrings // opCopy16 of 8 bytes, going on to the next op without a dispatch
	opDelimited        // a DHEADER before content that is no group
	opOpen             // starts a group: a DHEADER, its content and opClose
	opSwitch           // starts a group: a union's discriminator, and each case followed by opJump
	opOptional         // starts a group: XCDR2's presence flag and the value

	opBulk       // a sequence of dense elements in host order
	opStringRows // a sequence whose elements are one opStrings
	opSequence   // any other sequence

	opStrings      // strings that follow each other in memory and have one bound
	opScalarMember // a mutable member that is a number, bool or enum in host order
	opMember       // starts a group: an EMHEADER, the member and opClose
	opClose
	opJump // from the end of a union's case to the end of its group
	opWalk // the walker's business from the start
	opEnd

	// The ops up to lastBlockOp take size bytes, aligned by mask.
	lastBlockOp = opOptional
)

// program is a list of ops that ends with opEnd.
type program []op

// op is a step of a program.
type op struct {
	code opcode
	// swap is set when numbers on the wire are in the other byte order.
	swap bool
	// width is the size of each number of a swap, or of opScalarMember's value.
	width uint8
	// depth counts the groups around the op; an opClose is outside the one that it ends.
	depth uint8
	// presence is that of a member op or opOptional.
	presence Presence
	// clearsEarly is that of a member op's member.
	clearsEarly bool
	// isParameter marks an opScalarMember of XCDR1.
	isParameter bool
	// skipsRest marks the opClose of an appendable struct.
	skipsRest bool
	// turn and one convert a length below 256 from and to the wire without a branch: they
	// are the rotation that brings it to the low byte, and 1 in wire order.
	turn uint8
	one  uint32
	// bound is the greatest value of a scalar, or length of a string, that the op takes.
	bound  uint32
	maxLen uint32 // a sequence's bound
	// header is a member's header as it lies on the wire, and id the member's.
	header, id uint32

	off, flag uintptr // in memory: of the value, and of a ByFlag member's bool or a discriminator
	// mask is an alignment less 1, for opBulk its elements'. keep is its complement.
	// For opScalarMember, mask is the bit of the header that is the writer's choice.
	mask, keep uintptr
	// size is the bytes on the wire: of a member op with its header, and of opClose, of the
	// length word that it fills in, tail bytes into the group.
	size uintptr
	// tail is the offset of a copy's last move, or of opStrings' last string.
	tail uintptr
	// shortLen is the most elements that move in place.
	shortLen uintptr
	// stride is the size in memory of a sequence's element, or for opEnd of the value.
	stride uintptr
	// span is the distance in bytes from the op that starts a group, or opJump, to the group's last.
	// back is that to the start of the outermost group, or for opEnd to the program's.
	span, back uintptr

	branches []branch // opSwitch, by the discriminator, which is at flag
	// clears holds the cases of opSwitch, or an optional member. It is nil for a member
	// that the loop cannot clear.
	clears clearings
	names  *names // of opStrings and opStringRows
	node   *node
	// leaves is what the op, or the group that it starts, stands for.
	leaves []leaf
}

const opSize = std.Sizeof(op{})

func (o *op) isSequence() bool { return o.code-opBulk <= opSequence-opBulk }

// next returns the op after o, which must not be opEnd.
func (o *op) next() *op { return (*op)(std.Add(unsafe.Pointer(o), opSize)) }

// last returns the last op of the group that o starts, or else o.
func (o *op) last() *op { return o.skip(o.span) }

// skip returns the op at a distance that is within o's group.
func (o *op) skip(distance uintptr) *op { return (*op)(std.Add(unsafe.Pointer(o), distance)) }

// first returns the op that o.back leads to, which is in the same program.
func (o *op) first() *op { return (*op)(std.Add(unsafe.Pointer(o), -int(o.back))) }

// halt is why an op loop returned.
type halt uint8

const (
	finished halt = iota
	// ready is no halt: the op has not been tried.
	ready
	// refused leaves the whole op to the walker.
	refused
	// begun leaves only what needs a call: a long copy, a sequence's elements, or what
	// follows a DHEADER. The position is past the copy, or else past the length word.
	begun
)

// maxNesting is the most groups that may enclose each other.
const maxNesting = 4

// frame is the state of an op loop that is not worth a register. Its array keeps the
// compiler from giving it any.
type frame struct {
	count int     // values left
	start uintptr // the position of an op that has moved on from it
	tail  uintptr // the offset from the current string to the last of its row
	// marks holds for each open group where it starts, or in decoding the end outside it.
	marks [maxNesting]uintptr
}

// window returns what an op loop sees of buf[:end]: the bytes from shift on, chosen so that
// alignment counts from its start. Only after an error can pos be less than origin&7.
func window(buf []byte, pos, end, origin int) (b unsafe.Pointer, shift int) {
	if shift = min(origin&7, pos); shift < end { // no pointer past the buffer
		b = unsafe.Add(unsafe.Base(buf), uintptr(shift))
	}
	return b, shift
}
