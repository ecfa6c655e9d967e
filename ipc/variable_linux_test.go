package ipc

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/testkit"
)

type padded struct {
	On   bool
	X    float64
	Name string `cdr:"size=3"`
}

type bounded struct {
	Name string `cdr:"bound=7"`
}

type scan struct {
	Frame  string
	Ranges []float32
}

// hookedCodec stores an int64 as C does, and calls itself while it holds the buffer.
type hookedCodec func() error

func (hookedCodec) FixedSize() (int, bool) { return 8, true }

func (c hookedCodec) MarshalTo(buf []byte, v *int64) (int, error) {
	binary.NativeEndian.PutUint64(buf, uint64(*v))
	return 8, c()
}

func (c hookedCodec) Unmarshal(data []byte, v *int64) error {
	*v = int64(binary.NativeEndian.Uint64(data))
	return c()
}

// aliasCodec keeps the bytes that it is given.
type aliasCodec struct{}

func (aliasCodec) MarshalTo(buf []byte, v *[]byte) (int, error) { return copy(buf, *v), nil }

func (aliasCodec) Unmarshal(data []byte, v *[]byte) error {
	*v = data
	return nil
}

func contents(t *testing.T, dir string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "v"))
	must(t, err)
	return data
}

func TestFileHasTheDocumentedLayout(t *testing.T) {
	dir := t.TempDir()
	v := open[[3]byte](t, dir)
	order := binary.NativeEndian
	file := contents(t, dir)
	if len(file) != 296+4*3 || reflect.TypeFor[header]().Size() != 296 || order.Uint32(file) != 1 ||
		string(file[4:12]) != "9283996\x00" || order.Uint64(file[256:]) != 0x0FFFFFFFFFFF0000 {
		t.Fatalf("a new file is %x", file)
	}
	for n, buffer := range []int{1, 0, 1} {
		value := [3]byte{1, 2, byte(n)}
		before := bootClock()
		must(t, v.Write(&value))
		after, file := bootClock(), contents(t, dir)
		if order.Uint64(file[256:]) != uint64(buffer)<<60|0x0FFFFFFFFFFF0000 || [3]byte(file[296+3*buffer:]) != value {
			t.Errorf("after write %d: %x", n, file[256:])
		}
		if at := Stamp(order.Uint64(file[264+8*buffer:])).SinceBoot(); at < before-time.Second || at > after {
			t.Errorf("stamp %v of a write between %v and %v", at, before, after)
		}
	}
	entries, err := os.ReadDir(dir)
	must(t, err)
	if info, err := entries[0].Info(); err != nil || len(entries) != 1 || info.Mode() != 0o600 {
		t.Errorf("files %v, mode %v, error %v", entries, info.Mode(), err)
	}
}

func roundTrip[T any](size int, value T, opts ...Option) func(*testing.T) {
	return func(t *testing.T) {
		dir := t.TempDir()
		writer, reader := open[T](t, dir, opts...), open[T](t, dir, opts...)
		if writer.Size() != size {
			t.Errorf("size %d, want %d", writer.Size(), size)
		}
		for range 2 { // into an aligned buffer and one that may not be
			must(t, writer.Write(&value))
			must(t, reader.Borrow(func(borrowed *T, _ Stamp) error {
				if diff := cmp.Diff([]T{value, value}, []T{read(t, reader), *borrowed}); diff != "" {
					t.Error(diff)
				}
				return nil
			}))
		}
	}
}

func TestEncodings(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"number": roundTrip(8, 1.5),
		"packed": roundTrip(12, padded{true, 2, "abc"}),
		"native": roundTrip(12, struct{ A, B, C int32 }{1, 2, 3}, Native()),
		"padding": roundTrip(8, struct {
			A uint8
			B int32
		}{1, 2}, Native()),
		"big endian":               roundTrip(4, uint32(1), Packed(cdr.BigEndian)),
		"CDR":                      roundTrip(4+100, scan{"laser", []float32{1, 2}}, CDR(), Capacity(100)),
		"bounded CDR":              roundTrip(4+4+4+8, bounded{"seven77"}, CDR(cdr.XCDR2)),
		"slice tail":               roundTrip(20, packet{1, []int16{2, 3}}, Capacity(20)),
		"bounded string tail":      roundTrip(7, bounded{"four"}),
		"capacity of a fixed size": roundTrip(8, 1.5, Capacity(100)),
		"codec":                    roundTrip(4+3, []byte("abc"), WithCodec[[]byte](aliasCodec{}), Capacity(3)),
		"fixed codec":              roundTrip(8, int64(-7), WithCodec[int64](hookedCodec(func() error { return nil }))),
	} {
		t.Run(name, test)
	}
}

func TestByteOrderIsHonoured(t *testing.T) {
	for order, want := range map[cdr.Option]string{cdr.BigEndian: "\x01\x02", cdr.LittleEndian: "\x02\x01"} {
		dir := t.TempDir()
		must(t, open[uint16](t, dir, Packed(order)).Write(new(uint16(0x0102))))
		if got := read(t, open[[2]byte](t, dir)); string(got[:]) != want {
			t.Errorf("stored %x, want %x", got, want)
		}
	}
}

func TestReadGivesTheLastWrite(t *testing.T) {
	dir := t.TempDir()
	handles := []*Variable[scan]{open[scan](t, dir, CDR(), Capacity(64)), open[scan](t, dir, CDR(), Capacity(64))}
	var last, got scan
	must(t, handles[0].Write(&last))
	rapid.Check(t, func(t *rapid.T) {
		next := scan{rapid.StringMatching("[a-z]*").Draw(t, "frame"), rapid.SliceOf(rapid.Float32()).Draw(t, "ranges")}
		size, _ := cdr.Size(&next)
		writer := rapid.IntRange(0, 1).Draw(t, "writer")
		if err := handles[writer].Write(&next); size <= 64 && err == nil {
			last = next
		} else if size <= 64 || !errors.Is(err, io.ErrShortBuffer) || !strings.Contains(err.Error(), "ipc.Capacity(64)") {
			t.Fatalf("write of %d bytes: %v", size, err)
		}
		if err := handles[1-writer].Read(&got); err != nil || !cmp.Equal(last, got, cmpopts.EquateEmpty()) {
			t.Fatalf("read %v, %v; want %v", got, err, last)
		}
	})
}

func TestReadKeepsNoPointerIntoSharedMemory(t *testing.T) {
	for name, option := range map[string]Option{"codec": WithCodec[[]byte](aliasCodec{}), "ZeroCopy": CDR(cdr.ZeroCopy)} {
		v := open[[]byte](t, t.TempDir(), option, Capacity(32))
		must(t, v.Write(new([]byte("first"))))
		got := read(t, v)
		for range buffers {
			must(t, v.Write(new([]byte("later"))))
		}
		if string(got) != "first" {
			t.Errorf("%s: a value that was read became %q", name, got)
		}
	}
}

func TestBorrowDoesNotCopy(t *testing.T) {
	array, slice := open[[4]byte](t, t.TempDir()), open[[]byte](t, t.TempDir(), CDR(), Capacity(1000))
	must(t, errors.Join(array.Write(new([4]byte)), slice.Write(new(make([]byte, 500)))))
	inPlace := func(first, want *byte) error {
		if first != want {
			return errors.New("the value is a copy")
		}
		return nil
	}
	must(t, array.Borrow(func(v *[4]byte, _ Stamp) error { return inPlace(&v[0], &array.store.data[1][0]) }))
	must(t, slice.Borrow(func(v *[]byte, _ Stamp) error { return inPlace(&(*v)[0], &slice.store.data[1][12]) }))
	must(t, slice.BorrowBytes(func(b []byte, _ Stamp) error { return inPlace(&b[0], &slice.store.data[1][4]) }))
}

func TestNeverWrittenIsNotZero(t *testing.T) {
	v, value := open[int32](t, t.TempDir()), int32(5)
	wantError(t, v.Read(&value), ErrNotWritten)
	_, err := v.Age()
	wantError(t, err, ErrNotWritten)
	if value != 5 {
		t.Errorf("a failed read stored %d", value)
	}
	start := time.Now()
	must(t, v.Write(new(int32(0))))
	time.Sleep(5 * time.Millisecond)
	if age, err := v.Age(); err != nil || age < 4*time.Millisecond || age > time.Since(start)+time.Second || read(t, v) != 0 {
		t.Errorf("age %v, error %v, value %d", age, err, read(t, v))
	}
}

func TestStampsIgnoreAFakeClock(t *testing.T) {
	v := open[int32](t, t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		before := bootClock()
		must(t, v.Write(new(int32(1))))
		stamp, err := v.ReadStamped(new(int32))
		if at := stamp.SinceBoot(); err != nil || at < before-time.Second || at > bootClock() {
			t.Errorf("stamp %v of a write after %v, error %v", at, before, err)
		}
	})
}

func TestWait(t *testing.T) {
	dir := t.TempDir()
	writer, reader := open[int32](t, dir), open[int32](t, dir)
	var stamp Stamp
	var got int32
	for want := range int32(3) {
		same, err := reader.Wait(within(t, 5*time.Millisecond), stamp, &got)
		wantError(t, err, context.DeadlineExceeded)
		time.AfterFunc(time.Millisecond, func() { _ = writer.Write(&want) })
		stamp, err = reader.Wait(within(t, patience), same, &got)
		if err != nil || got != want || stamp <= same {
			t.Fatalf("got %d at %x after %x, error %v; want %d", got, stamp, same, err, want)
		}
	}
	time.AfterFunc(time.Millisecond, func() { _ = reader.Close() })
	_, err := reader.Wait(within(t, patience), stamp, &got)
	wantError(t, err, ErrClosed)
}

func TestWriteSupersedesAStampFromTheFuture(t *testing.T) {
	for _, future := range []Stamp{now() + 3600<<32, 1<<64 - 1} {
		v := open[int32](t, t.TempDir())
		v.store.stamps[0] = uint64(future)
		must(t, v.Write(new(int32(1))))
		if got := read(t, v); got != 1 {
			t.Errorf("after stamp %x: read %d", future, got)
		}
	}
}

func TestFailedCodecsAndPanicsGiveTheBufferBack(t *testing.T) {
	var hook func() error
	v := open[int64](t, t.TempDir(), WithCodec[int64](hookedCodec(func() error { return hook() })))
	hook = func() error { return nil }
	must(t, v.Write(new(int64(1))))
	for _, hook = range []func() error{func() error { return io.EOF }, func() error { panic(io.EOF) }} {
		for _, op := range []func(*int64) error{v.Write, v.Read, func(*int64) error { return v.Borrow(nil) }} {
			err := func() (err error) {
				defer func() {
					if cause := recover(); cause != nil {
						err = cause.(error)
					}
				}()
				return op(new(int64(2)))
			}()
			wantError(t, err, io.EOF)
			wantAtRest(t, v)
		}
	}
	if hook = func() error { return nil }; read(t, v) != 1 {
		t.Error("a failed write was published")
	}
}

func TestReadersWaitForRoom(t *testing.T) {
	v := open[int32](t, t.TempDir(), Timeout(20*time.Millisecond))
	must(t, v.Write(new(int32(1))))
	depth := 0
	var nest func(*int32, Stamp) error
	nest = func(*int32, Stamp) error {
		depth++
		err := v.Borrow(nest)
		if depth == seats-1 {
			wantError(t, v.Close(), ErrBusy)
			depth++
		}
		return err
	}
	wantError(t, v.Borrow(nest), ErrBusy)
	if depth != seats {
		t.Errorf("%d readers fitted", depth)
	}
	wantError(t, v.Read(new(int32)), ErrClosed)
	wantAtRest(t, v)
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	plain, packed := open[[8]int64](t, t.TempDir()), open[padded](t, t.TempDir())
	type unborrowed scan // other tests borrow a scan, which ends the reuse of its fields
	varying, value := open[unborrowed](t, t.TempDir(), CDR(), Capacity(100)), unborrowed{"laser", []float32{1}}
	var a [8]int64
	var p padded
	if allocs := testing.AllocsPerRun(100, func() {
		must(t, errors.Join(plain.Write(&a), plain.Read(&a), packed.Write(&p), packed.Read(&p),
			varying.Write(&value), varying.Read(&value), plain.Borrow(func(*[8]int64, Stamp) error { return nil })))
	}); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestOpenRefuses(t *testing.T) {
	dir := t.TempDir()
	open[int32](t, dir, Label("metres"))
	must(t, errors.Join(
		os.Symlink("v", filepath.Join(dir, "link")), makeFIFO(filepath.Join(dir, "fifo")),
		os.WriteFile(filepath.Join(dir, "old"), make([]byte, 40+4*100), 0o600),
		os.WriteFile(filepath.Join(dir, "short"), []byte("x"), 0o600),
		os.WriteFile(filepath.Join(dir, "junk"), bytes.Repeat([]byte("x"), 296+4*4), 0o600)))
	for _, c := range []struct {
		err  error
		is   error
		says string
	}{
		{refusal[int32](dir, ""), ErrName, "plain name"},
		{refusal[int32](dir, ".."), ErrName, "not a path"},
		{refusal[int32](dir, "//"), ErrName, "plain name"},
		{refusal[int32](dir, "/.."), ErrName, "not a path"},
		{refusal[int32](dir, "/dev/shm/v"), ErrName, "not a path"},
		{refusal[int32](dir, "a/b"), ErrName, "not a path"},
		{refusal[int32](dir, strings.Repeat("n", 256)), ErrName, "limit of 255"},
		{refusal[int64](dir, "v"), ErrMismatch, "4 bytes, not 8"},
		{refusal[float32](dir, "v", Label("seconds")), ErrMismatch, "label"},
		{refusal[[100]byte](dir, "old"), ErrMismatch, "without a version hash"},
		{refusal[int32](dir, "short"), ErrMismatch, "1 bytes"},
		{refusal[int32](dir, "junk"), ErrMismatch, "not a Robot-IPC variable"},
		{refusal[int32](dir, "link"), nil, "symbolic link"},
		{refusal[int32](dir, "fifo"), nil, "wrong kind"},
		{refusal[scan](dir, "new"), nil, "ipc.CDR"},
		{refusal[packet](dir, "new"), nil, "ipc.Capacity"},
		{refusal[scan](dir, "new", CDR()), nil, "ipc.Capacity"},
		{refusal[scan](dir, "new", CDR(), Capacity(-1)), nil, "-1 bytes"},
		{refusal[[]byte](dir, "new", WithCodec[[]byte](aliasCodec{})), nil, "ipc.Capacity"},
		{refusal[int32](dir, "new", WithCodec[[]byte](aliasCodec{})), ErrMismatch, "another type"},
		{refusal[int32](dir, "new", Version(strings.Repeat("a", 41))), nil, "git hash"},
		{refusal[int32](dir, "new", JoinOnly(within(t, time.Millisecond))), context.DeadlineExceeded, "no such file"},
	} {
		if c.err == nil || c.is != nil && !errors.Is(c.err, c.is) || !strings.Contains(c.err.Error(), c.says) {
			t.Errorf("got %v, want %v and %q", c.err, c.is, c.says)
		}
	}
	wantError(t, RemoveVariable("new", Dir(dir)), fs.ErrNotExist)
}

func refusal[T any](dir, name string, opts ...Option) error {
	v, err := OpenVariable[T](name, append(opts, Dir(dir))...)
	if err == nil {
		_ = v.Close()
	}
	return err
}

func TestLeadingSlashesAreDropped(t *testing.T) {
	dir := t.TempDir()
	slashed, err := OpenVariable[int32]("//v", Dir(dir))
	must(t, err)
	must(t, errors.Join(slashed.Write(new(int32(4))), slashed.Close()))
	if got := read(t, open[int32](t, dir)); got != 4 {
		t.Errorf("read %d, want 4", got)
	}
	must(t, RemoveVariable("/v", Dir(dir)))

	serve(t, dir, handleEcho)
	c, err := OpenCaller[echo, uint64]("/f", Dir(dir))
	must(t, err)
	wantEcho(t, c, 1)
	must(t, c.Close())
}

func TestAnotherUsersFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	open[int32](t, dir)
	other := os.Geteuid() + 1
	if os.Chown(filepath.Join(dir, "v"), other, -1) != nil {
		t.Skip("may not give a file away")
	}
	wantError(t, refusal[int32](dir, "v"), fs.ErrPermission)
	must(t, refusal[int32](dir, "v", Owner(other)))
}

func TestVersion(t *testing.T) {
	t.Setenv(VersionEnv, "abcdef123")
	for want, opts := range map[string][]Option{"abcdef123": nil, "unknown": {Version("unknown")}} {
		dir := t.TempDir()
		open[int32](t, dir, opts...)
		open[int32](t, dir, Version("joiner"))
		if got, _, _ := strings.Cut(string(contents(t, dir)[4:]), "\x00"); got != want {
			t.Errorf("version %q, want %q", got, want)
		}
	}
}

func TestOpenersRaceToOneVariable(t *testing.T) {
	dir := t.TempDir()
	handles, errs := make([]*Variable[int32], 8), make([]error, 8)
	var all sync.WaitGroup
	for i := range handles {
		opts := []Option{Dir(dir), JoinOnly(within(t, patience))}[:2-i%2]
		all.Go(func() { handles[i], errs[i] = OpenVariable[int32]("v", opts...) })
	}
	all.Wait()
	must(t, errors.Join(append(errs, handles[0].Write(new(int32(7))))...))
	for _, v := range handles {
		if got := read(t, v); got != 7 {
			t.Errorf("read %d, want 7", got)
		}
		must(t, v.Close())
	}
}

func TestUnfinishedFileIsAdoptedOnlyWhenItsCreatorIsGone(t *testing.T) {
	for _, length := range []int64{0, 296 + 4*4} {
		dir := t.TempDir()
		creator, err := os.Create(filepath.Join(dir, "v"))
		must(t, errors.Join(err, creator.Truncate(length)))
		wantError(t, refusal[int32](dir, "v", Timeout(10*time.Millisecond)), ErrBusy)
		must(t, creator.Close())
		must(t, open[int32](t, dir, Timeout(100*time.Millisecond)).Write(new(int32)))
	}
}

func TestCloseLeavesTheValueAndRemoveTheName(t *testing.T) {
	name := filepath.Base(filepath.Dir(t.TempDir())) // unique, for the real directory
	t.Cleanup(func() { _ = RemoveVariable(name) })
	v, err := OpenVariable[int32](name)
	must(t, err)
	must(t, errors.Join(v.Write(new(int32(3))), v.Close()))
	wantError(t, v.Write(new(int32)), ErrClosed)
	wantError(t, v.Close(), ErrClosed)
	if maps, err := os.ReadFile("/proc/self/maps"); err != nil || bytes.Contains(maps, []byte(name)) {
		t.Errorf("still mapped after Close, or %v", err)
	}

	v, err = OpenVariable[int32](name)
	must(t, err)
	_, before := os.Stat("/dev/shm/" + name)
	must(t, errors.Join(before, RemoveVariable(name)))
	_, after := os.Stat("/dev/shm/" + name)
	wantError(t, after, fs.ErrNotExist)
	if got := read(t, v); got != 3 {
		t.Errorf("read %d, want 3", got)
	}
	must(t, v.Close())
}

// FuzzHeader checks that nothing a broken peer leaves in the file crashes or hangs a user.
func FuzzHeader(f *testing.F) {
	f.Add(uint64(firstFlags), uint64(0), uint64(1), []byte{4, 0, 0, 0, 0, 1, 0, 0})
	f.Add(uint64(0xFFFFFFFFFFFFFFFF), uint64(1), uint64(1<<64-1), []byte{255, 255, 255, 255})
	f.Add(uint64(0), uint64(1<<63), uint64(1), []byte{})
	f.Add(uint64(0x0888888888880000), uint64(5), uint64(1), []byte{9})
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, flags, owner, stamp uint64, record []byte) {
		v := open[scan](t, dir, CDR(), Capacity(32), Timeout(0))
		must(t, RemoveVariable("v", Dir(dir)))
		s := v.store
		s.flags.Store(flags)
		for seat := 1; seat < seats; seat++ {
			s.owners[seat].Store(owner)
		}
		for i := range buffers {
			s.stamps[i] = stamp
			copy(s.data[i], record)
		}
		var got scan
		_ = v.Read(&got)
		if want := (scan{"a", []float32{1}}); v.Write(&want) == nil && v.Read(&got) == nil && !cmp.Equal(want, got) {
			t.Errorf("wrote %v and read %v", want, got)
		}
	})
}
