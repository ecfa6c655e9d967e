package wire

import (
	"encoding/binary"
	"math"
)

// An RTPS parameter list (DDSI-RTPS 2.5, 9.4.2.11) is older than XCDR1's and unlike it: every
// length is a multiple of 4, there is no extended header, and other ids pad and end the list.
const (
	RTPSPad            = 0x0000
	RTPSSentinel       = 0x0001
	RTPSMustUnderstand = 0x4000

	RTPSHeaderSize = 4
)

// NextRTPSParameter reads the parameter at the start of list. The sentinel has no value,
// whatever length it states.
func NextRTPSParameter(list []byte, order binary.ByteOrder) (id uint16, value []byte, err error) {
	if len(list) < RTPSHeaderSize {
		return 0, nil, Errorf(ErrTruncated, "truncated: the parameter list has no end mark")
	}
	id, length, rest := order.Uint16(list), int(order.Uint16(list[2:])), list[RTPSHeaderSize:]
	switch {
	case id == RTPSSentinel:
		return id, nil, nil
	case length%4 != 0:
		return id, nil, Errorf(ErrInvalid, "parameter %#04x has length %d, not a multiple of 4", id, length)
	case length > len(rest):
		return id, nil, Errorf(ErrTruncated, "truncated: parameter %#04x needs %d bytes, have %d", id, length, len(rest))
	}
	return id, rest[:length:length], nil
}

// AppendRTPSParameter appends a parameter with its padding.
func AppendRTPSParameter(list []byte, order binary.ByteOrder, id uint16, value []byte) ([]byte, error) {
	padding := Padding(len(value), 4)
	if len(value)+padding > math.MaxUint16 {
		return list, Errorf(ErrBound, "parameter length %d exceeds bound %d", len(value), math.MaxUint16&^3)
	}
	var header [RTPSHeaderSize]byte
	order.PutUint16(header[:], id)
	order.PutUint16(header[2:], uint16(len(value)+padding))
	list = append(list, header[:]...)
	list = append(list, value...)
	return append(list, make([]byte, padding)...), nil
}
