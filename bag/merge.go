package bag

import (
	"container/heap"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/cdr/cdr/bag/internal/fault"
)

// part is a stretch of a storage file that is read in log-time order: a chunk of an
// MCAP file, or a whole database. The times of parts may overlap.
type part struct {
	first time.Time // no message is earlier
	size  uint64    // about the memory of a batch
	// fill adds the next messages to an empty batch, and reports whether more follow.
	// It may be called on any goroutine.
	fill func(*batch) (more bool, err error)
	// close is nil for a part that has one batch, and can be read again.
	close func()
}

// cursor is a position in a part.
type cursor struct {
	part
	file *storageFile
	rank int       // orders equal times: by file, and then within it
	due  time.Time // that of the next message, or no later

	batch     *batch      // nil until the part is due
	next      int         // in the batch
	coming    chan *batch // a batch that is being read ahead
	isStarted bool
	wasParked bool
}

const (
	// Up to maxAhead parts are read ahead, on other cores, while they fit in aheadSize.
	maxAhead, aheadSize = 4, 12 << 20
	// Past parkSize, in more than parkCount batches, those that must wait are dropped.
	parkSize, parkCount = 32 << 20, 4
)

// merger yields the messages of many parts in log-time order. It reads a part only
// when its first time is near, so its memory depends on how many overlap.
type merger struct {
	bag     *Bag
	borrows bool
	queue   cursorHeap
	byFirst []*cursor // those not yet read ahead
	ahead   []*cursor // those read ahead, but not yet due
	held    int       // bytes in the batches that cursors have
	holders int
}

func newMerger(b *Bag, s *selection) *merger {
	m := &merger{bag: b, borrows: s.borrows}
	for _, file := range b.files {
		for _, p := range file.parts(s) {
			m.queue = append(m.queue, &cursor{part: p, file: file, rank: len(m.queue), due: p.first})
		}
	}
	slices.SortFunc(m.queue, compareCursors) // which makes it a heap
	m.byFirst = slices.Clone(m.queue)
	return m
}

var errStopped = errors.New("the loop has ended")

// run calls yield with each message, or with an error in place of those that are lost.
// It returns errStopped if yield does not want more.
func (m *merger) run(progress func(time.Time), yield func(*Message, error) bool) error {
	defer m.close()
	for len(m.queue) > 0 {
		c := m.queue[0]
		switch {
		case c.batch == nil:
			progress(c.due)
			if err := m.open(c); err != nil {
				return err
			}
		case !yield(&c.batch.messages[c.next], nil):
			return errStopped
		default:
			c.next++
		}
		if c.next < len(c.batch.messages) {
			m.requeue(c)
		} else if err := m.finishBatch(c); err != nil && !yield(nil, err) {
			return errStopped
		}
	}
	return nil
}

// open gives the first cursor its next batch.
func (m *merger) open(c *cursor) error {
	c.isStarted = true
	m.readAhead()
	if c.coming == nil {
		c.batch = m.read(c)
	} else {
		c.batch, c.coming = <-c.coming, nil
	}
	if c.batch.hasMore {
		m.startReading(c)
	}
	m.held += c.batch.size()
	m.holders++
	if limit := m.bag.options.maxMemory; m.holders > 1 && m.held > limit {
		return inFile(c.file.name, fault.TooLarge("the chunks whose times overlap", limit))
	}
	return nil
}

func (m *merger) read(c *cursor) *batch {
	b := newBatch(m.bag)
	b.hasMore, b.err = c.fill(b)
	if !m.borrows {
		b.detach()
	}
	return b
}

func (m *merger) startReading(c *cursor) {
	coming := make(chan *batch, 1)
	c.coming = coming
	go func() { coming <- m.read(c) }()
}

func (m *merger) readAhead() {
	m.ahead = slices.DeleteFunc(m.ahead, func(c *cursor) bool { return c.isStarted })
	room := uint64(aheadSize)
	for _, c := range m.ahead {
		room -= c.size
	}
	for ; len(m.byFirst) > 0; m.byFirst = m.byFirst[1:] {
		c := m.byFirst[0]
		if c.isStarted {
			continue
		}
		if cores := runtime.GOMAXPROCS(0); cores == 1 || len(m.ahead) >= min(cores, maxAhead) || c.size > room {
			return
		}
		room -= c.size
		m.ahead = append(m.ahead, c)
		m.startReading(c)
	}
}

// requeue moves the first cursor to the place of its next message.
//
// A stray early time in every chunk would have all of them in memory at once. So when
// memory is short, a chunk that must wait is dropped, and read again when it is due.
// That happens once to a chunk at most, which keeps the time linear.
func (m *merger) requeue(c *cursor) {
	c.due = c.batch.messages[c.next].LogTime
	if m.queue.isFirst(c.due) {
		return
	}
	heap.Fix(&m.queue, 0)
	if m.held > parkSize && m.holders > parkCount && m.queue[0] != c && c.close == nil && !c.wasParked {
		c.wasParked = true
		m.release(c)
	}
}

// finishBatch moves the first cursor past its batch, and returns what that lacked.
func (m *merger) finishBatch(c *cursor) error {
	err, hasMore := c.batch.err, c.batch.hasMore
	m.release(c)
	c.next = 0
	if !hasMore {
		heap.Pop(&m.queue)
		c.end()
	}
	return inFile(c.file.name, err)
}

func (m *merger) release(c *cursor) {
	m.held -= c.batch.size()
	m.holders--
	c.batch.free()
	c.batch = nil
}

// close waits for what is read ahead, so that no goroutine outlives the loop.
func (m *merger) close() {
	for _, c := range m.queue {
		c.end()
	}
}

func (c *cursor) end() {
	if c.coming != nil {
		(<-c.coming).free()
	}
	if c.close != nil {
		c.close()
	}
}

func compareCursors(a, b *cursor) int {
	if order := a.due.Compare(b.due); order != 0 {
		return order
	}
	return a.rank - b.rank
}

type cursorHeap []*cursor

// isFirst reports whether a time precedes all cursors but the first. It mostly does, and
// this is quicker than asking package heap.
func (h cursorHeap) isFirst(t time.Time) bool {
	return (len(h) < 2 || t.Before(h[1].due)) && (len(h) < 3 || t.Before(h[2].due))
}

func (h cursorHeap) Len() int           { return len(h) }
func (h cursorHeap) Less(i, j int) bool { return compareCursors(h[i], h[j]) < 0 }
func (h cursorHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *cursorHeap) Push(c any)        { *h = append(*h, c.(*cursor)) }

func (h *cursorHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
