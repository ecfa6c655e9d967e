package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/dynamic"
)

const (
	bufferSize    = 64 << 10
	byteOrderMark = "\uFEFF"
)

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

func (s *stream) reject(line int, err error) error {
	if located, ok := errors.AsType[*dynamic.JSONError](err); ok {
		located.Line += max(line, 1) - 1
	} else if line > 0 {
		return rejection{fmt.Errorf("%s:%d: %s", s.name, line, message(err))}
	}
	return rejection{fmt.Errorf("%s: %s", s.name, message(err))}
}

// whole calls handle with all of the input.
func (s *stream) whole(handle func([]byte) error) error {
	data, err := io.ReadAll(s.in)
	if err != nil {
		return err
	}
	if err := handle(data); err != nil {
		return s.reject(0, err)
	}
	return nil
}

// hexLines calls handle with the payload of each line that is not blank or a # comment.
func (s *stream) hexLines(handle func([]byte) error) error {
	lines := bufio.NewScanner(s)
	lines.Buffer(make([]byte, bufferSize), math.MaxInt)
	var payload []byte
	for line := 1; lines.Scan(); line++ {
		for text := range bytes.SplitSeq(lines.Bytes(), []byte("\r")) { // as serial captures end lines
			text, _, _ = bytes.Cut(bytes.TrimPrefix(text, []byte(byteOrderMark)), []byte("#"))
			var err error
			if payload, err = appendHex(payload[:0], text); err == nil && len(payload) > 0 {
				err = handle(payload)
			}
			if err != nil {
				return s.reject(line, err)
			}
		}
	}
	return lines.Err()
}

// appendHex reads hex digits, in groups as dumps and debuggers print them.
func appendHex(dst, text []byte) ([]byte, error) {
	if whole, err := hex.AppendDecode(dst, text); err == nil {
		return whole, nil
	}
	for group := range bytes.FieldsFuncSeq(text, func(c rune) bool { return unicode.IsSpace(c) || c == ':' || c == ',' }) {
		var err error
		dst, err = hex.AppendDecode(dst, bytes.TrimPrefix(bytes.ToLower(group), []byte("0x")))
		if invalid, ok := errors.AsType[hex.InvalidByteError](err); ok {
			return nil, fmt.Errorf("%+q after %d bytes is not a hex digit", string([]byte{byte(invalid)}), len(dst))
		} else if err != nil {
			return nil, fmt.Errorf("half a byte of hex after %d bytes", len(dst))
		}
	}
	return dst, nil
}

// jsonValues calls handle with the text of each JSON value, on one line or several.
// Text that is not JSON goes to handle too, which says what is wrong with it.
func (s *stream) jsonValues(handle func([]byte) error) error {
	in := bufio.NewReaderSize(s, bufferSize)
	if first, _, err := in.ReadRune(); err == nil && string(first) != byteOrderMark {
		_ = in.UnreadRune() // cannot fail after a read
	}
	var pending bytes.Buffer
	values := json.NewDecoder(io.TeeReader(in, &pending))
	var value json.RawMessage
	for line := 1; ; {
		start := values.InputOffset()
		err := values.Decode(&value)
		length := int(values.InputOffset() - start)
		if _, syntax := errors.AsType[*json.SyntaxError](err); syntax || errors.Is(err, io.ErrUnexpectedEOF) {
			return s.reject(line, cmp.Or(handle(pending.Bytes()), err))
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		text := pending.Next(length)
		if err := handle(text); err != nil {
			return s.reject(line, err)
		}
		line += bytes.Count(text, []byte("\n"))
	}
}
