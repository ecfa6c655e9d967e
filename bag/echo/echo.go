// Package echo prints the messages of a recording as JSON lines or as CSV.
package echo

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/dynamic"
)

// Options says what is printed.
type Options struct {
	// Fields picks parts of each message, by paths such as pose.position.x, ranges[0],
	// ranges[-1], transforms[*].child_frame_id or twist.linear.*.
	Fields []string
	// CSV prints a header row, and a row for each message. A struct takes a column for
	// each member, and any other composite value is JSON in one cell.
	CSV bool
	// JSON is the form of the values.
	JSON dynamic.JSONOptions
	// Abridge shortens long arrays, for people to read.
	Abridge bool
	// Terminal escapes control characters in CSV. In JSON they always are.
	Terminal bool
	// Count ends the printing after so many messages, unless it is 0.
	Count int
	// Report is told of what is left out: a channel that cannot be decoded, a bad
	// payload, a damaged or cut recording. If it is nil, these end the printing.
	Report func(error)
}

// Print writes the selected messages of b in log-time order. A JSON line is
//
//	{"topic":"/chatter","log_time":1700000000000000000,"message":{"data":"hi"}}
//
// and with Fields, the message has a member for each path. It formats on every core.
func Print(out io.Writer, b *bag.Bag, o Options, filters ...bag.Filter) error {
	p := printer{out: out, options: &o, formats: map[*bag.Channel]*format{}, badPayloads: map[string]int{}}
	channels, err := b.Channels(filters...)
	if err != nil {
		return err
	}
	if err := p.start(channels); err != nil {
		return err
	}
	defer p.abandon()
	count := 0
	for m, err := range b.Messages(append(slices.Clip(filters), bag.Borrow())...) {
		var f *format
		if err == nil {
			f, err = p.formatOf(m.Channel)
		}
		if err != nil {
			err = p.leaveOut(err)
		} else if f != nil {
			count++
			err = p.add(&m, f)
		}
		if err != nil {
			return err
		}
		if count == o.Count && count > 0 {
			break
		}
	}
	return p.finish()
}

// printer hands messages to jobs, and writes what those make of them in order.
type printer struct {
	out     io.Writer
	options *Options
	// formats has nil for a channel that cannot be decoded.
	formats map[*bag.Channel]*format

	filling      *job
	running      []*job // oldest first
	runningBytes int
	idle         []*job

	badPayloads map[string]int // by topic
	badTopics   []string
}

const (
	// jobSize is the bytes of payload that make a job.
	jobSize = 128 << 10
	// maxRunningBytes is those that more than two running jobs may hold.
	maxRunningBytes = 2 << 20
	// A payload of more than streamSize is printed in pieces, since its text is several times that.
	streamSize = 1 << 20
)

// start checks the fields against every channel, and prints the header.
func (p *printer) start(channels []*bag.Channel) error {
	if len(p.options.Fields) == 0 && !p.options.CSV {
		return nil
	}
	var first *format
	for _, c := range channels {
		if p.options.CSV && c.Topic != channels[0].Topic {
			return errors.New("echo: CSV holds one topic; name it")
		}
		codec, err := c.Codec()
		if err != nil { // it is told at the first message
			continue
		}
		f, err := newFormat(c, codec, p.options)
		if err != nil {
			return err
		}
		p.formats[c] = f
		if first == nil {
			first = f
		} else if p.options.CSV && first.header() != f.header() {
			return fmt.Errorf("echo: topic %q has types with different fields; pick those that they share", c.Topic)
		}
	}
	if first == nil || !p.options.CSV {
		return nil
	}
	_, err := io.WriteString(p.out, first.header())
	return err
}

// formatOf returns an error once for a channel that cannot be decoded, and then nil.
func (p *printer) formatOf(c *bag.Channel) (*format, error) {
	if f, ok := p.formats[c]; ok {
		return f, nil
	}
	p.formats[c] = nil
	codec, err := c.Codec()
	if err == nil {
		p.formats[c], err = newFormat(c, codec, p.options)
	}
	return p.formats[c], err
}

// leaveOut reports a fault after the messages that precede it.
func (p *printer) leaveOut(fault error) error {
	if err := p.drain(); err != nil {
		return err
	}
	return p.report(fault)
}

func (p *printer) report(fault error) error {
	if p.options.Report == nil {
		return fault
	}
	p.options.Report(fault)
	return nil
}

func (p *printer) add(m *bag.Message, f *format) error {
	if len(m.Data) > streamSize && f.fields == nil && !p.options.Abridge {
		return p.stream(m, f)
	}
	if p.filling == nil && len(p.idle) > 0 {
		p.filling, p.idle = p.idle[len(p.idle)-1], p.idle[:len(p.idle)-1]
	} else if p.filling == nil {
		p.filling = newJob()
	}
	p.filling.add(m, f)
	if p.filling.size < jobSize {
		return nil
	}
	p.startJob()
	for len(p.running) > 2*runtime.GOMAXPROCS(0) || len(p.running) > 2 && p.runningBytes > maxRunningBytes {
		if err := p.writeOldest(); err != nil {
			return err
		}
	}
	return nil
}

// stream prints a whole message as JSON, after those that precede it.
func (p *printer) stream(m *bag.Message, f *format) error {
	if err := p.drain(); err != nil {
		return err
	}
	line := &lineWriter{out: p.out, start: f.appendStart(nil, m)}
	err := m.Fault(f.codec.WriteJSON(line, m.Data))
	switch {
	case err == nil:
		_, err = io.WriteString(p.out, lineEnd)
	case line.start != nil: // nothing was printed, so the next line can follow
		err = p.reportPayload(badPayload{m.Topic, err})
	}
	return err
}

// lineWriter holds back the start of a line until there is more of it.
type lineWriter struct {
	out   io.Writer
	start []byte
}

func (w *lineWriter) Write(text []byte) (int, error) {
	if start := w.start; start != nil {
		w.start = nil
		if _, err := w.out.Write(start); err != nil {
			return 0, err
		}
	}
	return w.out.Write(text)
}

func (p *printer) startJob() {
	p.running = append(p.running, p.filling)
	p.runningBytes += p.filling.size
	go p.filling.run()
	p.filling = nil
}

func (p *printer) writeOldest() error {
	j := p.running[0]
	p.running = p.running[1:]
	p.runningBytes -= j.size
	<-j.done
	if _, err := p.out.Write(j.text); err != nil {
		return err
	}
	for _, bad := range j.faults {
		if err := p.reportPayload(bad); err != nil {
			return err
		}
	}
	j.reset()
	p.idle = append(p.idle, j)
	return nil
}

// reportPayload tells only a topic's first in full, since a wrong definition fails every message.
func (p *printer) reportPayload(bad badPayload) error {
	p.badPayloads[bad.topic]++
	if p.badPayloads[bad.topic] > 1 {
		return nil
	}
	p.badTopics = append(p.badTopics, bad.topic)
	return p.report(bad.err)
}

func (p *printer) drain() error {
	if p.filling != nil {
		p.startJob()
	}
	for len(p.running) > 0 {
		if err := p.writeOldest(); err != nil {
			return err
		}
	}
	return nil
}

func (p *printer) finish() error {
	if err := p.drain(); err != nil {
		return err
	}
	for _, topic := range p.badTopics {
		if count := p.badPayloads[topic]; count > 1 {
			p.options.Report(fmt.Errorf("echo: topic %q: %d messages in all could not be decoded", topic, count))
		}
	}
	return nil
}

// abandon waits for the jobs that an error has left running.
func (p *printer) abandon() {
	for _, j := range p.running {
		<-j.done
	}
}
