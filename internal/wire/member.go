package wire

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// XCDR1 parameter ids and flags (DDS-XTypes 1.3, 7.4.1.2).
const (
	pidMask           = 0x3fff
	pidLastShort      = 0x3f00
	pidExtended       = 0x3f01
	pidSentinel       = 0x3f02
	pidIgnore         = 0x3f03
	pidMustUnderstand = 0x4000
	pidVendor         = 0x8000

	extendedMustUnderstand = 0x4000_0000
	extendedVendor         = 0x8000_0000
)

// An XCDR2 EMHEADER is a must-understand bit, a length code and an id (7.4.3.4.2).
const (
	idMask           = 1<<28 - 1
	lengthCodeShift  = 28
	lengthFollows    = 4
	emMustUnderstand = 1 << 31
)

// NoID is the id of a parameter that is no type's member.
const NoID = math.MaxUint32

// Member is the header of a member of a mutable type, or of an XCDR1 optional.
type Member struct {
	ID             uint32
	MustUnderstand bool
	// Unsure is set for the XCDR1 header 0x7f01, which means must-understand from
	// Fast-CDR and from us, and nothing from Cyclone. See [Input.NextMember].
	Unsure bool
	// CountedUnit is 1, 4 or 8 to write the length code by which the member's own first word
	// counts units of that size. It is 0 but in keys, since Cyclone cannot skip an unknown
	// member with such a code in a byte-swapped payload.
	CountedUnit uint8
}

// EMHeader returns the XCDR2 header of a member. Size is 1, 2, 4 or 8 for a scalar;
// for any other size a length word follows, unless m has a CountedUnit.
func (m Member) EMHeader(size int) (header uint32, hasLength bool) {
	code := [...]int{0: lengthFollows, 1: 5, 4: 6, 8: 7}[m.CountedUnit]
	if size > 0 && size <= 8 {
		code = bits.TrailingZeros(uint(size))
	}
	header = uint32(code)<<lengthCodeShift | m.ID
	if m.MustUnderstand {
		header |= emMustUnderstand
	}
	return header, code == lengthFollows
}

// scalarLength returns the length that an EMHEADER gives, or 0 if the next word does.
func scalarLength(header uint32) uint64 { return 1 << (header >> lengthCodeShift & 7) & 0xf }

// statedLength returns a member's length from its EMHEADER and the next word, and how far
// past that word's start the member begins: under codes 5 to 7 the word is its own first.
func statedLength(header, word uint32) (skip, length uint64) {
	code := header >> lengthCodeShift & 7
	if code == lengthFollows {
		return 4, uint64(word)
	}
	return 0, 4 + uint64(word)*[...]uint64{5: 1, 6: 4, 7: 8}[code]
}

// MemberHeaderSize returns the bytes before a member of the given length, whose
// scalar size is as for [Member.EMHeader].
func (f Format) MemberHeaderSize(m Member, scalarSize int, length int64) int {
	if f.Encoding == XCDR1 && (m.ID > pidLastShort || length > math.MaxUint16) {
		return 12
	}
	if _, hasLength := m.EMHeader(scalarSize); f.Encoding == XCDR2 && hasLength {
		return 8
	}
	return 4
}

// Mark is a member being written.
type Mark struct {
	Member Member
	// Start is the Offset of the value, or 0 when there is no length to fill in.
	Start  int
	Origin int // the one to go back to
}

// BeginMember writes a member's header. Size is as for [Member.EMHeader].
func (o *Output) BeginMember(m Member, size int) Mark {
	mark := Mark{Member: m, Origin: o.Origin}
	if o.Encoding == XCDR2 {
		header, hasLength := m.EMHeader(size)
		o.Uint(4, uint64(header))
		if hasLength {
			mark.Start = o.BeginLength()
		}
		return mark
	}
	o.Align(4)
	o.Zeros(o.MemberHeaderSize(m, size, 0))
	mark.Start, o.Origin = o.Offset(), o.Offset()
	return mark
}

// EndMember completes the header that BeginMember began.
func (o *Output) EndMember(mark Mark) {
	if o.Encoding == XCDR1 {
		o.endParameter(mark)
	} else if mark.Start > 0 {
		o.EndLength(mark.Start)
	}
}

func (o *Output) endParameter(mark Mark) {
	m, length := mark.Member, o.Offset()-mark.Start
	reserved, size := o.MemberHeaderSize(m, 0, 0), o.MemberHeaderSize(m, 0, int64(length))
	// A header that outgrew its short form moves the value by 8, which keeps alignment.
	o.Reserve(size - reserved)
	if !o.KeepsOrigin {
		o.Origin = mark.Origin
	}
	if !o.Within("member", length, 0) || !o.holds() {
		return
	}
	header := o.Buf[mark.Start-reserved : o.Pos]
	pid, pidLength := uint64(m.ID), uint64(length)
	if size > 4 {
		if size > reserved {
			copy(header[size:], header[reserved:])
		}
		o.put(header[4:8], pid)
		o.put(header[8:12], pidLength)
		pid, pidLength = pidExtended, 8
	}
	if m.MustUnderstand {
		pid |= pidMustUnderstand
	}
	o.put(header[:2], pid)
	o.put(header[2:4], pidLength)
}

// Sentinel ends an XCDR1 parameter list.
func (o *Output) Sentinel() {
	o.Align(4)
	o.Uint(2, pidSentinel)
	o.Uint(2, 0)
}

// NextMember reads a member's header and limits reading to the member. At the end of
// the list, or on an error, ok is false; m.MustUnderstand then tells whether the
// list's Unsure members were must-understand. Cyclone, which sets the bit on every
// extended header, sets it on its sentinel too.
func (in *Input) NextMember() (m Member, outer Scope, ok bool) {
	if in.Encoding == XCDR1 {
		return in.nextParameter()
	}
	if in.Left() <= Padding(in.Pos-in.Origin, 4) {
		return m, outer, false
	}
	header := uint32(in.Uint(4))
	m = Member{ID: header & idMask, MustUnderstand: header&emMustUnderstand != 0}
	length := scalarLength(header)
	if length == 0 {
		var skip uint64
		skip, length = statedLength(header, uint32(in.Uint(4)))
		if in.Err == nil {
			in.Pos += int(skip) - 4
		}
	}
	outer = in.Enter(in.checkCount("member", length, 0, 1))
	return m, outer, in.Err == nil
}

// PeekMember returns the id in the header that b starts with, how far into b the member
// starts, and its length. The id is NoID unless b holds a whole member that a type may know;
// [Input.NextMember] then tells what it holds.
func (f Format) PeekMember(b []byte) (id uint32, start, length int) {
	if len(b) < 4 {
		return NoID, 0, 0
	}
	var stated uint64
	id, start = NoID, 4
	if f.Encoding == XCDR2 {
		header := f.word(b)
		id, stated = header&idMask, scalarLength(header)
		if stated == 0 && len(b) < 8 {
			return NoID, 0, 0
		}
		if stated == 0 {
			skip, length := statedLength(header, f.word(b[4:]))
			start, stated = start+int(skip), length
		}
	} else {
		pid := uint32(f.half(b)) &^ pidMustUnderstand
		stated = uint64(f.half(b[2:]))
		if pid <= pidLastShort {
			id = pid
		} else if pid == pidExtended && stated == 8 && len(b) >= 12 && f.word(b[4:])&extendedVendor == 0 {
			id, start, stated = f.word(b[4:])&idMask, 12, uint64(f.word(b[8:]))
		}
	}
	if stated > uint64(len(b)-start) {
		return NoID, 0, 0
	}
	return id, start, int(stated)
}

// IsNext reports whether the whole member with this id comes next. It reads nothing.
func (in *Input) IsNext(id uint32) bool {
	at := min(in.Pos+Padding(in.Pos-in.Origin, 4), in.End)
	next, _, _ := in.PeekMember(in.Buf[at:in.End])
	return next == id
}

func (in *Input) nextParameter() (m Member, outer Scope, ok bool) {
	in.Align(4)
	pid, length := in.Uint(2), in.Uint(2)
	m = Member{ID: uint32(pid & pidMask), MustUnderstand: pid&pidMustUnderstand != 0}
	switch {
	case m.ID == pidSentinel && length == 0:
		return Member{MustUnderstand: !m.MustUnderstand}, outer, false
	case m.ID == pidExtended && length == 8:
		id := in.Uint(4)
		m = Member{ID: uint32(id & idMask), MustUnderstand: id&extendedMustUnderstand != 0, Unsure: m.MustUnderstand}
		length = in.Uint(4)
		if id&extendedVendor != 0 {
			m.ID = NoID
		}
	case m.ID == pidSentinel || m.ID == pidExtended:
		in.Fail(in.Pos-4, Errorf(ErrInvalid, "parameter %#04x cannot have length %d", pid, length))
	case m.ID == pidIgnore:
		m = Member{ID: NoID}
	case m.ID > pidLastShort || pid&pidVendor != 0:
		m.ID = NoID
	}
	outer = in.Enter(in.checkCount("member", length, 0, 1))
	in.Origin = in.Pos
	return m, outer, in.Err == nil
}

// MemberFilled is Filled for a member that began at start. In XCDR1, Cyclone rounds the
// length up to a multiple of 4.
func (in *Input) MemberFilled(start int) bool {
	return in.Encoding == XCDR1 && in.Left() == Padding(in.Pos-start, 4) || in.Filled()
}

// IDMask returns the bits that hold the id in a header of one word, loaded in host order.
func (f Format) IDMask() uint32 {
	var header [4]byte
	if f.Encoding == XCDR2 {
		f.put(header[:], idMask)
	} else {
		f.put(header[:2], pidMask)
	}
	return binary.NativeEndian.Uint32(header[:])
}
