package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/paste"
)

const bufferSize = 64 << 10

// stream is a command's input and its buffered output.
type stream struct {
	name string
	in   io.Reader
	out  *bufio.Writer
}

// withStream calls work with the file that args names, or else standard input.
func withStream(cmd *cobra.Command, args []string, work func(*stream) error) error {
	s := &stream{name: "stdin", in: cmd.InOrStdin(), out: bufio.NewWriterSize(cmd.OutOrStdout(), bufferSize)}
	if len(args) > 0 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // it was only read
		s.name, s.in = args[0], file
	}
	err := work(s)
	return cmp.Or(s.out.Flush(), err)
}

// Read flushes before it can block, so that each answer shows at once in a live pipe.
func (s *stream) Read(p []byte) (int, error) {
	if err := s.out.Flush(); err != nil {
		return 0, err
	}
	return s.in.Read(p)
}

// advice tells how to read input that has the wrong form.
var advice = map[paste.Form]string{
	paste.Hex:     "for hex text, add --hex",
	paste.Base64:  "for base64, add --from base64",
	paste.Literal: "for a Python literal or a list of decimal bytes, add --from literal",
	paste.YAML:    "for YAML, use encode --from yaml",
	paste.MCAP:    "this is an MCAP recording, not a payload: use cdr bag",
	paste.SQLite:  "this is an SQLite recording, not a payload: use cdr bag",
}

func advise(err error, like paste.Form) error {
	if like == "" {
		return err
	}
	return fmt.Errorf("%w; %s", err, advice[like])
}

// reject words the fault of the input that starts on a line, or 0 for all of it.
func (s *stream) reject(line int, err error) error {
	if line > 0 {
		return rejection{fmt.Errorf("%s:%d: %s", s.name, line, message(err))}
	}
	return rejection{fmt.Errorf("%s: %s", s.name, message(err))}
}

// failure is reject for a fault in pasted text. Any other is the reader's.
func (s *stream) failure(err error) error {
	if fault, ok := errors.AsType[*paste.Error](err); ok {
		return s.reject(fault.Line, advise(fault.Err, fault.Like))
	}
	return err
}

// rawPayload calls handle with all of the input.
func (s *stream) rawPayload(hasHeader bool, handle func([]byte) error) error {
	in := bufio.NewReader(s.in)
	start, _ := in.Peek(in.Size()) // a failure comes again below
	like := paste.Identify(start)
	if hasHeader && (like == paste.MCAP || like == paste.SQLite) { // too large to read for an error
		return s.reject(0, errors.New(advice[like]))
	}
	payload, err := readAll(in, s.in)
	if err != nil {
		return err
	}
	err = handle(payload)
	if errors.Is(err, cdr.ErrHeader) || err != nil && !hasHeader {
		err = advise(err, like)
	}
	if err != nil {
		return s.reject(0, err)
	}
	return nil
}

// readAll reads in, and into one allocation if its source is a file.
func readAll(in, source io.Reader) ([]byte, error) {
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && int64(int(info.Size())) == info.Size() {
			data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
			_, err = data.ReadFrom(in)
			return data.Bytes(), err
		}
	}
	return io.ReadAll(in)
}

// pastedPayloads calls handle with each payload of text in the given form.
func (s *stream) pastedPayloads(form paste.Form, codec *dynamic.Codec, handle func([]byte) error) error {
	for payload, err := range paste.Payloads(s, form, codec.Check) {
		if err != nil {
			return s.failure(err)
		}
		if err := handle(payload.Bytes); err != nil {
			return s.reject(payload.Line, err)
		}
	}
	return nil
}

// rejectJSON is reject for the text of a value that starts on a line.
func (s *stream) rejectJSON(line int, text []byte, err error) error {
	if located, ok := errors.AsType[*dynamic.JSONError](err); ok {
		located.Line += line - 1
		line = 0
	}
	if !jsontext.Value(text).IsValid() && paste.Identify(text) == paste.YAML {
		err = advise(err, paste.YAML)
	}
	return s.reject(line, err)
}

// jsonValue calls handle with all of the input.
func (s *stream) jsonValue(handle func([]byte) error) error {
	text, err := readAll(paste.Text(s.in), s.in)
	if err != nil {
		return err
	}
	if err := handle(text); err != nil {
		return s.rejectJSON(1, text, err)
	}
	return nil
}

// jsonValues calls handle with the text of each JSON value, on one line or several.
// Text that is not JSON goes to handle too, which says what is wrong with it.
func (s *stream) jsonValues(handle func([]byte) error) error {
	var pending bytes.Buffer
	values := jsontext.NewDecoder(io.TeeReader(paste.Text(s), &pending), jsontext.AllowDuplicateNames(true))
	for line := 1; ; {
		start := values.InputOffset()
		_, err := values.ReadValue()
		if _, syntax := errors.AsType[*jsontext.SyntacticError](err); syntax {
			return s.rejectJSON(line, pending.Bytes(), cmp.Or(handle(pending.Bytes()), err))
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		text := pending.Next(int(values.InputOffset() - start))
		if err := handle(text); err != nil {
			return s.rejectJSON(line, text, err)
		}
		line += bytes.Count(text, []byte("\n"))
	}
}

// yamlValues calls handle with the JSON of each YAML value. Without several, a second
// is an error.
func (s *stream) yamlValues(several bool, handle func([]byte) error) error {
	count := 0
	for text, err := range paste.YAMLValues(s) {
		if err != nil {
			return s.failure(err)
		}
		count++
		if count > 1 && !several {
			return s.reject(0, errors.New("more than one YAML value; add --hex for a payload a line"))
		}
		err = handle(text)
		if located, ok := errors.AsType[*dynamic.JSONError](err); ok { // whose line is not the user's
			err = fmt.Errorf("%s: %w", cmp.Or(located.Path, "at the top"), located.Err)
		}
		if err != nil {
			return s.reject(0, fmt.Errorf("YAML value %d: %s", count, message(err)))
		}
	}
	if count == 0 && !several {
		return s.reject(0, errors.New("no YAML value"))
	}
	return nil
}
