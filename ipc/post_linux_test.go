package ipc

import (
	"context"
	"io/fs"
	"strings"
	"testing"
	"time"
)

// awaitPosts waits until count servers have joined the pool of c's function.
func awaitPosts[Arg, Result any](t *testing.T, c *Caller[Arg, Result], count int) {
	t.Helper()
	for ctx := within(t, patience); !c.line.locks.lockedByOther(postLocks + int64(count)); time.Sleep(time.Millisecond) {
		must(t, ctx.Err())
	}
}

func TestPoolHandlesRequestsAtOnce(t *testing.T) {
	const servers = 16
	dir, got := t.TempDir(), make(chan int32, servers)
	c := caller[int32, struct{}](t, dir)
	for range servers {
		serve(t, dir, func(ctx context.Context, arg *int32, _ *struct{}) error {
			got <- *arg
			<-ctx.Done() // so no server takes two
			return nil
		}, Pool(), Timeout(patience))
	}
	for n := range int32(servers) {
		must(t, c.Call(t.Context(), &n, nil))
	}
	ctx := within(t, patience)
	for seen := map[int32]bool{}; len(seen) < servers; {
		select {
		case n := <-got:
			seen[n] = true
		case <-ctx.Done():
			t.Fatalf("only %v were handled", seen)
		}
	}
}

func TestPoolGivesCallersTheirOwnReplies(t *testing.T) {
	dir := t.TempDir()
	for range 3 {
		start(t, "serve", dir, 1)
	}
	for _, p := range []*process{start(t, "call", dir, 100), start(t, "call", dir, 100)} {
		p.finish(t)
	}
}

func TestPoolOutlivesAKilledServer(t *testing.T) {
	dir := t.TempDir()
	victim, c, result := start(t, "serve", dir, 1), caller[echo, uint64](t, dir), make(chan error, 1)
	go func() { result <- c.Call(t.Context(), &echo{1, int64(patience)}, new(uint64)) }()
	victim.line(t)
	serve(t, dir, func(ctx context.Context, arg *echo, id *uint64) error {
		if arg.ID == 0 {
			return fs.ErrPermission
		}
		return handleEcho(ctx, arg, id)
	}, Pool())
	awaitPosts(t, c, 2)
	select {
	case err := <-result:
		t.Fatalf("an idle server ended the busy one's call: %v", err)
	case <-time.After(5 * lastCheck):
	}
	victim.kill(t)
	wantError(t, <-result, ErrNoReply)
	wantEcho(t, c, 2)
	err := c.Call(within(t, patience), new(echo), new(uint64))
	wantError(t, err, ErrNoReply)
	if !strings.Contains(err.Error(), "permission denied") {
		t.Errorf("%v lacks the handler's error", err)
	}
}

func TestPoolRefuses(t *testing.T) {
	dir := t.TempDir()
	c, stop := caller[echo, uint64](t, dir), serve(t, dir, handleEcho)
	wantEcho(t, c, 1)
	wantError(t, Serve(t.Context(), "f", handleEcho, Dir(dir), Pool()), ErrBusy)
	stop()

	serve(t, dir, handleEcho, Pool())
	wantEcho(t, c, 2)
	wantError(t, Serve(t.Context(), "f", handleEcho, Dir(dir)), ErrBusy)
	wantError(t, Serve(t.Context(), "f", func(context.Context, *int32, *uint64) error { return nil }, Dir(dir), Pool()), ErrMismatch)

	for range posts - 2 {
		serve(t, dir, handleEcho, Pool(), Timeout(patience))
	}
	awaitPosts(t, c, posts-1)
	wantError(t, Serve(t.Context(), "f", handleEcho, Dir(dir), Pool(), Timeout(patience)), ErrBusy)
	wantEcho(t, c, 3)
}
