package plan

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

	opString  // strings that follow each other in memory, up to tail, and have one bound
	opStamped // 8 bytes and then such strings, as in most messages' header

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

// isText reports whether o's value ends in strings that are not in a sequence.
func (o *op) isText() bool { return o.code == opString || o.code == opStamped }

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
	case o.isText() && o.tail > 0:
		quick.write = writeStrings
	case o.code == opStringRows:
		general = functions{writeSequence, readNewRows}
	case o.code == opScalarMember && !o.isParameter:
		general.read = readMember
	case o.hasBools:
		quick.read = readBools
	}
	return quick, general
}
