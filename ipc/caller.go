package ipc

import (
	"context"
	"errors"
	"fmt"
)

// Caller calls a function that a Go, C or Python process serves. It is safe for
// concurrent use. The Go callers of a function take turns, across processes too, so
// each gets its own reply.
type Caller[Arg, Result any] struct {
	line      line
	signature signature[Arg, Result]
	name      string
	turn      chan struct{} // full while a goroutine uses line and record
	record    []byte
}

// OpenCaller prepares to call the function called name. Its server may start later.
func OpenCaller[Arg, Result any](name string, opts ...Option) (*Caller[Arg, Result], error) {
	c := &Caller[Arg, Result]{name: name, turn: make(chan struct{}, 1)}
	if err := c.open(configure(opts)); err != nil {
		return nil, failed("open", name, err)
	}
	return c, nil
}

func (c *Caller[Arg, Result]) open(config *config) error {
	path, err := functionPath(c.name, config)
	if err != nil {
		return err
	}
	c.signature, err = config.signature[Arg, Result]()
	if err != nil {
		return err
	}
	c.record = make([]byte, c.signature.arg.size)
	c.line.ownSizes = c.signature.packedSizes()
	return c.line.open(path, config)
}

// Call sends *arg and waits for the reply, which it stores in *result. With an empty
// struct as Result it only sends, and result may be nil.
//
// While there is no server, Call waits for one until the deadline of ctx, or else for
// the [Timeout]. A call that ends with its context may still run, but its reply reaches
// no later call.
func (c *Caller[Arg, Result]) Call(ctx context.Context, arg *Arg, result *Result) error {
	if arg == nil || result == nil && c.signature.result != nil {
		return failed("call", c.name, errNil)
	}
	return failed("call", c.name, c.inTurn(ctx, func() error {
		defer clear(c.record)
		if err := c.signature.arg.encodeZeroed(c.record, arg); err != nil {
			return err
		}
		if c.signature.result == nil {
			return c.line.send(ctx, c.record, 0)
		}
		reply, err := c.line.exchange(ctx, c.record)
		if err != nil {
			return err
		}
		defer clear(reply)
		if size := c.signature.result.size; len(reply) != size {
			return fmt.Errorf("%w: the reply has %d bytes, not %d", ErrMismatch, len(reply), size)
		}
		return c.signature.result.decode(reply, result)
	}))
}

// Reset stops waiting for the reply to an earlier call, which a later call would then
// take for its own. It is needed only when a C server has skipped a reply or was
// restarted, and either the argument has one byte or the server is one of a [Pool].
func (c *Caller[Arg, Result]) Reset(ctx context.Context) error {
	return failed("reset", c.name, c.inTurn(ctx, func() error { return c.line.reset(ctx) }))
}

func (c *Caller[Arg, Result]) inTurn(ctx context.Context, do func() error) error {
	select {
	case c.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-c.turn }()
	if err := c.line.stopped(ctx); err != nil {
		return err
	}
	return do()
}

// Close ends the calls in progress with [ErrClosed]. The function's files stay; see
// [RemoveFunction].
func (c *Caller[Arg, Result]) Close() error {
	if c.line.closed.Swap(true) {
		return failed("close", c.name, ErrClosed)
	}
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	return failed("close", c.name, c.line.close())
}

var errNil = errors.New("nil pointer")
