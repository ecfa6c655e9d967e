package dynamic_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
)

// pieces is a writer that notes its longest write.
type pieces struct {
	bytes.Buffer
	longest int
}

func (p *pieces) Write(b []byte) (int, error) {
	p.longest = max(p.longest, len(b))
	return p.Buffer.Write(b)
}

func TestWriteJSONStreams(t *testing.T) {
	const count = 100_000
	message := struct {
		Signed []int8   `json:"signed"`
		Bytes  []byte   `json:"bytes"`
		Text   string   `json:"text"`
		Names  []string `json:"names"`
	}{Text: strings.Repeat("é\x01速\n", count)}
	for i := range count {
		message.Signed, message.Names = append(message.Signed, int8(i)), append(message.Names, "n")
		message.Bytes = append(message.Bytes, byte(i), 7)
	}
	codec := must(dynamic.New(must(cdr.TypeFor[struct {
		Signed []int8
		Bytes  []byte
		Text   string
		Names  []string
	}]())))
	payload := must(cdr.Marshal(message))
	for indent, want := range map[bool][]byte{false: must(json.Marshal(message)), true: must(json.MarshalIndent(message, "", "  "))} {
		var out pieces
		err := codec.WithJSON(dynamic.JSONOptions{Base64: true, Indent: indent}).WriteJSON(&out, payload)
		if err != nil || !bytes.Equal(out.Bytes(), want) || out.longest > 128<<10 {
			t.Errorf("indent %v: %d bytes, want %d, in writes of up to %d: %v", indent, out.Len(), len(want), out.longest, err)
		}
	}

	var out pieces
	if err := codec.WriteJSON(&out, payload[:len(payload)-1]); !errors.Is(err, cdr.ErrTruncated) || out.Len() > 0 {
		t.Errorf("a bad payload wrote %d bytes: %v", out.Len(), err)
	}
	reader, writer := io.Pipe()
	if err := errors.Join(reader.Close(), codec.WriteJSON(writer, payload)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("to a closed pipe: %v", err)
	}
}

func TestIndent(t *testing.T) {
	codec := codecT(everything)
	payload := must(codec.AppendPayload(nil, []byte(strings.Replace(fullJSON, `{"base64":"/w=="}`, `""`, 1))))
	var want bytes.Buffer
	if err := json.Indent(&want, must(codec.AppendJSON(nil, payload)), "", "  "); err != nil {
		t.Fatal(err)
	}
	got := must(codec.WithJSON(dynamic.JSONOptions{Indent: true}).AppendJSON(nil, payload))
	if diff := cmp.Diff(want.String(), string(got)); diff != "" {
		t.Error(diff)
	}
}
