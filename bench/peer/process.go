// Package peer builds and drives the other implementations that are timed.
//
// A peer is a process that talks in lines. It reads a count and that many hex
// payloads, and answers each with what it made of it: the payload encoded again,
// in hex, or its JSON. Then it answers each "JOB N" with the nanoseconds that N
// operations took, rotating through the payloads.
package peer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/cdr/cdr/bench/measure"
)

// Process is a running peer. A nil Process is a missing one: it times nothing.
type Process struct {
	count  int // of payloads
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
}

// Check judges a peer's answer to payload i.
type Check func(i int, answer string) error

func start(cmd *exec.Cmd, payloads [][]byte, check Check) (*Process, error) {
	p := &Process{cmd: cmd, count: len(payloads)}
	cmd.Stderr = &p.stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.in, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p.out = bufio.NewReader(out)
	if err := p.send("%d\n", len(payloads)); err != nil {
		return nil, err
	}
	for _, payload := range payloads {
		if err := p.send("%x\n", payload); err != nil {
			return nil, err
		}
	}
	var mismatch error
	for i := range payloads { // all of them, or the peer would block on its output
		answer, err := p.receive()
		if err != nil {
			return nil, err
		}
		if err := check(i, answer); err != nil && mismatch == nil {
			mismatch = fmt.Errorf("message %d: %w", i, err)
		}
	}
	if mismatch != nil {
		return nil, errors.Join(mismatch, p.Close())
	}
	return p, nil
}

func (p *Process) send(format string, args ...any) error {
	if _, err := fmt.Fprintf(p.in, format, args...); err != nil {
		return errors.Join(err, p.Close())
	}
	return nil
}

func (p *Process) receive() (string, error) {
	line, err := p.out.ReadString('\n')
	if err != nil {
		return "", errors.Join(err, p.Close())
	}
	return strings.TrimSpace(line), nil
}

// Case returns the timing of a job: encode, decode or fresh, or json for a script.
func (p *Process) Case(job string) measure.Case {
	if p == nil {
		return measure.Case{}
	}
	return measure.Case{Step: p.count, Timed: func(n int) (time.Duration, error) {
		if err := p.send("%s %d\n", job, n); err != nil {
			return 0, err
		}
		line, err := p.receive()
		if err != nil {
			return 0, err
		}
		ns, err := strconv.ParseInt(line, 10, 64)
		return time.Duration(ns), err
	}}
}

// Close ends the peer's input and waits for it to exit.
func (p *Process) Close() error {
	if p == nil || p.cmd.ProcessState != nil {
		return nil
	}
	if err := errors.Join(p.in.Close(), p.cmd.Wait()); err != nil {
		return fmt.Errorf("%s: %w\n%s", p.cmd.Path, err, &p.stderr)
	}
	return nil
}
