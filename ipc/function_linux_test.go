package ipc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/internal/testkit"
)

type echo struct {
	ID    uint64
	Delay int64 // nanoseconds
}

func handleEcho(ctx context.Context, arg *echo, id *uint64) error {
	if arg.Delay > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(arg.Delay)):
		}
	}
	*id = arg.ID
	return nil
}

// serveEcho joins a pool if pooled is 1.
func serveEcho(ctx context.Context, dir Option, pooled uint64) error {
	fmt.Println("ready")
	return Serve(ctx, "f", func(ctx context.Context, arg *echo, id *uint64) error {
		if arg.Delay == int64(patience) {
			fmt.Println("handling")
		}
		return handleEcho(ctx, arg, id)
	}, []Option{dir, Pool()}[:1+pooled]...)
}

// callEcho makes calls of which one in five is slower than its deadline.
func callEcho(_ context.Context, dir Option, count uint64) error {
	c, err := OpenCaller[echo, uint64]("f", dir)
	if err != nil {
		return err
	}
	fmt.Println("ready")
	for n := range count {
		arg, timeout, id := echo{ID: uint64(os.Getpid())<<32 | n}, patience, uint64(0)
		if n%5 == 0 {
			arg.Delay, timeout = int64(4*time.Millisecond), 2*time.Millisecond
		}
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		err := c.Call(ctx, &arg, &id)
		cancel()
		if err == nil && id != arg.ID || err != nil && (arg.Delay == 0 || !errors.Is(err, context.DeadlineExceeded)) {
			return fmt.Errorf("call %x got %x, error %v", arg.ID, id, err)
		}
	}
	return nil
}

func callSlowly(ctx context.Context, dir Option, _ uint64) error {
	c, err := OpenCaller[echo, uint64]("f", dir, Timeout(patience))
	if err != nil {
		return err
	}
	fmt.Println("ready")
	return c.Call(ctx, &echo{ID: 1}, new(uint64))
}

// serve serves the function "f" in dir until the test ends or stop is called.
func serve[Arg, Result any](t testing.TB, dir string, h Handler[Arg, Result], opts ...Option) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- Serve(ctx, "f", h, append([]Option{Dir(dir), OnError(nil)}, opts...)...) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return stop
}

func caller[Arg, Result any](t testing.TB, dir string, opts ...Option) *Caller[Arg, Result] {
	t.Helper()
	c, err := OpenCaller[Arg, Result]("f", append([]Option{Dir(dir), Timeout(patience)}, opts...)...)
	must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func wantEcho(t *testing.T, c *Caller[echo, uint64], id uint64) {
	t.Helper()
	var got uint64
	if err := c.Call(within(t, patience), &echo{ID: id}, &got); err != nil || got != id {
		t.Errorf("call %d got %d, error %v", id, got, err)
	}
}

// fifo opens a FIFO of the function "f" as a C peer does.
func fifo(t *testing.T, dir, suffix string) *os.File {
	t.Helper()
	path := filepath.Join(dir, "f"+suffix)
	must(t, makeFIFO(path))
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	must(t, err)
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func transfer(t *testing.T, op func([]byte) (int, error), size int) {
	t.Helper()
	if n, err := op(make([]byte, size)); n != size {
		t.Fatalf("moved %d bytes of %d: %v", n, size, err)
	}
}

func TestGoroutinesGetTheirOwnReplies(t *testing.T) {
	dir := t.TempDir()
	callers := []*Caller[echo, uint64]{caller[echo, uint64](t, dir), caller[echo, uint64](t, dir)}
	var all sync.WaitGroup
	for id := range uint64(8) {
		all.Go(func() {
			for n := range uint64(50) {
				wantEcho(t, callers[id%2], id*1000+n)
			}
		})
	}
	serve(t, dir, handleEcho) // after its callers
	all.Wait()
}

func TestProcessesGetTheirOwnReplies(t *testing.T) {
	dir := t.TempDir()
	server := start(t, "serve", dir, 0)
	var callers []*process
	for range 4 {
		callers = append(callers, start(t, "call", dir, 200))
	}
	for n := range 10 {
		victim := start(t, "call", dir, 1<<30)
		time.Sleep(time.Duration(n) * time.Millisecond)
		victim.kill(t)
	}
	for _, p := range append(callers, server) {
		p.finish(t)
	}
}

func TestLateReplyReachesNoOtherCall(t *testing.T) {
	for _, first := range []string{"cancelled", "killed"} {
		t.Run(first, func(t *testing.T) {
			dir, entered, release := t.TempDir(), make(chan struct{}), make(chan struct{})
			serve(t, dir, func(ctx context.Context, arg *echo, id *uint64) error {
				if arg.ID == 1 {
					close(entered)
					<-release
				}
				return handleEcho(ctx, arg, id)
			})
			c := caller[echo, uint64](t, dir)
			if first == "killed" {
				p := start(t, "call slowly", dir, 0)
				<-entered
				p.kill(t)
			} else {
				ctx, cancel := context.WithCancel(t.Context())
				go func() { <-entered; cancel() }()
				wantError(t, c.Call(ctx, &echo{ID: 1}, new(uint64)), context.Canceled)
			}
			wantError(t, c.Call(within(t, 10*time.Millisecond), &echo{ID: 2}, new(uint64)), context.DeadlineExceeded)
			time.AfterFunc(5*time.Millisecond, func() { close(release) })
			wantEcho(t, caller[echo, uint64](t, dir), 3)
		})
	}
}

func TestKilledServerEndsTheCall(t *testing.T) {
	dir := t.TempDir()
	server, c, result := start(t, "serve", dir, 0), caller[echo, uint64](t, dir), make(chan error)
	go func() { result <- c.Call(t.Context(), &echo{1, int64(patience)}, new(uint64)) }()
	server.line(t)
	server.kill(t)
	wantError(t, <-result, ErrNoReply)
	serve(t, dir, handleEcho)
	wantEcho(t, c, 2)
}

func TestRequestThatItsServerNeverReadIsWithdrawn(t *testing.T) {
	dir := t.TempDir()
	requests, c := fifo(t, dir, requestSuffix), caller[echo, uint64](t, dir)
	wantError(t, c.Call(within(t, 50*time.Millisecond), &echo{1, int64(patience)}, new(uint64)), context.DeadlineExceeded)
	must(t, requests.Close())
	wantError(t, caller[echo, uint64](t, dir, Timeout(0)).Call(t.Context(), &echo{ID: 2}, new(uint64)), ErrNoServer)
	serve(t, dir, func(ctx context.Context, arg *echo, id *uint64) error {
		*id = arg.ID
		if arg.ID != 3 {
			t.Errorf("the new server got call %d", arg.ID)
		}
		return nil
	})
	wantEcho(t, c, 3)
}

func TestNoServer(t *testing.T) {
	c := caller[echo, uint64](t, t.TempDir(), Timeout(5*time.Millisecond))
	wantError(t, c.Call(t.Context(), new(echo), new(uint64)), ErrNoServer)
	wantError(t, c.Call(within(t, 50*time.Millisecond), new(echo), new(uint64)), ErrNoServer, context.DeadlineExceeded)
	time.AfterFunc(time.Millisecond, func() { _ = c.Close() })
	wantError(t, c.Call(within(t, patience), new(echo), new(uint64)), ErrClosed)
	wantError(t, c.Close(), ErrClosed)
}

func TestHandlerErrorReachesTheCaller(t *testing.T) {
	dir, reported := t.TempDir(), make(chan error, 1)
	serve(t, dir, func(_ context.Context, fail *bool, result *[2]int32) error {
		if *fail {
			result[1] = 9
			return fs.ErrPermission
		}
		result[0] = 1
		return nil
	}, OnError(func(err error) { reported <- err }))
	c, got := caller[bool, [2]int32](t, dir), [2]int32{}
	err := c.Call(t.Context(), new(true), &got)
	if wantError(t, err, ErrNoReply); !strings.Contains(err.Error(), "permission denied") {
		t.Errorf("%v lacks the handler's error", err)
	}
	wantError(t, <-reported, fs.ErrPermission)
	if err := c.Call(t.Context(), new(false), &got); err != nil || got != [2]int32{1, 0} {
		t.Errorf("got %v, error %v", got, err)
	}
}

func TestFunctionWithoutReply(t *testing.T) {
	dir, got := t.TempDir(), make(chan int32, 100)
	serve(t, dir, func(_ context.Context, arg *int32, _ *struct{}) error {
		got <- *arg
		return nil
	})
	c := caller[int32, struct{}](t, dir)
	for n := range int32(100) {
		must(t, c.Call(t.Context(), &n, nil))
	}
	for want := range int32(100) {
		if n := <-got; n != want {
			t.Fatalf("call %d arrived as %d", want, n)
		}
	}
}

func TestRequestsOutliveTheirServer(t *testing.T) {
	dir, got := t.TempDir(), make(chan int32, 3)
	c, requests := caller[int32, struct{}](t, dir), fifo(t, dir, requestSuffix)
	for n := range int32(3) {
		must(t, c.Call(t.Context(), &n, nil))
	}
	must(t, requests.Close())
	for want := range int32(3) {
		ctx, stop := context.WithTimeout(t.Context(), patience)
		must(t, Serve(ctx, "f", func(_ context.Context, arg *int32, _ *struct{}) error {
			got <- *arg
			stop()
			return nil
		}, Dir(dir)))
		stop()
		if len(got) != 1 || <-got != want {
			t.Fatalf("server %d did not get call %[1]d alone", want)
		}
	}
}

func TestCallsLeaveNothingBehind(t *testing.T) {
	dir, opts := t.TempDir(), []Option{CDR(), Capacity(64)}
	var kept []scan
	stop := serve(t, dir, func(_ context.Context, arg, result *scan) error {
		kept, *result = append(kept, *arg), *arg
		return nil
	}, opts...)
	c, sent := caller[scan, scan](t, dir, opts...), []scan{{"first", []float32{1}}, {"later", []float32{2}}}
	for _, arg := range sent {
		must(t, c.Call(t.Context(), &arg, new(scan)))
	}
	stop()
	if diff := cmp.Diff(sent, kept); diff != "" {
		t.Errorf("arguments that the handler kept: %s", diff)
	}
	if left := strings.Trim(string(c.record)+string(c.line.buf[:]), "\x00"); left != "" {
		t.Errorf("the caller still has %q", left)
	}
}

func TestFunctionWithATail(t *testing.T) {
	dir := t.TempDir()
	serve(t, dir, func(_ context.Context, arg, result *bounded) error {
		result.Name = arg.Name[1:]
		return nil
	})
	c := caller[bounded, bounded](t, dir)
	for _, name := range []string{"seven77", "ab"} {
		var got bounded
		if err := c.Call(t.Context(), &bounded{name}, &got); err != nil || got.Name != name[1:] {
			t.Errorf("%q gave %q, error %v", name, got.Name, err)
		}
	}
	if _, err := OpenCaller[packet, int32]("f", Dir(dir), Capacity(9)); err == nil || !strings.Contains(err.Error(), "lose the length") {
		t.Errorf("a slice as the tail: %v", err)
	}
}

func TestFunctionInCDR(t *testing.T) {
	dir, opts := t.TempDir(), []Option{CDR(), Capacity(64)}
	serve(t, dir, func(_ context.Context, n *uint8, s *scan) error {
		*s = scan{"laser", make([]float32, *n)}
		return nil
	}, opts...)
	c, got := caller[uint8, scan](t, dir, opts...), scan{}
	must(t, c.Call(t.Context(), new(uint8(2)), &got))
	if diff := cmp.Diff(scan{"laser", []float32{0, 0}}, got); diff != "" {
		t.Error(diff)
	}
	if err := c.Call(t.Context(), new(uint8(100)), &got); err == nil || !strings.Contains(err.Error(), "ipc.Capacity(64)") {
		t.Errorf("a result that is too large: %v", err)
	}
}

func TestWrongSizesAreErrors(t *testing.T) {
	dir, reported := t.TempDir(), make(chan error, 1)
	stop := serve(t, dir, handleEcho, OnError(func(err error) { reported <- err }))
	c := caller[echo, uint64](t, dir)
	wantEcho(t, c, 1)
	wantError(t, caller[int32, uint64](t, dir).Call(t.Context(), new(int32), new(uint64)), ErrMismatch)
	wantError(t, caller[echo, int32](t, dir).Call(t.Context(), new(echo), new(int32)), ErrMismatch)
	wantError(t, Serve(t.Context(), "f", handleEcho, Dir(dir)), ErrBusy)

	requests, replies := fifo(t, dir, requestSuffix), fifo(t, dir, replySuffix)
	transfer(t, requests.Write, 20)
	wantError(t, <-reported, ErrMismatch)
	transfer(t, replies.Write, 8) // as if a C caller had left it unread
	wantEcho(t, c, 2)

	stop()
	result := make(chan error)
	go func() { result <- c.Call(t.Context(), new(echo), new(uint64)) }()
	transfer(t, requests.Read, 16)
	transfer(t, replies.Write, 12)
	wantError(t, <-result, ErrMismatch)
}

func TestUnreadRepliesDoNotStallTheServer(t *testing.T) {
	dir, reported := t.TempDir(), make(chan error, 300)
	requests := fifo(t, dir, requestSuffix)
	serve(t, dir, func(context.Context, *byte, *[MaxRecord]byte) error { return nil },
		Timeout(0), OnError(func(err error) { reported <- err }))
	transfer(t, requests.Write, cap(reported))
	wantError(t, <-reported, ErrBusy)
}

func TestOneByteRequestsCannotBeProbedButReset(t *testing.T) {
	dir := t.TempDir()
	requests, replies, c := fifo(t, dir, requestSuffix), fifo(t, dir, replySuffix), caller[byte, byte](t, dir)
	c.line.owed.Store(1) // long ago
	err := c.Call(within(t, 50*time.Millisecond), new(byte), new(byte))
	if wantError(t, err, context.DeadlineExceeded); !strings.Contains(err.Error(), "Reset") {
		t.Errorf("%v does not name the way out", err)
	}
	must(t, c.Reset(t.Context()))
	result := make(chan error)
	go func() { result <- c.Call(t.Context(), new(byte(7)), new(byte)) }()
	var got [2]byte
	if n, err := requests.Read(got[:]); n != 1 || got[0] != 7 {
		t.Errorf("the server got %x, error %v", got[:n], err)
	}
	transfer(t, replies.Write, 1)
	must(t, <-result)
}

func TestProbeDoesNotJoinTheNextRequest(t *testing.T) {
	dir := t.TempDir()
	requests := fifo(t, dir, requestSuffix)
	must(t, caller[echo, uint64](t, dir).line.probe())
	transfer(t, requests.Write, 16)
	for _, want := range []int{1, 16} {
		if n, err := requests.Read(make([]byte, 16)); n != want {
			t.Errorf("read %d bytes, want %d: %v", n, want, err)
		}
	}
}

func TestFunctionFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "made")
	must(t, caller[echo, uint64](t, dir).Close())
	for name, want := range map[string]fs.FileMode{
		"": fs.ModeDir | 0o700, "f_req": fs.ModeNamedPipe | 0o600, "f_res": fs.ModeNamedPipe | 0o600, "f_go": 0o600,
	} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode() != want {
			t.Errorf("%q: got %v, %v; want mode %v", name, info, err, want)
		}
	}
	must(t, errors.Join(RemoveFunction("f", Dir(dir)), os.Remove(dir)))

	_, path := OpenCaller[echo, uint64]("../f", Dir(dir))
	_, long := OpenCaller[echo, uint64](strings.Repeat("n", 252), Dir(dir))
	_, large := OpenCaller[echo, [MaxRecord + 1]byte]("f", Dir(dir))
	_, empty := OpenCaller[struct{}, uint64]("f", Dir(dir))
	for says, err := range map[string]error{"not a path": path, "limit of 251": long, "limit of 4096": large, "empty": empty} {
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestCallsDoNotAllocate(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	dir := t.TempDir()
	serve(t, dir, handleEcho)
	c, ctx := caller[echo, uint64](t, dir), t.Context()
	var result uint64
	if allocs := testing.AllocsPerRun(100, func() { must(t, c.Call(ctx, &echo{ID: 1}, &result)) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
