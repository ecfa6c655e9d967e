package bag

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bag/internal/mcap"
)

const (
	rosProfile = "ros2"
	library    = "github.com/cdr/cdr"
)

// Writer writes an MCAP file that rosbag2 plays and Foxglove opens. It is safe for
// concurrent use. Messages need not come in order.
type Writer struct {
	mu       sync.Mutex
	options  *options
	file     *os.File // nil unless the writer opened it
	mcap     *mcap.Writer
	isClosed bool

	definitions *Bag // has no files, and finds the definitions of channels that the user made

	schemas  map[definitionKey]uint16
	channels map[writtenKey]uint16   // by content
	known    map[topicChannel]uint16 // by identity, which is quicker
	typed    map[string]*typedTopic
	payload  []byte
}

type writtenKey struct {
	topic, encoding, metadata string
	schema                    uint16
}

type topicChannel struct {
	topic   string
	channel *Channel
}

// typedTopic is a topic that is written from Go values.
type typedTopic struct {
	goType   reflect.Type
	id       uint16
	sequence uint32
}

// Create starts an MCAP file at path. It does not replace a file that has content,
// unless [Overwrite] is given. If the program dies before [Writer.Close], the file holds
// all but the last megabyte of messages, and can be read as any cut recording.
func Create(path string, opts ...Option) (*Writer, error) {
	o := resolve(opts)
	if err := cmp.Or(o.checkCompression(), o.checkPath(path)); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("bag: %w", err)
	}
	w, err := newWriter(file, rosProfile, o)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	w.file = file
	return w, nil
}

// NewWriter is [Create] for any stream. Closing the Writer leaves out open.
func NewWriter(out io.Writer, opts ...Option) (*Writer, error) {
	return newWriter(out, rosProfile, resolve(opts))
}

func (o *options) checkCompression() error {
	if o.compression != Zstd && o.compression != LZ4 && o.compression != Uncompressed {
		return fmt.Errorf("bag: the compression %q is none of zstd, lz4 and none", o.compression)
	}
	return nil
}

// checkPath refuses a name that other readers would take for SQLite, and a file that is to be kept.
func (o *options) checkPath(path string) error {
	if path == "" {
		return errors.New("bag: the name of the output is empty")
	}
	if strings.EqualFold(filepath.Ext(path), ".db3") {
		return inFile(path, errors.New("only MCAP is written; end the name in .mcap"))
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !o.overwrite {
		return fmt.Errorf("bag: %q: %w; replace it with bag.Overwrite", path, fs.ErrExist)
	}
	return nil
}

func newWriter(out io.Writer, profile string, o *options) (*Writer, error) {
	if err := o.checkCompression(); err != nil {
		return nil, err
	}
	compression := string(o.compression)
	if o.compression == Uncompressed {
		compression = ""
	}
	container, err := mcap.NewWriter(out, profile, library, compression)
	return &Writer{
		options: o, mcap: container, definitions: newBag(o),
		schemas: map[definitionKey]uint16{}, channels: map[writtenKey]uint16{}, known: map[topicChannel]uint16{}, typed: map[string]*typedTopic{},
	}, inFile("", err)
}

// Write records v, a tagged struct or a pointer to one, with at as its log and publish
// time. The topic's first value fixes its type, whose definition and hash are recorded
// too. After an error about v or at, nothing is written and the Writer can go on.
func (w *Writer) Write(topic string, at time.Time, v any) error {
	return w.locked(func() error { return inTopic(topic, w.write(topic, at, v)) })
}

func (w *Writer) write(topic string, at time.Time, v any) error {
	timestamp, err := checkedTimestamp(at)
	if err != nil {
		return err
	}
	w.payload, err = cdr.Append(w.payload[:0], v, w.options.cdr...)
	if err != nil {
		return err
	}
	t, err := w.typedTopic(topic, reflect.TypeOf(v))
	if err != nil {
		return err
	}
	t.sequence++
	return w.mcap.AddMessage(mcap.Message{Channel: t.id, Sequence: t.sequence, LogTime: timestamp, PublishTime: timestamp, Data: w.payload})
}

func (w *Writer) typedTopic(topic string, goType reflect.Type) (*typedTopic, error) {
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	if t := w.typed[topic]; t != nil {
		if t.goType != goType {
			return nil, fmt.Errorf("it holds %v, not %v", t.goType, goType)
		}
		return t, nil
	}
	c, err := describe(goType, w.options.cdr)
	if err != nil {
		return nil, err
	}
	if slices.Contains(w.options.latched, strings.TrimPrefix(topic, "/")) {
		c.Metadata[qosKey] = latchedQoS
	}
	id, err := w.addChannel(topic, c)
	if err != nil {
		return nil, err
	}
	w.typed[topic] = &typedTopic{goType: goType, id: id}
	return w.typed[topic], nil
}

// WriteMessage records a serialized message, from a recording or with a Channel of the
// caller's making, which must not change afterwards. An empty Topic stands for the
// channel's, and a zero PublishTime for the log time. A definition that the channel lacks
// is supplied if it can be found.
func (w *Writer) WriteMessage(m Message) error {
	if m.Channel == nil {
		return inTopic(m.Topic, errors.New("the message has no Channel"))
	}
	m.Topic = cmp.Or(m.Topic, m.Channel.Topic)
	return w.locked(func() error { return inTopic(m.Topic, w.writeMessage(&m)) })
}

func (w *Writer) writeMessage(m *Message) error {
	if m.PublishTime.IsZero() {
		m.PublishTime = m.LogTime
	}
	logTime, logErr := checkedTimestamp(m.LogTime)
	publishTime, publishErr := checkedTimestamp(m.PublishTime)
	if err := cmp.Or(logErr, publishErr); err != nil {
		return err
	}
	id, err := w.addChannel(m.Topic, m.Channel)
	if err != nil {
		return err
	}
	return w.mcap.AddMessage(mcap.Message{Channel: id, Sequence: m.Sequence, LogTime: logTime, PublishTime: publishTime, Data: m.Data})
}

// AddChannel records a channel before its first message, or one that will have none.
func (w *Writer) AddChannel(c *Channel) error {
	return w.locked(func() error {
		_, err := w.addChannel(c.Topic, c)
		return inTopic(c.Topic, err)
	})
}

// maxKnown bounds the channels known by identity, for callers who make one for each message.
const maxKnown = 1 << 16

func (w *Writer) addChannel(topic string, c *Channel) (uint16, error) {
	if id, ok := w.known[topicChannel{topic, c}]; ok {
		return id, nil
	}
	encoding, metadata := c.Encoding, map[string]string{}
	if c.definition == nil {
		encoding = cmp.Or(encoding, cdrEncoding)
	}
	schema := definitionKey{c.Type, c.SchemaEncoding, c.Schema}
	maps.Copy(metadata, c.Metadata)
	if encoding == cdrEncoding {
		schema = w.complete(c, metadata)
	}
	schemaID, err := w.addSchema(schema)
	if err != nil {
		return 0, err
	}
	key := writtenKey{topic, encoding, fmt.Sprintf("%q", metadata), schemaID}
	id, ok := w.channels[key]
	if !ok {
		if id, err = w.mcap.AddChannel(mcap.Channel{SchemaID: schemaID, Topic: topic, Encoding: encoding, Metadata: metadata}); err != nil {
			return 0, err
		}
		w.channels[key] = id
	}
	if len(w.known) < maxKnown {
		w.known[topicChannel{topic, c}] = id
	}
	return id, nil
}

func (w *Writer) addSchema(s definitionKey) (uint16, error) {
	if id, ok := w.schemas[s]; ok || s == (definitionKey{}) {
		return id, nil
	}
	id, err := w.mcap.AddSchema(mcap.Schema{Name: s.name, Encoding: s.format, Data: s.text})
	if err == nil {
		w.schemas[s] = id
	}
	return id, err
}

// Flush hands every message so far to the file, so that it survives the program. Each
// call ends a chunk, and many small ones compress badly.
func (w *Writer) Flush() error {
	return w.locked(func() error { return inFile("", w.mcap.Flush()) })
}

// Close writes the index, and closes the file that [Create] opened. Further calls do nothing.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isClosed {
		return nil
	}
	w.isClosed = true
	err := w.mcap.Close()
	if w.file != nil {
		err = cmp.Or(err, w.file.Close())
	}
	return inFile("", err)
}

func (w *Writer) locked(work func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isClosed {
		return fmt.Errorf("bag: %w", fs.ErrClosed)
	}
	return work()
}

func checkedTimestamp(t time.Time) (uint64, error) {
	timestamp, ok := timestampOf(t)
	if !ok {
		return 0, fmt.Errorf("the time %v is outside the years 1970 to 2554, which MCAP holds", t)
	}
	return timestamp, nil
}
