package wire

import (
	"errors"
	"io"
)

// Stream buffers a reader for Inputs. It asks for bytes only when an Input needs
// them, and grows only as they arrive, whatever length they claim.
type Stream struct {
	Reader io.Reader
	// Limit is the most bytes that one payload may have.
	Limit int

	buf   []byte
	start int   // of the current payload in buf
	err   error // came with the last bytes; reported once they are used up
	slack Slack
}

// busySize is the buffer of a reader that keeps filling it, since a payload that straddles
// two reads is slower to decode.
const busySize = 64 << 10

// Slack tells when a buffer that a big payload left behind is no longer worth its memory.
type Slack struct{ smallPayloads int }

// Wasteful counts a payload, and reports whether it and many before it left most of the
// buffer unused. It waits that long since topics of all sizes may share a stream.
func (s *Slack) Wasteful(size, capacity int) bool {
	const patience = 256
	s.smallPayloads++
	if capacity <= busySize || size > capacity/4 {
		s.smallPayloads = 0
	}
	return s.smallPayloads > patience
}

// Buffered returns the bytes that were read and not yet consumed.
func (s *Stream) Buffered() []byte { return s.buf[s.start:] }

// Consume drops n buffered bytes.
func (s *Stream) Consume(n int) {
	s.start += n
	held := s.Buffered()
	if s.slack.Wasteful(n, cap(s.buf)) && len(held) <= cap(s.buf)/4 {
		s.buf, s.start = append(make([]byte, 0, max(len(held), busySize)), held...), 0
	} else if len(held) == 0 {
		s.buf, s.start = s.buf[:0], 0
	}
}

// Fill reads until n bytes are buffered.
func (s *Stream) Fill(n int) error {
	const (
		firstSize     = 4096
		maxEmptyReads = 100 // as bufio
	)
	for empty := 0; len(s.Buffered()) < n; {
		if err := s.err; err != nil {
			s.err = nil // a file may grow and a deadline may move, so try again next time
			return err
		}
		if held := s.Buffered(); len(s.buf) == cap(s.buf) {
			if len(held) >= cap(s.buf)/2 || cap(s.buf) < busySize {
				s.buf = make([]byte, 0, max(firstSize, min(2*cap(s.buf), busySize), len(held)+min(len(held), s.Limit)))
			}
			s.buf, s.start = append(s.buf[:0], held...), 0
		}
		var got int
		got, s.err = s.Reader.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+got]
		empty++
		if got > 0 {
			empty = 0
		}
		if empty == maxEmptyReads && s.err == nil {
			return io.ErrNoProgress
		}
	}
	return nil
}

// Attach makes in read the payload at the front of s.
func (s *Stream) Attach(in *Input) {
	in.Buf, in.Stream = s.Buffered(), s
	in.End = min(len(in.Buf), s.Limit)
}

func (in *Input) refill(n uint64) bool {
	s := in.Stream
	if n > uint64(s.Limit-in.Pos) {
		return in.Fail(in.Pos, Errorf(ErrLimit,
			"payload needs %d bytes, over the limit of %d; raise it with cdr.MaxMessageSize", uint64(in.Pos)+n, s.Limit))
	}
	err := s.Fill(in.Pos + int(n))
	s.Attach(in)
	if err != nil && !errors.Is(err, io.EOF) {
		in.Fail(in.Pos, err)
	}
	return err == nil
}
