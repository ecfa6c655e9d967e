package bag

import (
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/cdr/cdr"
)

// Messages yields the selected messages in log-time order. Equal times keep the order
// of the files, and then that within a file. Each message is the caller's to keep,
// unless [Borrow] is given.
func (b *Bag) Messages(filters ...Filter) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		s, err := b.selection(filters)
		if err != nil {
			yield(Message{}, err)
			return
		}
		if s.limit <= 0 {
			return
		}
		err = newMerger(b, s).run(b.progressIn(s), func(m *Message, err error) bool {
			if err != nil {
				return yield(Message{}, err)
			}
			s.limit--
			return yield(*m, nil) && s.limit > 0
		})
		switch {
		case errors.Is(err, errStopped):
		case err != nil:
			yield(Message{}, err)
		default:
			for _, err := range b.closingFaults(s) {
				if !yield(Message{}, err) {
					return
				}
			}
		}
	}
}

// progressIn returns the function that reports a log time as a share of the selected ones.
func (b *Bag) progressIn(s *selection) func(time.Time) {
	if s.isQuiet {
		return func(time.Time) {}
	}
	first, last := b.TimeRange()
	first = slices.MaxFunc([]time.Time{first, s.start}, time.Time.Compare)
	last = slices.MinFunc([]time.Time{last, s.end}, time.Time.Compare)
	return func(at time.Time) {
		b.options.progress(min(1, max(0, float64(at.Sub(first))/float64(max(1, last.Sub(first))))))
	}
}

// closingFaults returns what a read says after its last message.
func (b *Bag) closingFaults(s *selection) []error {
	faults := slices.Clone(b.faults)
	for _, file := range b.files {
		if err := file.verify(s); err != nil {
			faults = append(faults, inFile(file.name, err))
		}
	}
	return faults
}

// Record is a decoded message.
type Record[T any] struct {
	LogTime, PublishTime time.Time
	Value                T
}

// Read yields the messages of a topic in log-time order, decoded as [Message.Unmarshal]
// does. Each record is the caller's to keep. A channel that cannot be read into T gives
// one error, and a bad payload one of its own.
func (b *Bag) Read[T any](topic string, filters ...Filter) iter.Seq2[Record[T], error] {
	// Under ZeroCopy a record points into its payload, which must then last.
	borrows := !slices.Contains(b.options.cdr, cdr.ZeroCopy)
	filters = append(slices.Clip(filters), Topics(topic), func(s *selection) { s.borrows = borrows })
	return func(yield func(Record[T], error) bool) {
		refused := map[*Channel]bool{}
		var r Record[T]
		for m, err := range b.Messages(filters...) {
			if refused[m.Channel] {
				continue
			}
			r = Record[T]{LogTime: m.LogTime, PublishTime: m.PublishTime}
			if err == nil {
				err = m.Unmarshal(&r.Value)
			}
			if err != nil && m.Channel != nil {
				_, typeErr := codecFor[T](m.Channel)
				refused[m.Channel] = typeErr != nil
			}
			if !yield(r, err) {
				return
			}
		}
	}
}
