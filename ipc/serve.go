package ipc

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Handler answers one call by filling in *result, which starts as zero. If it returns
// an error there is no reply, and a Go caller gets the error's text. It may keep a copy
// of *arg, but neither pointer.
type Handler[Arg, Result any] func(ctx context.Context, arg *Arg, result *Result) error

// Serve answers the calls of the function called name, one at a time, until ctx ends.
// It then returns nil. With an empty struct as Result, the function sends no replies.
// A function has one server, unless each is given [Pool].
func Serve[Arg, Result any](ctx context.Context, name string, handler Handler[Arg, Result], opts ...Option) error {
	s := &server[Arg, Result]{name: name, handler: handler}
	return failed("serve", name, s.run(ctx, configure(opts)))
}

type server[Arg, Result any] struct {
	function
	signature[Arg, Result]
	name    string
	handler Handler[Arg, Result]
	post    uint32 // its bit of handling

	// These are zero between calls.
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
	s.signature, err = c.signature[Arg, Result]()
	if err != nil {
		return err
	}
	if err := s.open(path, c); err != nil {
		return err
	}
	defer func() { _ = s.close() }() // nothing is buffered
	s.post, err = s.takePost(s.packedSizes())
	if err != nil {
		return err
	}
	s.requests, err = openPolledFIFO(path+requestSuffix, c.owner)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = s.requests.SetReadDeadline(time.Now()) })()
	return s.loop(ctx)
}

func (s *server[Arg, Result]) loop(ctx context.Context) error {
	var queued int
	var queueErr error
	ready := func(uintptr) bool {
		queued, queueErr = s.requests.queued()
		return queued > 0 || queueErr != nil
	}
	for {
		err := errors.Join(s.requests.raw.Read(ready), queueErr)
		if ctx.Err() != nil {
			return nil
		}
		if err == nil {
			err = s.serveNext(ctx, queued)
		}
		if err != nil {
			return err
		}
	}
}

// serveNext reads one request of those that are queued. The rest stay for a pool's other
// servers, or for the next one if this ends.
func (s *server[Arg, Result]) serveNext(ctx context.Context, queued int) error {
	s.handling.Or(s.post)
	defer s.handling.And(^s.post)
	size := s.arg.size
	record := s.record[:size]
	if queued%size != 0 { // a caller's wrong size would shift every later record
		record = make([]byte, queued)
	}
	n, err := s.requests.readNow(record)
	if n == 0 { // another server was quicker
		return err
	}
	s.taken.Store(s.owed.Load())
	if n != size || len(record) != size {
		err = fmt.Errorf("%w: got %d bytes, and a request has %d", ErrMismatch, n, size)
	} else {
		err = s.handle(ctx, record)
	}
	if err != nil {
		s.report(err)
	}
	s.request, s.answer = *new(Arg), *new(Result)
	clear(s.record[:max(size, s.resultSize())])
	return nil
}

func (s *server[Arg, Result]) handle(ctx context.Context, record []byte) error {
	if err := s.arg.decode(record, &s.request); err != nil {
		return err
	}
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
