package ipc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

// patience is a timeout that no healthy test reaches, however busy the machine.
const patience = time.Minute

// roles are what a test can have a copy of its own program do. Each gets a context that
// ends with its standard input, so none outlives the test.
var roles = map[string]func(ctx context.Context, dir Option, n uint64) error{
	"write": writeBlocks, "read": readBlocks, "borrow": borrowForever, "stall": writeForever,
	"serve": serveEcho, "call": callEcho, "call slowly": callSlowly,
}

const roleEnv = "IPC_TEST_ROLE"

func TestMain(m *testing.M) {
	role, ok := roles[os.Getenv(roleEnv)]
	if !ok {
		os.Exit(m.Run())
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	n, err := strconv.ParseUint(os.Args[2], 10, 64)
	err = errors.Join(err, role(ctx, Dir(os.Args[1]), n))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type process struct {
	cmd    *exec.Cmd
	input  io.Closer
	output *bufio.Reader
}

// start runs a role in another process, and waits for its first line.
func start(t *testing.T, role, dir string, n int) *process {
	t.Helper()
	if testing.Short() {
		t.Skip("starts processes")
	}
	cmd := exec.Command(os.Args[0], dir, strconv.Itoa(n))
	cmd.Env, cmd.Stderr = append(os.Environ(), roleEnv+"="+role, "GORACE=atexit_sleep_ms=0"), os.Stderr
	input, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	must(t, errors.Join(inErr, outErr, cmd.Start()))
	p := &process{cmd, input, bufio.NewReader(output)}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	p.line(t)
	return p
}

func (p *process) line(t *testing.T) string {
	t.Helper()
	line, err := p.output.ReadString('\n')
	must(t, err)
	return line[:len(line)-1]
}

// finish ends the role's context and checks that it succeeds.
func (p *process) finish(t *testing.T) {
	t.Helper()
	must(t, errors.Join(p.input.Close(), p.cmd.Wait()))
}

// kill checks that the process had not already failed.
func (p *process) kill(t *testing.T) {
	t.Helper()
	must(t, p.cmd.Process.Kill())
	if err := p.cmd.Wait(); p.cmd.ProcessState.Exited() {
		t.Fatalf("the process ended by itself: %v", err)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, got error, want ...error) {
	t.Helper()
	for _, w := range want {
		if !errors.Is(got, w) {
			t.Fatalf("got error %v, want %v", got, w)
		}
	}
}

func within(t *testing.T, d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), d)
	t.Cleanup(cancel)
	return ctx
}

// open opens the variable "v" in dir for the length of the test.
func open[T any](t testing.TB, dir string, opts ...Option) *Variable[T] {
	t.Helper()
	v, err := OpenVariable[T]("v", append([]Option{Dir(dir), Timeout(patience)}, opts...)...)
	must(t, err)
	t.Cleanup(func() { _ = v.Close() })
	return v
}

func read[T any](t testing.TB, v *Variable[T]) (value T) {
	t.Helper()
	must(t, v.Read(&value))
	return value
}
