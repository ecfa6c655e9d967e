// Package vectors loads the conformance vectors under testdata, for the tests of
// any package. Package vectors/structs has Go types for them.
package vectors

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Line is a payload that Cyclone DDS or Fast-CDR wrote.
type Line struct {
	Name     string
	Type     string
	Value    json.RawMessage
	Encoding string // xcdr1 or xcdr2
	Endian   string // le or be
	Payload  Hex    `json:"hex"`

	Producers []string // who writes exactly these bytes
	ReadBy    []string `json:"read_by"`
	// Dialect names the conventions, on which the peers differ, that the bytes need.
	Dialect []string

	Key          Hex `json:"key_hex"`
	KeyHash      Hex
	KeyProducers []string `json:"key_producers"`

	// ReaderType is another version of Type, which reads the payload as ReaderValue
	// or must reject it.
	ReaderType    string          `json:"reader_type"`
	ReaderValue   json.RawMessage `json:"reader_value"`
	ReaderRejects bool            `json:"reader_rejects"`
}

// ROSLine is a payload of a standard ROS 2 message.
type ROSLine struct {
	Type    string // pkg/msg/Name
	Schema  string // concatenated .msg text
	Value   json.RawMessage
	Endian  string // little or big
	Payload Hex    `json:"hex"`
	RIHS01  string
}

// Hex is bytes that JSON holds as hex digits.
type Hex []byte

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode([]byte{}, text)
	return err
}

// The peers, as the names in Producers and ReadBy begin.
const (
	Cyclone = "cyclone"
	FastCDR = "fastcdr"
)

// Includes reports whether any version of peer is among names.
func Includes(names []string, peer string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, peer) })
}

// ForDefault reports whether the default options must read the line.
func (l *Line) ForDefault() bool { return len(l.Dialect) == 0 || Includes(l.Producers, Cyclone) }

// ForFastDDS reports whether the option FastDDS must read the line. Fast-CDR cannot
// read its own sequences of arrays.
func (l *Line) ForFastDDS() bool {
	return Includes(l.Producers, FastCDR) && !slices.Contains(l.Dialect, "seq-array-no-dheader")
}

// Testdata returns the testdata folder at or above the working directory that
// holds the vectors.
func Testdata() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "testdata", "vectors")); err == nil {
			return filepath.Join(dir, "testdata"), nil
		}
	}
	return "", errors.Join(errors.New("no testdata/vectors at or above the working directory"), err)
}

// Groups returns the names of the groups of vectors, sorted.
func Groups(tb testing.TB) (groups []string) {
	tb.Helper()
	files, err := os.ReadDir(path(tb, "vectors"))
	if err != nil {
		tb.Fatal(err)
	}
	for _, file := range files {
		if group, ok := strings.CutSuffix(file.Name(), ".idl"); ok {
			groups = append(groups, group)
		}
	}
	return groups
}

// IDL returns the text that declares a group's types.
func IDL(tb testing.TB, group string) []byte {
	tb.Helper()
	return read(tb, "vectors/"+group+".idl")
}

// Lines returns the payloads of a group.
func Lines(tb testing.TB, group string) []Line {
	tb.Helper()
	return readLines[Line](tb, "vectors/"+group+".jsonl")
}

// ROSLines returns a payload in each byte order for every standard message.
func ROSLines(tb testing.TB) []ROSLine {
	tb.Helper()
	return readLines[ROSLine](tb, "ros2/standard.jsonl")
}

func path(tb testing.TB, name string) string {
	tb.Helper()
	dir, err := Testdata()
	if err != nil {
		tb.Fatal(err)
	}
	return filepath.Join(dir, name)
}

func read(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func readLines[T any](tb testing.TB, name string) (lines []T) {
	tb.Helper()
	for text := range bytes.Lines(read(tb, name)) {
		var line T
		if err := json.Unmarshal(text, &line); err != nil {
			tb.Fatalf("%s:%d: %v", name, len(lines)+1, err)
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		tb.Fatalf("%s is empty", name)
	}
	return lines
}
