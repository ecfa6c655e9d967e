package ipc

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

// block checks itself: its words all follow from the first two.
type block struct {
	Writer, Serial uint64
	Words          [30]uint64
}

func (b *block) fill(writer, serial uint64) {
	b.Writer, b.Serial = writer, serial
	for i := range b.Words {
		b.Words[i] = writer<<40 ^ serial*uint64(2*i+1)
	}
}

// auditor checks that values are whole and that time never runs backwards.
type auditor struct {
	stamp   Stamp
	serials map[uint64]uint64
	changes int
}

func (a *auditor) check(b *block, stamp Stamp) error {
	var want block
	want.fill(b.Writer, b.Serial)
	switch last := a.serials[b.Writer]; {
	case *b != want:
		return fmt.Errorf("torn: %x", *b)
	case b.Serial < last || stamp < a.stamp:
		return fmt.Errorf("value %d at %x follows %d at %x", b.Serial, stamp, last, a.stamp)
	case stamp != a.stamp:
		a.changes++
	}
	a.stamp, a.serials[b.Writer] = stamp, b.Serial
	return nil
}

// audit reads until ctx ends, and returns how many different values it saw.
func audit(ctx context.Context, v *Variable[block]) (int, error) {
	a := auditor{serials: map[uint64]uint64{}}
	for n := 0; ctx.Err() == nil; n++ {
		var b block
		stamp, err := v.ReadStamped(&b)
		if err == nil {
			err = errors.Join(a.check(&b, stamp), v.Borrow(a.check))
		}
		if err != nil && !errors.Is(err, ErrNotWritten) {
			return 0, err
		}
		if n%64 == 0 { // leave the writers some of the processor
			time.Sleep(time.Millisecond)
		}
	}
	return a.changes, nil
}

func readBlocks(ctx context.Context, dir Option, _ uint64) error {
	v, err := OpenVariable[block]("v", dir, Timeout(patience))
	if err != nil {
		return err
	}
	fmt.Println("ready")
	changes, err := audit(ctx, v)
	fmt.Println(changes)
	return err
}

// writeBlocks writes count values once its input ends, or with 0, values until then.
func writeBlocks(ctx context.Context, dir Option, count uint64) error {
	v, err := OpenVariable[block]("v", dir, Timeout(patience))
	if err != nil {
		return err
	}
	fmt.Println("ready")
	if count > 0 {
		<-ctx.Done()
	}
	var b block
	for serial, id := uint64(1), uint64(os.Getpid()); err == nil && (serial <= count || ctx.Err() == nil); serial++ {
		b.fill(id, serial)
		err = v.Write(&b)
	}
	return err
}

func borrowForever(ctx context.Context, dir Option, _ uint64) error {
	v, err := OpenVariable[int64]("v", dir)
	if err != nil {
		return err
	}
	return v.Borrow(func(*int64, Stamp) error {
		fmt.Println("holding")
		<-ctx.Done()
		return nil
	})
}

func writeForever(ctx context.Context, dir Option, _ uint64) error {
	v, err := OpenVariable[int64]("v", dir, WithCodec[int64](hookedCodec(func() error {
		fmt.Println("holding")
		<-ctx.Done()
		return ctx.Err()
	})))
	if err != nil {
		return err
	}
	return v.Write(new(int64))
}

func wantAtRest[T any](t *testing.T, v *Variable[T]) {
	t.Helper()
	if got := v.store.load().with(15, 0); got != firstFlags {
		t.Errorf("flags at rest are %#016x", uint64(got))
	}
}

// Only a writer on another processor can get between the steps of a read that holds nothing.
func TestQuickReadsNoticeWrites(t *testing.T) {
	type page [maxQuickSize / 8]uint64
	dir := t.TempDir()
	writer, reader := open[page](t, dir), open[page](t, dir)
	must(t, writer.Write(new(page)))
	ctx := within(t, 500*time.Millisecond)
	var writing sync.WaitGroup
	defer writing.Wait()
	writing.Go(func() {
		var pages [3]page // the buffers take turns, so each is given a new value
		for i := range len(pages[0]) {
			pages[1][i], pages[2][i] = 1, 2
		}
		for n := 0; ctx.Err() == nil; n++ {
			if err := writer.Write(&pages[n%len(pages)]); err != nil {
				t.Error(err)
			}
		}
	})
	for ctx.Err() == nil {
		if p := read(t, reader); !slices.Equal(p[1:], p[:len(p)-1]) {
			t.Fatalf("torn: %v", p)
		}
	}
}

func TestProcessesNeverSeeATornValue(t *testing.T) {
	const writers, readers, values = 4, 20, 1_000_000
	dir := t.TempDir()
	var reading, writing []*process
	for range writers {
		writing = append(writing, start(t, "write", dir, values/writers))
	}
	for range readers {
		reading = append(reading, start(t, "read", dir, 0))
	}
	for _, p := range writing {
		must(t, p.input.Close())
	}
	for _, p := range writing {
		must(t, p.cmd.Wait())
	}
	seen := 0
	for _, p := range reading {
		must(t, p.input.Close())
		n, err := strconv.Atoi(p.line(t))
		must(t, errors.Join(err, p.cmd.Wait()))
		seen += n
	}
	if seen <= 2*readers {
		t.Errorf("the readers saw only %d values, so they hardly met the writers", seen)
	}
	v := open[block](t, dir)
	if got := read(t, v).Serial; got != values/writers {
		t.Errorf("the last value is number %d of its writer", got)
	}
	wantAtRest(t, v)
}

func TestProcessesKilledAtRandom(t *testing.T) {
	dir := t.TempDir()
	v := open[block](t, dir)
	kinds := []string{"write", "read", "write", "read", "write", "read"}
	var running []*process
	for _, role := range kinds {
		running = append(running, start(t, role, dir, 0))
	}
	random := rand.New(rand.NewPCG(1, 2))
	var b block
	for serial := range uint64(60) {
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		i := random.IntN(len(running))
		running[i].kill(t)
		b.fill(0, serial)
		must(t, v.Write(&b))
		running[i] = start(t, kinds[i], dir, 0)
	}
	for _, p := range running {
		p.kill(t)
	}
	// With two handles open, only what the seats account for can be given back.
	wantAtRest(t, open[block](t, dir))
}

func TestKilledHoldersAreReclaimedAndLiveOnesAreNot(t *testing.T) {
	for _, role := range []string{"borrow", "stall"} {
		t.Run(role, func(t *testing.T) {
			dir := t.TempDir()
			v := open[int64](t, dir, Timeout(20*time.Millisecond))
			open[int64](t, dir)
			var holders []*process
			for n := range int64(3) {
				must(t, v.Write(&n))
				holders = append(holders, start(t, role, dir, 0))
			}
			if role == "borrow" {
				must(t, v.Write(new(int64(2))))
			}
			wantError(t, v.Write(new(int64(-1))), ErrBusy)
			if got := read(t, v); got != 2 {
				t.Errorf("read %d, want 2", got)
			}
			for _, p := range holders {
				p.kill(t)
			}
			must(t, v.Write(new(int64(3))))
			wantAtRest(t, v)
		})
	}
}

func TestReaderReclaimsForWritersThatCannot(t *testing.T) {
	dir := t.TempDir()
	v := open[int64](t, dir)
	holders := []*process{start(t, "stall", dir, 0), start(t, "stall", dir, 0), start(t, "stall", dir, 0)}
	for _, p := range holders {
		p.kill(t)
	}
	wantError(t, v.Read(new(int64)), ErrNotWritten)
	wantAtRest(t, v)
}

func TestGoroutinesShareHandles(t *testing.T) {
	dir := t.TempDir()
	var handles []*Variable[block]
	for range keptSeats + 2 {
		handles = append(handles, open[block](t, dir))
	}
	ctx := within(t, 200*time.Millisecond)
	var all sync.WaitGroup
	for id := range uint64(3 * len(handles)) {
		v := handles[id%uint64(len(handles))]
		all.Go(func() {
			if _, err := audit(ctx, v); err != nil {
				t.Error(err)
			}
		})
		all.Go(func() {
			var b block
			for serial := uint64(0); ctx.Err() == nil; serial++ {
				b.fill(id, serial)
				if err := v.Write(&b); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	wantAtRest(t, handles[0])
}

func TestCloseDuringUse(t *testing.T) {
	dir := t.TempDir()
	witness := open[block](t, dir)
	var first block
	first.fill(1, 1)
	must(t, witness.Write(&first))
	for range 10 {
		v := open[block](t, dir)
		var started, all sync.WaitGroup
		for _, op := range []func(*block) error{v.Read, v.Write, v.Read} {
			started.Add(1)
			all.Go(func() {
				started.Done()
				b := first
				err := op(&b)
				for ; err == nil && b == first; err = op(&b) {
				}
				if !errors.Is(err, ErrClosed) {
					t.Errorf("got %v and %x", err, b)
				}
			})
		}
		started.Wait()
		must(t, v.Close())
		all.Wait()
	}
	wantAtRest(t, open[block](t, dir))
}
