package echo

import (
	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/dynamic"
)

// job is some messages that one goroutine turns into text.
type job struct {
	items    []item
	payloads []byte
	size     int // of the payloads, and something for each item

	text   []byte
	faults []badPayload
	done   chan struct{}

	values map[*format]*dynamic.Value // reused from message to message
}

type item struct {
	bag.Message
	format *format
}

type badPayload struct {
	topic string
	err   error
}

func newJob() *job {
	return &job{done: make(chan struct{}, 1), values: map[*format]*dynamic.Value{}}
}

func (j *job) add(m *bag.Message, f *format) {
	const itemSize = 64
	start := len(j.payloads)
	j.payloads = append(j.payloads, m.Data...)
	j.items = append(j.items, item{*m, f})
	j.items[len(j.items)-1].Data = j.payloads[start:]
	j.size += len(m.Data) + itemSize
}

func (j *job) run() {
	for i := range j.items {
		it := &j.items[i]
		text, err := it.format.append(j.text, &it.Message, j.valueFor(it.format))
		if err != nil {
			j.faults = append(j.faults, badPayload{it.Topic, it.Fault(err)})
			continue
		}
		j.text = text
	}
	j.done <- struct{}{}
}

func (j *job) valueFor(f *format) *dynamic.Value {
	if f.fields == nil {
		return nil
	}
	if j.values[f] == nil {
		j.values[f] = new(dynamic.Value)
	}
	return j.values[f]
}

func (j *job) reset() {
	j.items, j.payloads, j.size, j.text, j.faults = j.items[:0], j.payloads[:0], 0, j.text[:0], nil
	clear(j.values)
}
