package bag

import (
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
func (b *batch) size() int { return len(b.data) + len(b.inflated) + len(b.messages)*messageSize }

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

// detach gives each payload its own memory, so that a message which is kept holds on to
// no other. It is quickest here, where the bytes are still in this core's cache.
func (b *batch) detach() {
	for i := range b.messages {
		b.messages[i].Data = slices.Clone(b.messages[i].Data)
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
