package bag

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/rosmsg"
)

const (
	cdrEncoding = "cdr"
	// The keys of a channel's metadata that rosbag2 reads.
	qosKey, hashKey = "offered_qos_profiles", "topic_type_hash"
)

// Channel is a topic with one type and encoding. Most topics have one channel.
type Channel struct {
	Topic string
	// Type is the type's name as recorded, such as "sensor_msgs/msg/Imu".
	Type string
	// Encoding is that of the messages. Only "cdr" can be decoded.
	Encoding string
	// Schema is the recorded definition, if SchemaEncoding is neither empty nor "unknown".
	// Those that can be read are "ros2msg", "ros2idl" and "omgidl".
	SchemaEncoding, Schema string
	// Metadata has rosbag2's "offered_qos_profiles" and "topic_type_hash".
	Metadata map[string]string

	definition *definition // nil in a channel that the user made
}

// channelKey is equal for channels that are.
type channelKey struct {
	topic, encoding, metadata string
	definition                *definition
}

func (b *Bag) channelOf(topic, encoding string, metadata map[string]string, d *definition) *Channel {
	key := channelKey{topic, encoding, fmt.Sprintf("%q", metadata), d}
	if b.knownChannels[key] == nil {
		c := &Channel{Topic: topic, Type: d.name, Encoding: encoding, SchemaEncoding: d.format, Schema: d.text, Metadata: metadata, definition: d}
		b.knownChannels[key] = c
		b.channels = append(b.channels, c)
		d.topics = append(d.topics, topic)
	}
	return b.knownChannels[key]
}

// decodable returns the definition of a channel whose messages are CDR.
func (c *Channel) decodable() (*definition, error) {
	switch {
	case c == nil || c.definition == nil:
		return nil, wire.Errorf(ErrDefinition, "bag: only a message of an open recording can be decoded")
	case c.Encoding != cdrEncoding:
		return nil, wire.Errorf(ErrEncoding, "bag: topic %q is encoded as %q, not CDR", c.Topic, c.Encoding)
	}
	return c.definition, nil
}

// Codec returns the codec of the channel's messages, which also has their type. The
// definition is the recording's, else from [SearchDirs], else the standard one.
func (c *Channel) Codec() (*dynamic.Codec, error) {
	d, err := c.decodable()
	if err != nil {
		return nil, err
	}
	codec, err := d.dynamic()
	return codec, inTopic(c.Topic, err)
}

// codecFor returns the codec that reads the messages of c into T.
func codecFor[T any](c *Channel) (*cdr.Codec[T], error) {
	d, err := c.decodable()
	if err != nil {
		return nil, err
	}
	type result struct {
		codec *cdr.Codec[T]
		err   error
	}
	known, ok := d.typed.Load(reflect.TypeFor[T]())
	if !ok {
		codec, err := compileFor[T](d)
		known, _ = d.typed.LoadOrStore(reflect.TypeFor[T](), &result{codec, err})
	}
	r := known.(*result)
	return r.codec, inTopic(c.Topic, r.err)
}

func compileFor[T any](d *definition) (*cdr.Codec[T], error) {
	opts := d.bag.options.cdr
	schema, err := d.schema()
	if err == nil {
		return cdr.ForWriter[T](schema.Root, opts...)
	}
	own, typeErr := cdr.TypeOf(reflect.TypeFor[T](), opts...)
	if name, _ := rosmsg.ScopedName(d.name); typeErr != nil || own.Name != cmp.Or(name, d.name) {
		return nil, err
	}
	return cdr.For[T](opts...)
}
