package interop

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/ipc"
)

type ipcSample struct {
	ID    uint8
	X     float64
	Axes  [3]int16
	Frame string `cdr:"size=8"`
}

type ipcRequest struct{ Value, DelayMS int32 }

// ipcPeer is a command line that runs a Robot-IPC peer.
type ipcPeer []string

func (p ipcPeer) run(t *testing.T, args ...string) string {
	t.Helper()
	return strings.TrimSpace(run(t, ".", "", p[0], slices.Concat(p[1:], args)...))
}

// ipcProcess is a peer that runs beside the test.
type ipcProcess struct {
	cmd    *exec.Cmd
	input  io.Closer
	output *bufio.Scanner
}

func (p ipcPeer) start(t *testing.T, args ...string) *ipcProcess {
	t.Helper()
	cmd := exec.Command(p[0], slices.Concat(p[1:], args)...)
	cmd.Stderr = os.Stderr
	input, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	ipcMust(t, errors.Join(inErr, outErr, cmd.Start()))
	process := &ipcProcess{cmd, input, bufio.NewScanner(output)}
	t.Cleanup(process.kill)
	process.expect(t, "ready")
	return process
}

func (p *ipcProcess) expect(t *testing.T, line string) {
	t.Helper()
	if p.output.Scan(); p.output.Text() != line {
		t.Fatalf("peer said %q, want %q", p.output.Text(), line)
	}
}

// finish asks the peer whether all that it read was whole.
func (p *ipcProcess) finish(t *testing.T) {
	t.Helper()
	ipcMust(t, p.input.Close())
	p.expect(t, "whole")
}

func (p *ipcProcess) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

func ipcMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ipcVariable[T any](t *testing.T, path string, opts ...ipc.Option) *ipc.Variable[T] {
	t.Helper()
	v, err := ipc.OpenVariable[T](filepath.Base(path), append(opts, ipc.Dir(filepath.Dir(path)))...)
	ipcMust(t, err)
	t.Cleanup(func() { ipcMust(t, v.Close()) })
	return v
}

// ipcCaller returns a function that calls a peer's doubling server.
func ipcCaller(t *testing.T, path string) func(context.Context, ipcRequest) error {
	t.Helper()
	c, err := ipc.OpenCaller[ipcRequest, int64](filepath.Base(path), ipc.Dir(filepath.Dir(path)))
	ipcMust(t, err)
	t.Cleanup(func() { ipcMust(t, c.Close()) })
	return func(ctx context.Context, r ipcRequest) error {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		var got int64
		err := c.Call(ctx, &r, &got)
		if err == nil && got != 2*int64(r.Value) {
			t.Errorf("twice %d came back as %d", r.Value, got)
		}
		return err
	}
}

// abandonCall cancels a call once the server p has begun to handle it.
func (p *ipcProcess) abandonCall(t *testing.T, path string, r ipcRequest) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	call, result := ipcCaller(t, path), make(chan error, 1)
	go func() { result <- call(ctx, r) }()
	p.expect(t, "handling")
	cancel()
	if err := <-result; err != nil && !errors.Is(err, context.Canceled) {
		t.Fatalf("cancelled call: %v", err)
	}
}

func ipcPath(t *testing.T) string { return filepath.Join(t.TempDir(), "name") }

func TestIPCWithPython(t *testing.T) {
	require(t, "python3")
	testIPCPeer(t, ipcPeer{"python3", "testdata/ipc/peer.py"}, "from_py")
}

func TestIPCWithC(t *testing.T) {
	require(t, "gcc")
	peer := ipcPeer{filepath.Join(t.TempDir(), "peer")}
	run(t, "testdata/ipc", "", "gcc", "-O2", "-Wall", "-Werror", "-o", peer[0], "peer.c")
	testIPCPeer(t, peer, "from_c")
	for name, test := range map[string]func(*testing.T, ipcPeer){
		"no torn values": testIPCChurn, "held buffers": testIPCHolds, "late reply": testIPCLateReply,
		"no reply": testIPCNoReply, "killed server": testIPCKilledServer,
		"tail": testIPCTail, "pool": testIPCPool,
		"beside Go's pool":   func(t *testing.T, peer ipcPeer) { testIPCMixedPool(t, peer, ipc.Pool()) },
		"beside a Go server": func(t *testing.T, peer ipcPeer) { testIPCMixedPool(t, peer) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, peer)
		})
	}
}

func testIPCPeer(t *testing.T, peer ipcPeer, frame string) {
	for layout, option := range map[string]ipc.Option{"packed": ipc.Packed(), "native": ipc.Native()} {
		for _, creator := range []string{"Go", "peer"} {
			t.Run(layout+" variable by "+creator, func(t *testing.T) {
				path, opts := ipcPath(t), []ipc.Option{option}
				if creator == "peer" {
					peer.run(t, layout, path)
					opts = append(opts, ipc.JoinOnly(t.Context()))
				}
				v := ipcVariable[ipcSample](t, path, opts...)
				start := time.Now()
				ipcMust(t, v.Write(&ipcSample{7, 1.25, [3]int16{1, -2, 3}, "imu_link"}))
				if got, want := peer.run(t, layout, path), "7 1.25 1 -2 3 imu_link"; got != want {
					t.Errorf("peer read %q, want %q", got, want)
				}
				var got ipcSample
				stamp, err := v.ReadStamped(&got)
				ipcMust(t, err)
				if diff := cmp.Diff(ipcSample{9, -2.5, [3]int16{-4, 5, -6}, frame}, got); diff != "" {
					t.Error(diff)
				}
				if age := stamp.Age(); age <= 0 || age > time.Since(start) {
					t.Errorf("a value written within %v is %v old", time.Since(start), age)
				}
			})
		}
	}
	t.Run("peer serves", func(t *testing.T) {
		path := ipcPath(t)
		peer.start(t, "serve", path)
		var callers sync.WaitGroup
		for id := range int32(4) {
			call := ipcCaller(t, path)
			callers.Go(func() {
				for i := range int32(50) {
					if err := call(t.Context(), ipcRequest{Value: id*1000 + i}); err != nil {
						t.Error(err)
					}
				}
			})
		}
		callers.Wait()
	})
	t.Run("Go serves", func(t *testing.T) {
		dir, served := t.TempDir(), make(chan error, 1)
		ctx, stop := context.WithCancel(t.Context())
		go func() {
			served <- ipc.Serve(ctx, "double", func(_ context.Context, r *ipcRequest, doubled *int64) error {
				*doubled = 2 * int64(r.Value)
				return nil
			}, ipc.Dir(dir))
		}()
		if got := peer.run(t, "call", filepath.Join(dir, "double"), "-21"); got != "-42" {
			t.Errorf("peer got %s, want -42", got)
		}
		stop()
		ipcMust(t, <-served)
	})
}

func testIPCChurn(t *testing.T, peer ipcPeer) {
	path := ipcPath(t)
	v := ipcVariable[[512]uint64](t, path, ipc.Timeout(time.Minute))
	peers := []*ipcProcess{peer.start(t, "churn", path), peer.start(t, "churn", path)}
	var block [512]uint64
	for n, fromC, start := uint64(0), 0, time.Now(); fromC == 0 || time.Since(start) < time.Second; n++ {
		for i := range block {
			block[i] = n
		}
		ipcMust(t, errors.Join(v.Write(&block), v.Read(&block)))
		if !slices.Equal(block[1:], block[:len(block)-1]) {
			t.Fatalf("torn: %x", block)
		}
		if block[0]>>32 != 0 {
			fromC++
		}
	}
	for _, p := range peers {
		p.finish(t)
	}
}

func testIPCHolds(t *testing.T, peer ipcPeer) {
	path := ipcPath(t)
	v := ipcVariable[int64](t, path, ipc.Timeout(30*time.Millisecond))
	holdThree := func() (holders []*ipcProcess) {
		for n := range int64(3) {
			holders = append(holders, peer.start(t, "hold", path))
			ipcMust(t, v.Write(&n))
		}
		if err := v.Write(new(int64(-1))); !errors.Is(err, ipc.ErrBusy) {
			t.Fatalf("write while live peers hold every spare buffer: %v", err)
		}
		return holders
	}
	for _, p := range holdThree() {
		p.finish(t)
	}
	for _, p := range holdThree() {
		p.kill()
	}
	ipcMust(t, v.Write(new(int64(4))))
}

func testIPCLateReply(t *testing.T, peer ipcPeer) {
	path := ipcPath(t)
	server := peer.start(t, "serve", path)
	// The longer delay outlasts the wait after which the server is probed.
	for _, delay := range []int32{200, 1300} {
		server.abandonCall(t, path, ipcRequest{1, delay})
		ipcMust(t, ipcCaller(t, path)(t.Context(), ipcRequest{Value: 2}))
	}
}

func testIPCNoReply(t *testing.T, peer ipcPeer) {
	path := ipcPath(t)
	peer.start(t, "serve", path)
	call := ipcCaller(t, path)
	if err := call(t.Context(), ipcRequest{1, -1}); !errors.Is(err, ipc.ErrNoReply) {
		t.Fatalf("unanswered call: %v", err)
	}
	ipcMust(t, call(t.Context(), ipcRequest{Value: 2}))
}

func testIPCKilledServer(t *testing.T, peer ipcPeer) {
	path := ipcPath(t)
	server, call, result := peer.start(t, "serve", path), ipcCaller(t, path), make(chan error)
	go func() { result <- call(t.Context(), ipcRequest{1, 600_000}) }()
	server.expect(t, "handling")
	server.kill()
	if err := <-result; !errors.Is(err, ipc.ErrNoReply) {
		t.Fatalf("call to a server that was killed: %v", err)
	}

	// This time no caller is there to see the server go.
	server = peer.start(t, "serve", path)
	server.abandonCall(t, path, ipcRequest{2, 600_000})
	server.kill()
	peer.start(t, "serve", path)
	ipcMust(t, call(t.Context(), ipcRequest{Value: 3}))
}

func testIPCTail(t *testing.T, peer ipcPeer) {
	type note struct {
		ID   int32
		Tag  string `cdr:"size=10"`
		Text string
	}
	path := ipcPath(t)
	v := ipcVariable[note](t, path, ipc.Capacity(14+32))
	for _, text := range []string{strings.Repeat("x", 32), "short"} {
		for range 3 { // every buffer in use has had a longer value
			ipcMust(t, v.Write(&note{Text: strings.Repeat("y", 32)}))
		}
		ipcMust(t, v.Write(&note{7, "go", text}))
		if got, want := peer.run(t, "note", path), "7 go "+text; got != want {
			t.Errorf("peer read %q, want %q", got, want)
		}
		var whole, prefix note
		ipcMust(t, errors.Join(v.Read(&whole), v.ReadPrefix(&prefix, 14+4)))
		if diff := cmp.Diff([]note{{9, "c", "from_c"}, {9, "c", "from"}}, []note{whole, prefix}); diff != "" {
			t.Error(diff)
		}
	}
}

// An idle server would take a probe, which must not pass for the end of the busy one's handler.
func testIPCPool(t *testing.T, peer ipcPeer) {
	path := ipcPath(t)
	peer.start(t, "serve", path)
	peer.start(t, "serve", path)
	call := ipcCaller(t, path)
	ipcMust(t, call(t.Context(), ipcRequest{1, 1500}))
	for n := range int32(50) {
		ipcMust(t, call(t.Context(), ipcRequest{Value: n}))
	}
}

func testIPCMixedPool(t *testing.T, peer ipcPeer, opts ...ipc.Option) {
	path, served := ipcPath(t), make(chan error, 1)
	server, call, result := peer.start(t, "serve", path), ipcCaller(t, path), make(chan error)
	go func() { result <- call(t.Context(), ipcRequest{1, 300}) }()
	server.expect(t, "handling")
	ctx, stop := context.WithCancel(t.Context())
	go func() { // an idle Go server says nothing of the C one
		served <- ipc.Serve(ctx, "name", func(_ context.Context, r *ipcRequest, doubled *int64) error {
			*doubled = 2 * int64(r.Value)
			return nil
		}, append(opts, ipc.Dir(filepath.Dir(path)))...)
	}()
	ipcMust(t, <-result)
	for n := range int32(50) {
		ipcMust(t, call(t.Context(), ipcRequest{Value: n}))
	}
	stop()
	ipcMust(t, <-served)
}
