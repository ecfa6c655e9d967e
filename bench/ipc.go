package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/peer"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/ipc"
)

// echoVariable makes this program the Go server of the echo function, at the path it holds.
const echoVariable = "BENCH_IPC_ECHO"

type echoRecord [64]byte

func init() {
	if path := os.Getenv(echoVariable); path != "" {
		go serveEcho(path) // init is tied to the main thread, which would add two switches to each call
		select {}
	}
}

func serveEcho(path string) {
	log.Fatal(ipc.Serve(context.Background(), filepath.Base(path), func(_ context.Context, in, out *echoRecord) error {
		*out = *in
		return nil
	}, ipc.Dir(filepath.Dir(path))))
}

// ipcBench is a directory of variables and functions, and the C peer.
type ipcBench struct {
	*session
	dir, peer string
}

func ipcTables(s *session) ([]report.Table, error) {
	codecs, err := codecTable(s)
	if err != nil || runtime.GOOS != "linux" {
		return []report.Table{codecs}, err
	}
	build, err := os.MkdirTemp("", "cdr-bench") // /dev/shm may forbid programs
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(build) }()
	b := ipcBench{session: s}
	if b.dir, err = os.MkdirTemp("/dev/shm", "cdr-bench"); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	if err := b.buildPeer(build); err != nil {
		return nil, err
	}
	variables := report.Table{
		Title:  "Package ipc: a variable, ns as write / read",
		Header: []string{"value", "Go", "C at -O3", "speed-up", "Borrow", "allocations"},
		Notes:  []string{"One process, uncontended. The C peer is the one that the interop tests use, inlined into its loop."},
	}
	if err := errors.Join(timeVariable[[64]byte](b, &variables, "64B"), timeVariable[[64 << 10]byte](b, &variables, "64KiB")); err != nil {
		return nil, err
	}
	calls, err := b.callTable()
	return []report.Table{variables, calls, codecs}, err
}

func (b *ipcBench) buildPeer(dir string) error {
	if b.noPeers {
		return nil
	}
	if _, err := exec.LookPath("gcc"); err != nil {
		log.Print(&peer.MissingError{Peer: "gcc", Install: "apt-get install gcc"})
		return nil
	}
	b.peer = filepath.Join(dir, "peer")
	out, err := exec.Command("gcc", "-O3", "-I../interop/testdata/ipc", "-o", b.peer, "testdata/ipc_peer.c").CombinedOutput()
	if err != nil {
		return fmt.Errorf("gcc: %w\n%s", err, out)
	}
	return nil
}

func (b ipcBench) inC(job, name string, size int) measure.Case {
	if b.peer == "" {
		return measure.Case{}
	}
	return measure.Case{Timed: func(n int) (time.Duration, error) {
		out, err := exec.Command(b.peer, job, filepath.Join(b.dir, name), strconv.Itoa(size), strconv.Itoa(n)).CombinedOutput()
		if err != nil {
			return 0, fmt.Errorf("the C peer: %w\n%s", err, out)
		}
		return time.ParseDuration(string(out) + "ns")
	}}
}

func timeVariable[T any](b ipcBench, table *report.Table, name string) error {
	if !b.wants(name) {
		return nil
	}
	v, err := ipc.OpenVariable[T](name, ipc.Dir(b.dir), ipc.Version(ipc.DefaultVersion))
	if err != nil {
		return err
	}
	value := new(T)
	r, err := b.Compare(
		measure.Case{Loop: func(n int) (err error) {
			for ; n > 0 && err == nil; n-- {
				err = v.Write(value)
			}
			return err
		}},
		measure.Case{Loop: func(n int) (err error) {
			for ; n > 0 && err == nil; n-- {
				err = v.Read(value)
			}
			return err
		}},
		b.inC("write", name, v.Size()), b.inC("read", name, v.Size()),
		measure.Repeat(func() error { return v.Borrow(func(*T, ipc.Stamp) error { return nil }) }))
	if err == nil {
		table.Add(name, times(r[0], r[1]), times(r[2], r[3]), report.Join(report.Ratio, r[2].Ns/r[0].Ns, r[3].Ns/r[1].Ns),
			times(r[4]), report.Join(report.Number, r[0].Allocs, r[1].Allocs))
	}
	return errors.Join(err, v.Close())
}

func (b ipcBench) callTable() (report.Table, error) {
	table := report.Table{
		Title:  "Package ipc: a call's round trip between two processes, 64 bytes each way, ns",
		Header: []string{"server", "Go caller (allocations)", "C caller"},
		Notes:  []string{"The C server waits in epoll, as Robot-IPC's does. The C caller blocks in `read`, with no deadline or lock."},
	}
	self, err := os.Executable()
	if err != nil || !b.wants("call") {
		return table, err
	}
	server := exec.Command(self)
	server.Env = append(os.Environ(), echoVariable+"="+filepath.Join(b.dir, "Go"))
	if err = b.timeCalls(&table, "Go", server); err == nil && b.peer != "" {
		err = b.timeCalls(&table, "C", exec.Command(b.peer, "serve", filepath.Join(b.dir, "C"), strconv.Itoa(len(echoRecord{}))))
	}
	return table, err
}

func (b ipcBench) timeCalls(table *report.Table, name string, server *exec.Cmd) error {
	server.Stderr = os.Stderr
	if err := server.Start(); err != nil {
		return err
	}
	defer func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}()
	c, err := ipc.OpenCaller[echoRecord, echoRecord](name, ipc.Dir(b.dir))
	if err != nil {
		return err
	}
	var record echoRecord
	r, err := b.Compare(measure.Repeat(func() error { return c.Call(context.Background(), &record, &record) }),
		b.inC("call", name, len(record)))
	if err == nil {
		table.Add(name, timeAndAllocs(r[0]), times(r[1]))
	}
	return errors.Join(err, c.Close())
}
