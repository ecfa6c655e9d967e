package measure

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
)

// request asks another Go program for one round.
type request struct {
	Case string
	N    int
}

// Serve times rounds of the named cases for a [Remote], until its input ends.
func (c Config) Serve(in io.Reader, out io.Writer, cases map[string]Case) error {
	requests, results := gob.NewDecoder(in), gob.NewEncoder(out)
	for {
		var next request
		if err := requests.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		one, ok := cases[next.Case]
		if !ok {
			return fmt.Errorf("unknown case %q", next.Case)
		}
		r, err := c.run(one, next.N)
		if err != nil {
			return err
		}
		if err := results.Encode(r); err != nil {
			return err
		}
	}
}

// Remote is a running program that calls [Config.Serve].
type Remote struct {
	cmd      *exec.Cmd
	in       io.Closer
	requests *gob.Encoder
	results  *gob.Decoder
	stderr   bytes.Buffer
}

// Start starts cmd.
func Start(cmd *exec.Cmd) (*Remote, error) {
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	r := &Remote{cmd: cmd, in: in, requests: gob.NewEncoder(in), results: gob.NewDecoder(out)}
	cmd.Stderr = &r.stderr
	return r, cmd.Start()
}

// Case returns one of the program's cases, with the given [Case.Step].
func (r *Remote) Case(name string, step int) Case {
	return Case{Step: step, remote: func(n int) (result Result, err error) {
		if err := r.requests.Encode(request{name, n}); err != nil {
			return result, err
		}
		err = r.results.Decode(&result)
		return result, err
	}}
}

// Close waits for the program to exit, and reports why it failed if it did.
func (r *Remote) Close() error {
	if err := errors.Join(r.in.Close(), r.cmd.Wait()); err != nil {
		return fmt.Errorf("%s: %w\n%s", r.cmd, err, &r.stderr)
	}
	return nil
}
