// Package mcap reads and writes the MCAP container, as specified at mcap.dev/spec.
// It knows nothing of ROS 2 or CDR.
package mcap

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/cdr/cdr/bag/internal/fault"
)

// Magic starts and ends a file.
const Magic = "\x89MCAP0\r\n"

type opcode byte

const (
	opHeader opcode = iota + 1
	opFooter
	opSchema
	opChannel
	opMessage
	opChunk
	opMessageIndex
	opChunkIndex
	opAttachment
	opAttachmentIndex
	opStatistics
	opMetadata
	opMetadataIndex
	opSummaryOffset
	opDataEnd
)

const (
	prefixSize        = 1 + 8         // a record's opcode and length
	messageHeaderSize = 2 + 4 + 8 + 8 // a message's body before its data
	footerSize        = prefixSize + 8 + 8 + 4
	crcSize           = 4
)

var le = binary.LittleEndian

// Schema describes the messages of some channels. The id 0 stands for none.
type Schema struct {
	ID                   uint16
	Name, Encoding, Data string
}

// Channel is a stream of messages on a topic.
type Channel struct {
	ID, SchemaID    uint16
	Topic, Encoding string
	Metadata        map[string]string
}

// Message is one message. Times are in nanoseconds.
type Message struct {
	Channel              uint16
	Sequence             uint32
	LogTime, PublishTime uint64
	Data                 []byte
}

// fields reads a record's body. Past its end it returns zeros, and sets short.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) take(n uint64) []byte {
	if n > uint64(len(f.rest)) {
		f.rest, f.short = nil, true
		return nil
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

func (f *fields) number(size uint64) uint64 {
	var word [8]byte
	copy(word[:], f.take(size))
	return le.Uint64(word[:])
}

func (f *fields) uint16() uint16 { return uint16(f.number(2)) }
func (f *fields) uint32() uint32 { return uint32(f.number(4)) }
func (f *fields) uint64() uint64 { return f.number(8) }
func (f *fields) string() string { return string(f.take(f.number(4))) }

// each calls read for every entry of a map or an array.
func (f *fields) each(read func(entry *fields)) {
	entries := fields{rest: f.take(f.number(4))}
	for len(entries.rest) > 0 {
		read(&entries)
	}
	f.short = f.short || entries.short
}

func (f *fields) check(record string) error {
	if f.short {
		return fault.Corrupt("a %s record is shorter than its fields", record)
	}
	return nil
}

func parseSchema(body []byte) (Schema, error) {
	f := fields{rest: body}
	s := Schema{ID: f.uint16(), Name: f.string(), Encoding: f.string(), Data: f.string()}
	return s, f.check("schema")
}

func parseChannel(body []byte) (Channel, error) {
	f := fields{rest: body}
	c := Channel{ID: f.uint16(), SchemaID: f.uint16(), Topic: f.string(), Encoding: f.string(), Metadata: map[string]string{}}
	f.each(func(entry *fields) {
		key := entry.string()
		c.Metadata[key] = entry.string()
	})
	return c, f.check("channel")
}

// parseMessage needs a body of at least messageHeaderSize.
func parseMessage(body []byte) Message {
	return Message{
		Channel: le.Uint16(body), Sequence: le.Uint32(body[2:]),
		LogTime: le.Uint64(body[6:]), PublishTime: le.Uint64(body[14:]),
		Data: slices.Clip(body[messageHeaderSize:]),
	}
}

// errPartial means that a row of records ends inside one.
var errPartial = errors.New("a record runs past the end")

// eachRecord calls visit for each record in data, until one of them fails.
func eachRecord(data []byte, visit func(op opcode, body []byte) error) error {
	for len(data) > 0 {
		// No record has the opcode 0, but a file that lost power may end in zeros.
		if len(data) < prefixSize || data[0] == 0 || le.Uint64(data[1:]) > uint64(len(data)-prefixSize) {
			return errPartial
		}
		op, end := opcode(data[0]), prefixSize+int(le.Uint64(data[1:]))
		if op == opMessage && end < prefixSize+messageHeaderSize {
			return errPartial
		}
		if err := visit(op, data[prefixSize:end]); err != nil {
			return err
		}
		data = data[end:]
	}
	return nil
}

// buffer builds records.
type buffer []byte

func (b buffer) uint16(n uint16) buffer { return le.AppendUint16(b, n) }
func (b buffer) uint32(n uint32) buffer { return le.AppendUint32(b, n) }
func (b buffer) uint64(n uint64) buffer { return le.AppendUint64(b, n) }
func (b buffer) string(s string) buffer { return append(b.uint32(uint32(len(s))), s...) }

// entries appends a map or an array.
func (b buffer) entries(entries buffer) buffer {
	return append(b.uint32(uint32(len(entries))), entries...)
}

func (b buffer) prefix(op opcode, length int) buffer {
	return append(b, byte(op)).uint64(uint64(length))
}

func (b buffer) record(op opcode, body buffer) buffer {
	return append(b.prefix(op, len(body)), body...)
}

func (s *Schema) body(id uint16) buffer {
	return buffer{}.uint16(id).string(s.Name).string(s.Encoding).string(s.Data)
}

func (c *Channel) body(id uint16) buffer {
	var metadata buffer
	for _, key := range slices.Sorted(maps.Keys(c.Metadata)) {
		metadata = metadata.string(key).string(c.Metadata[key])
	}
	return buffer{}.uint16(id).uint16(c.SchemaID).string(c.Topic).string(c.Encoding).entries(metadata)
}
