package alloc_test

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/unsafe"
)

func TestPiecesAreAlignedAndApart(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, following := range []uintptr{0, 1, 40, alloc.BlockSize, 1 << 30} {
		var block alloc.Block
		pieces := make([][]byte, 250)
		for i := range pieces {
			size, mask := 1+r.IntN(1+r.IntN(alloc.MaxPiece)), uintptr(1)<<r.IntN(4)-1
			p := block.Take(uintptr(size), mask, following)
			if uintptr(p)&mask != 0 || block.Room+uintptr(size) > alloc.BlockSize {
				t.Fatalf("%d bytes with mask %d lie at %p, after %d of room", size, mask, p, block.Room)
			}
			pieces[i] = unsafe.Bytes(p, size)
			copy(pieces[i], bytes.Repeat([]byte{byte(i + 1)}, size))
			if block.Room > 0 {
				clear(unsafe.Bytes(block.Next(block.Room), int(block.Room))) // as anyone may
			}
		}
		runtime.GC()
		for i, piece := range pieces {
			if bytes.Count(piece, []byte{byte(i + 1)}) != len(piece) {
				t.Fatalf("with %d following, piece %d became %x", following, i, piece)
			}
		}
	}
}

func TestABlockIsSizedForWhatFollows(t *testing.T) {
	for _, tt := range []struct{ size, following, leastRoom, mostRoom uintptr }{
		{8, 0, 0, 0},
		{5, 0, 0, 7},
		{5, 20, 20, 27},
		{alloc.MaxPiece, 1 << 30, alloc.BlockSize - alloc.MaxPiece, alloc.BlockSize - alloc.MaxPiece},
	} {
		var block alloc.Block
		block.Take(tt.size, 0, tt.following)
		if block.Room < tt.leastRoom || block.Room > tt.mostRoom {
			t.Errorf("%+v: room for %d", tt, block.Room)
		}
		if room := block.Room; room > 0 && block.Next(room) != block.Take(room, 0, 0) {
			t.Errorf("%+v: the next piece is not where Next said", tt)
		}
	}
}

// extent is some bytes of an arena.
type extent struct{ start, size int }

func (a extent) meets(b extent) bool { return a.start < b.start+b.size && b.start < a.start+a.size }

// arena is on the heap, as claimed memory is.
var arena = make([]byte, 8<<20)

func overlaps(claims *alloc.Claims, root extent, claimed []extent) bool {
	for i, e := range claimed {
		if p := unsafe.Base(arena[e.start:]); i%2 == 0 || !claims.TryAdd(p, uintptr(e.size)) {
			claims.Add(p, uintptr(e.size))
		}
	}
	return claims.Overlap(unsafe.Base(arena[root.start:]), uintptr(root.size))
}

func TestOverlap(t *testing.T) {
	root := extent{100, 10}
	tests := []struct {
		name    string
		claimed []extent
		want    bool
	}{
		{"nothing", nil, false},
		{"neighbours", []extent{{0, 3}, {3, 1}, {4, 96}, {110, 1}}, false},
		{"the same", []extent{{0, 3}, {0, 3}}, true},
		{"one byte", []extent{{2, 3}, {0, 3}}, true},
		{"one within another", []extent{{0, 50}, {20, 1}}, true},
		{"the root's first byte", []extent{{99, 2}}, true},
		{"the root's last byte", []extent{{109, 1}}, true},
	}
	for _, tt := range tests {
		if got := overlaps(new(alloc.Claims), root, tt.claimed); got != tt.want {
			t.Errorf("%s: got %v", tt.name, got)
		}
	}
}

func TestOverlapAgreesWithComparingAllPairs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var claims alloc.Claims // one for all, so that what a round leaves would show
	outcomes := map[bool]int{}
	for round := range 3000 {
		// Extents lie in a row, and then one may move or grow: a fault must show among none.
		longest, gap, align := []int{4, 40, 530, 3000}[r.IntN(4)], []int{1, 9, 700}[r.IntN(3)], []int{1, 8}[r.IntN(2)]
		all, end := make([]extent, 2+r.IntN([]int{10, 40, 300}[r.IntN(3)])), 0
		for i := range all {
			all[i] = extent{(end + r.IntN(gap) + align - 1) &^ (align - 1), 1 + r.IntN(longest)}
			end = all[i].start + all[i].size
		}
		switch changed := &all[r.IntN(len(all))]; r.IntN(3) {
		case 0:
			changed.start = r.IntN(end)
		case 1:
			changed.size++
		}
		r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		want := false
		for i, e := range all {
			want = want || slices.ContainsFunc(all[:i], e.meets)
		}
		if got := overlaps(&claims, all[0], all[1:]); got != want || !claims.Empty() {
			t.Fatalf("round %d: got %v, want %v, for %v", round, got, want, all)
		}
		outcomes[want]++
	}
	if min(outcomes[false], outcomes[true]) < 500 {
		t.Errorf("the outcomes are lopsided: %v", outcomes)
	}
}

func TestLedger(t *testing.T) {
	type (
		point struct {
			XY [2]float32
			ID uint32
		}
		cloud   struct{}
		header  struct{}
		scan    struct{}
		unknown struct{}
	)
	in := func(root, owner, leaf any) alloc.Place {
		return alloc.Place{Root: reflect.TypeOf(root), Owner: reflect.TypeOf(owner), Field: reflect.TypeOf(leaf), Leaf: reflect.TypeOf(leaf)}
	}
	points := in(cloud{}, header{}, []point{})
	rows := points
	rows.Field = reflect.TypeFor[[][]point]()
	tests := []struct {
		name            string
		borrower, other alloc.Place
		want            bool
	}{
		{"the same place", points, points, true},
		{"a like slice of the same message", points, in(cloud{}, unknown{}, []point{}), true},
		{"the same struct in another message", points, in(scan{}, header{}, []point{}), true},
		{"the slice decoded alone", rows, in([]point{}, nil, []point{}), true},
		{"the field decoded alone", rows, in([][]point{}, nil, []point{}), true},
		{"a pointer to an element", points, in(cloud{}, cloud{}, new(point)), true},
		{"a pointer to an element's field", points, in(cloud{}, cloud{}, new(uint32)), true},
		{"a pointer to some elements", points, in(cloud{}, cloud{}, new([3]point)), true},
		{"a slice of an element's array", points, in(cloud{}, cloud{}, []float32{}), true},
		{"another string", in(cloud{}, header{}, ""), in(cloud{}, cloud{}, ""), true},
		{"a slice of something else", points, in(cloud{}, header{}, []byte{}), false},
		{"a pointer to something else", points, in(cloud{}, header{}, new(int64)), false},
		{"a string beside a slice", points, in(cloud{}, header{}, ""), false},
		{"a slice beside a string", in(cloud{}, header{}, ""), in(cloud{}, header{}, []byte{}), false},
		{"another message", points, in(scan{}, scan{}, []point{}), false},
		{"two messages that are no structs", in([]string{}, nil, ""), in([2]string{}, nil, ""), false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var ledger, late, unrelated alloc.Ledger
			early := ledger.Account(tt.other)
			if early.MayHoldPacket() {
				t.Error("it may hold a packet before any was borrowed")
			}
			ledger.Account(tt.borrower).Borrow()
			late.Account(tt.borrower).Borrow()
			if a, b := early.MayHoldPacket(), late.Account(tt.other).MayHoldPacket(); a != tt.want || b != tt.want {
				t.Errorf("got %v if opened before the borrowing and %v if after, want %v", a, b, tt.want)
			}
			if unrelated.Account(tt.other).MayHoldPacket() {
				t.Error("another ledger knows of it")
			}
		})
	}
}

func TestEveryBorrowerSeesItsBorrowing(t *testing.T) {
	var ledger alloc.Ledger
	var wait sync.WaitGroup
	for range 4 {
		wait.Go(func() {
			for length := range 100 {
				text := reflect.TypeFor[string]()
				account := ledger.Account(alloc.Place{Root: reflect.ArrayOf(length, text), Field: text, Leaf: text})
				account.Borrow()
				if !account.MayHoldPacket() {
					t.Errorf("place %d holds no packet after Borrow", length)
				}
			}
		})
	}
	wait.Wait()
}
