package bag

import (
	"fmt"
	"time"

	"github.com/cdr/cdr/dynamic"
)

// Message is a recorded message, still serialized.
type Message struct {
	Topic   string
	Channel *Channel
	// LogTime is when the recorder got the message. PublishTime is the same unless the
	// recording tells.
	LogTime, PublishTime time.Time
	// Sequence is the publisher's or the recorder's count, or 0.
	Sequence uint32
	// Data is the payload, with its encapsulation header.
	Data []byte
}

// Unmarshal decodes the message into v by member name, as [cdr.ForWriter] does, so T may
// have just the fields that are needed. If the type has no definition, T will do in its
// place if it bears the type's name.
func (m Message) Unmarshal[T any](v *T) error {
	codec, err := codecFor[T](m.Channel)
	if err != nil {
		return err
	}
	return m.Fault(codec.Unmarshal(m.Data, v))
}

// Decode returns the message as a value that needs no Go type.
func (m Message) Decode() (dynamic.Value, error) {
	codec, err := m.Channel.Codec()
	if err != nil {
		return dynamic.Value{}, err
	}
	v, err := codec.Decode(m.Data)
	return v, m.Fault(err)
}

// AppendJSON appends the message's JSON, on one line.
func (m Message) AppendJSON(dst []byte) ([]byte, error) {
	codec, err := m.Channel.Codec()
	if err != nil {
		return dst, err
	}
	dst, err = codec.AppendJSON(dst, m.Data)
	return dst, m.Fault(err)
}

// Fault returns err with the message's topic and log time, or nil if err is.
func (m *Message) Fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bag: topic %q at %s: %w", m.Topic, AppendTime(nil, m.LogTime), err)
}
