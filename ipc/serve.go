package ipc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

// Handler answers one call by filling in *result, which starts as zero. If it returns
// an error there is no reply, and a Go caller gets the error's text. Neither *arg nor
// result may be used after it returns.
type Handler[Arg, Result any] func(ctx context.Context, arg *Arg, result *Result) error

// fifoSize is what a FIFO holds on hosts with 4 KiB pages.
const fifoSize = 64 << 10

// Serve answers the calls of the function called name, one at a time, until ctx ends.
// It then returns nil. With an empty struct as Result, the function sends no replies.
func Serve[Arg, Result any](ctx context.Context, name string, handler Handler[Arg, Result], opts ...Option) error {
	s := &server[Arg, Result]{name: name, handler: handler}
	return failed("serve", name, s.run(ctx, configure(opts)))
}

type server[Arg, Result any] struct {
	function
	signature[Arg, Result]
	name    string
	handler Handler[Arg, Result]

	request Arg
	answer  Result
	record  [MaxRecord]byte
}

func (s *server[Arg, Result]) run(ctx context.Context, c *config) error {
	path, err := functionPath(s.name, c)
	if err != nil {
		return err
	}
	if s.handler == nil {
		return errors.New("nil handler")
	}
	if s.signature, err = newSignature[Arg, Result](c); err != nil {
		return err
	}
	if err := s.open(path, c); err != nil {
		return err
	}
	defer func() { _ = s.close() }() // nothing is buffered
	if err := s.locks.tryLock(serverLock); err != nil {
		return fmt.Errorf("%w: it already has a server", err)
	}
	s.handling.Store(0)
	s.sizes.Store(s.packedSizes())
	if s.requests, err = openFIFO(path+requestSuffix, os.O_RDWR, c.owner); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = s.requests.SetReadDeadline(time.Now()) })()
	return s.loop(ctx)
}

func (s *server[Arg, Result]) loop(ctx context.Context) error {
	// Reading all that is queued shows a caller's wrong size, which would otherwise
	// shift every later record.
	size := s.arg.size
	batch := make([]byte, (fifoSize/size+1)*size)
	var n int
	var readErr error
	read := func(uintptr) bool {
		s.handling.Store(1)
		if n, readErr = s.requests.readNow(batch); n == 0 {
			s.handling.Store(0)
		}
		return n > 0 || readErr != nil
	}
	for {
		err := errors.Join(s.requests.raw.Read(read), readErr)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		if n%size != 0 {
			s.report(fmt.Errorf("%w: got %d bytes, and a request has %d", ErrMismatch, n, size))
			continue
		}
		for record := range slices.Chunk(batch[:n], size) {
			if ctx.Err() != nil {
				return nil
			}
			if err := s.handle(ctx, record); err != nil {
				s.report(err)
			}
		}
	}
}

func (s *server[Arg, Result]) handle(ctx context.Context, record []byte) error {
	if err := s.arg.decode(record, &s.request); err != nil {
		return err
	}
	s.answer = *new(Result)
	if err := s.handler(ctx, &s.request, &s.answer); err != nil || s.result == nil {
		return err
	}
	reply := s.record[:s.result.size]
	if err := s.result.encodeZeroed(reply, &s.answer); err != nil {
		return err
	}
	for b := (backoff{}); ; b.sleep() {
		if err := s.replies.writeNow(reply); !errors.Is(err, ErrBusy) {
			return err
		} else if ctx.Err() != nil || b.waited() >= s.config.timeout {
			return fmt.Errorf("%w: the FIFO is full of unread replies", err)
		}
	}
}

func (s *server[Arg, Result]) report(err error) {
	s.failureLen.Store(uint32(copy(s.failure[:], err.Error())))
	if s.config.onError != nil {
		s.config.onError(failed("serve", s.name, err))
	}
}
