package wire

import (
	"bytes"
	"strings"
)

func embeddedNUL(index int) error {
	return Errorf(ErrInvalid, "string has a NUL at index %d", index)
}

// Chars writes s and zeros, size bytes in all, with no length.
func (o *Output) Chars(s string, size int) {
	if i := strings.IndexByte(s, 0); i >= 0 {
		o.Fail(embeddedNUL(i))
	} else if len(s) > size {
		o.Fail(overBound("string", uint64(len(s)), uint32(size)))
	} else if b := o.Reserve(size); b != nil {
		clear(b[copy(b, s):])
	}
}

// Chars reads size bytes and returns those before the first NUL.
func (in *Input) Chars(size int) []byte {
	text, _, _ := bytes.Cut(in.Bytes(size), []byte{0})
	return text
}

// String writes a length that counts the NUL, then s and the NUL. A bound of 0 is none.
func (o *Output) String(s string, bound uint32) {
	if o.Within("string", len(s), bound) {
		o.Uint(4, uint64(len(s))+1)
		o.Chars(s, len(s)+1)
	}
}

// Text reads a string and returns its bytes without the NUL, valid until the next
// read. A length of 0 is the empty string, as some writers have it.
func (in *Input) Text(bound uint32) []byte {
	size := in.Uint(4)
	if bound > 0 && size > uint64(bound)+1 {
		in.Fail(in.Pos-4, overBound("string", size-1, bound))
	}
	text := in.Bytes(in.checkCount("string", size, 0, 1))
	switch i := bytes.IndexByte(text, 0); {
	case len(text) == 0:
	case i == len(text)-1:
		return text[:i]
	case i < 0:
		in.Fail(in.Pos-len(text)-4, Errorf(ErrInvalid, "string does not end in a NUL"))
	default:
		in.Fail(in.Pos-len(text)-4, embeddedNUL(i))
	}
	return nil
}
