package wire

// Input reads CDR from a buffer, or from a Stream as needed. It keeps its first
// error, with Pos at the fault, and after that reads only zeros.
type Input struct {
	Buf []byte
	// Pos is the next byte to read, and End is where the innermost scope ends.
	Pos, End int
	// Origin is where alignment counts from.
	Origin int
	Err    error
	// Stream supplies bytes past End, unless Enclosed says that a scope ends there.
	Stream *Stream
	Format
	Enclosed bool
}

// NewInput returns an Input for a body without a header.
func NewInput(body []byte, f Format) Input { return Input{Buf: body, End: len(body), Format: f} }

// Left returns the number of bytes at hand in the innermost scope.
func (in *Input) Left() int { return in.End - in.Pos }

// Fail records an error at an offset, unless there is one already, and returns false.
func (in *Input) Fail(at int, err error) bool {
	if in.Err == nil {
		in.Err, in.Pos, in.End, in.Enclosed = err, at, at, true
	}
	return false
}

// Has reports whether n more bytes are there, reading them from the stream if
// need be. A stream that merely ends is not an error here.
func (in *Input) Has(n uint64) bool {
	return n <= uint64(in.Left()) || in.Stream != nil && !in.Enclosed && in.refill(n)
}

// Need is like Has, but fails when the bytes are not there.
func (in *Input) Need(n uint64) bool {
	return in.Has(n) || in.Fail(in.Pos, Errorf(ErrTruncated, "truncated: need %d bytes, have %d", n, in.Left()))
}

// Bytes returns the next n bytes, or nil. They are valid until the next read.
func (in *Input) Bytes(n int) []byte {
	if !in.Need(uint64(n)) {
		return nil
	}
	in.Pos += n
	return in.Buf[in.Pos-n : in.Pos : in.Pos]
}

// Align skips to where a primitive of the given size starts. Padding may hold anything.
func (in *Input) Align(size int) {
	if pad := Padding(in.Pos-in.Origin, in.Alignment(size)); pad > 0 && in.Need(uint64(pad+size)) {
		in.Pos += pad
	}
}

// Uint aligns and reads a number of size bytes: 1, 2, 4 or 8.
func (in *Input) Uint(size int) uint64 {
	if at := in.Pos + Padding(in.Pos-in.Origin, in.Alignment(size)); at+size <= in.End {
		in.Pos = at + size
		return in.get(in.Buf[at:in.Pos])
	}
	in.Align(size)
	return in.get(in.Bytes(size))
}

// Bool reads a boolean, which must be 0 or 1.
func (in *Input) Bool() bool {
	b := in.Uint(1)
	if b > 1 {
		return in.Fail(in.Pos-1, Errorf(ErrInvalid, "bool is %d, not 0 or 1", b))
	}
	return b == 1
}

// Count reads the length of a sequence or map, and checks it against a bound (0 is
// none) and against the input, given the fewest bytes that an element takes.
func (in *Input) Count(what string, bound uint32, elemSize int) int {
	return in.checkCount(what, in.Uint(4), bound, elemSize)
}

// Within checks the length of what starts at an offset against a bound, which is 0 for none.
func (in *Input) Within(at int, what string, n int, bound uint32) bool {
	return bound == 0 || uint64(n) <= uint64(bound) || in.Fail(at, overBound(what, uint64(n), bound))
}

// checkCount checks the length n whose word was just read.
func (in *Input) checkCount(what string, n uint64, bound uint32, elemSize int) int {
	const maxInt = uint64(^uint(0) >> 1)
	switch at := in.Pos - 4; {
	case bound > 0 && n > uint64(bound):
		in.Fail(at, overBound(what, n, bound))
	case !in.Has(n * uint64(elemSize)):
		in.Fail(at, Errorf(ErrTruncated, "truncated: %s length %d needs at least %d bytes, have %d",
			what, n, n*uint64(elemSize), in.Left()))
	case n > maxInt:
		in.Fail(at, Errorf(ErrLimit, "%s length %d is too large for this platform", what, n))
	default:
		return int(n)
	}
	return 0
}

// Scope is what to restore after reading something with a stated length.
type Scope struct {
	end, origin int
	enclosed    bool
}

// Enter limits reading to the next n bytes, which must be at hand.
func (in *Input) Enter(n int) Scope {
	outer := Scope{in.End, in.Origin, in.Enclosed}
	in.End, in.Enclosed = in.Pos+n, true
	return outer
}

// BeginLength reads a DHEADER and limits reading to what it covers.
func (in *Input) BeginLength() Scope {
	return in.Enter(in.checkCount("DHEADER", in.Uint(4), 0, 1))
}

// IsDelimitedList reports whether the rest of a scope is a count and then that many
// values that each start with a DHEADER. It reads nothing.
func (in *Input) IsDelimitedList() bool {
	probe := *in
	for count := probe.Uint(4); count > 0 && probe.Err == nil; count-- {
		probe.Leave(probe.BeginLength())
	}
	return probe.Err == nil && probe.Left() == 0
}

// Leave skips the rest of a scope, and reports whether there was no error.
func (in *Input) Leave(outer Scope) bool {
	if in.Err != nil {
		return false
	}
	in.Pos, in.End, in.Enclosed = in.End, outer.end, outer.enclosed
	if !in.KeepsOrigin {
		in.Origin = outer.origin
	}
	return true
}

// Filled fails unless a scope's content has reached its end.
func (in *Input) Filled() bool {
	return in.Pos == in.End || in.Fail(in.Pos, Errorf(ErrInvalid, "value ends %d bytes before its stated length", in.Left()))
}
