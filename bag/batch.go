package bag

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/cdr/cdr/bag/internal/fault"
	"github.com/cdr/cdr/bag/internal/unpack"
)

// batch is messages in log-time order, with the memory that they point into.
type batch struct {
	bag      *Bag
	messages []Message
	data     []byte // as the storage has it
	inflated []byte // payloads that were compressed one by one
	given    int    // bytes of the two that a message has taken over
	err      error  // why messages are missing
	hasMore  bool   // its part has further batches
}

var (
	batches     = sync.Pool{New: func() any { return new(batch) }}
	messageSize = int(reflect.TypeFor[Message]().Size())
)

func newBatch(bag *Bag) *batch {
	b := batches.Get().(*batch)
	*b = batch{bag: bag, messages: b.messages[:0], data: b.data[:0], inflated: b.inflated[:0]}
	return b
}

func (b *batch) free() {
	clear(b.messages)
	b.bag = nil
	batches.Put(b)
}

// size returns the memory that the batch needs.
func (b *batch) size() int {
	return len(b.data) + len(b.inflated) + b.given + len(b.messages)*messageSize
}

func (b *batch) add(m Message) error {
	limit := b.bag.options.maxMemory
	if len(b.messages) >= limit/messageSize {
		return fault.TooLarge("the list of its messages", limit)
	}
	// No CDR header starts as a zstd frame does, so a folder's metadata need not be there to tell.
	if unpack.IsZstd(m.Data) && (b.bag.compressesMessages || m.Channel.Encoding == cdrEncoding) {
		inflated, err := unpack.Zstd(b.inflated, m.Data, unpack.ZstdSize(m.Data), limit)
		if err != nil {
			return fmt.Errorf("the message of %q at %s: %w", m.Topic, AppendTime(nil, m.LogTime), err)
		}
		m.Data = slices.Clip(inflated[len(b.inflated):])
		b.inflated = inflated
	}
	b.messages = append(b.messages, m)
	return nil
}

// maxBlock is how many bytes of short payloads share an allocation.
const maxBlock = 4 << 10

// detach copies the payloads, so that a message which is kept does not hold on to its
// chunk. It is quickest here, where the bytes are still in this core's cache.
func (b *batch) detach() {
	var payloads [][]byte
	memory := cap(b.data) + cap(b.inflated)
	for rest := b.messages; len(rest) > 0; rest = rest[len(payloads):] {
		payloads = payloads[:0]
		size := 0
		for i := 0; i < len(rest) && (i == 0 || size+len(rest[i].Data) <= maxBlock); i++ {
			payloads, size = append(payloads, rest[i].Data), size+len(rest[i].Data)
		}
		if size > maxBlock && size > memory/2 { // a camera's frame, say, which may as well keep it all
			b.given, b.data, b.inflated = b.given+len(b.data)+len(b.inflated), nil, nil
			continue
		}
		block := bytes.Join(payloads, nil)
		for i, payload := range payloads {
			rest[i].Data, block = slices.Clip(block[:len(payload)]), block[len(payload):]
		}
	}
}

func (b *batch) sort() {
	for i := 1; i < len(b.messages); i++ {
		if b.messages[i].LogTime.Before(b.messages[i-1].LogTime) {
			slices.SortStableFunc(b.messages, func(x, y Message) int { return x.LogTime.Compare(y.LogTime) })
			return
		}
	}
}
