package bag

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cdr/cdr/internal/wire"
)

// Filter narrows a read, or changes how it yields. A message must pass every filter.
type Filter func(*selection)

// selection is what one read asks for.
type selection struct {
	topicLists [][]string
	channels   map[*Channel]bool
	start, end time.Time
	limit      int
	borrows    bool
	isQuiet    bool // it reports no progress
	// isWhole is set if every message is selected.
	isWhole bool
}

// Topics selects these topics, or all if there is none. A name may differ from the
// recorded one in its leading slash. One that the recording lacks is an [ErrTopic].
func Topics(names ...string) Filter {
	return func(s *selection) {
		if len(names) > 0 {
			s.topicLists = append(s.topicLists, names)
		}
	}
}

// Start selects the messages that were logged at t or later.
func Start(t time.Time) Filter {
	return func(s *selection) {
		if t.After(s.start) {
			s.start = t
		}
	}
}

// End selects the messages that were logged before t, or all if t is zero.
func End(t time.Time) Filter {
	return func(s *selection) {
		if t.Before(s.end) && !t.IsZero() {
			s.end = t
		}
	}
}

// Limit ends a read after count messages.
func Limit(count int) Filter { return func(s *selection) { s.limit = min(s.limit, count) } }

// Borrow spares [Bag.Messages] a copy of each payload. A message's Data is then valid
// only until the loop's body ends, and must not be changed.
func Borrow() Filter { return func(s *selection) { s.borrows = true } }

func quietly(s *selection) { s.isQuiet = true }

// endOfTime is later than any log time.
var endOfTime = timeOf(math.MaxUint64).Add(1)

func (b *Bag) selection(filters []Filter) (*selection, error) {
	s := &selection{channels: map[*Channel]bool{}, end: endOfTime, limit: math.MaxInt}
	for _, filter := range filters {
		filter(s)
	}
	for _, c := range b.channels {
		s.channels[c] = true
	}
	for _, names := range s.topicLists {
		listed := map[string]bool{}
		for _, name := range names {
			topic, err := b.findTopic(name)
			if err != nil {
				return nil, err
			}
			listed[topic] = true
		}
		for c := range s.channels {
			if !listed[c.Topic] {
				delete(s.channels, c)
			}
		}
	}
	s.isWhole = s.start.IsZero() && s.end.Equal(endOfTime) && len(s.channels) == len(b.channels)
	return s, nil
}

// overlaps reports whether any time from first to last is selected.
func (s *selection) overlaps(first, last time.Time) bool {
	return !last.Before(s.start) && first.Before(s.end)
}

// findTopic returns the recorded spelling of a topic's name.
func (b *Bag) findTopic(name string) (string, error) {
	bare := strings.TrimPrefix(name, "/")
	for _, spelling := range []string{name, "/" + bare, bare} {
		_, found := slices.BinarySearchFunc(b.channels, spelling, func(c *Channel, topic string) int { return strings.Compare(c.Topic, topic) })
		if found {
			return spelling, nil
		}
	}
	var all, similar []string
	for _, c := range b.channels {
		all = append(all, c.Topic)
		if strings.Contains(strings.ToLower(c.Topic), strings.ToLower(bare)) {
			similar = append(similar, c.Topic)
		}
	}
	if len(similar) > 0 {
		return "", wire.Errorf(ErrTopic, "bag: the recording has no topic %q; it does have %s", name, listTopics(similar))
	}
	return "", wire.Errorf(ErrTopic, "bag: the recording has no topic %q; it has %s", name, listTopics(all))
}

func listTopics(sorted []string) string {
	const most = 12
	sorted = slices.Compact(sorted)
	var quoted []string
	for _, topic := range sorted[:min(most, len(sorted))] {
		quoted = append(quoted, strconv.Quote(topic))
	}
	switch {
	case len(sorted) == 0:
		return "none"
	case len(sorted) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(sorted)-most)
	}
	return strings.Join(quoted, ", ")
}
