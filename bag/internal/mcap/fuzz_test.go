package mcap

import (
	"bytes"
	"errors"
	"testing"
)

// FuzzFile is quicker than the target of package bag, which also parses definitions.
func FuzzFile(f *testing.F) {
	for _, compression := range []string{"", "zstd", "lz4"} {
		var file bytes.Buffer
		w, headerErr := NewWriter(&file, "", "", compression)
		schema, schemaErr := w.AddSchema(Schema{Name: "a"})
		_, firstErr := w.AddChannel(Channel{SchemaID: schema, Metadata: map[string]string{"k": "v"}})
		_, secondErr := w.AddChannel(Channel{})
		err := errors.Join(headerErr, schemaErr, firstErr, secondErr,
			w.AddMessage(Message{Channel: 1, LogTime: 2, Data: []byte("x")}), w.AddMessage(Message{Channel: 2}), w.Close())
		if err != nil {
			f.Fatal(err)
		}
		f.Add(bytes.Clone(file.Bytes()))
		clear(file.Bytes()[file.Len()-len(Magic)-crcSize:][:crcSize]) // so that a changed summary is believed
		f.Add(file.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 1 << 16
		file, err := Open(Source{Reader: bytes.NewReader(data), Size: int64(len(data)), Limit: limit, Progress: func(float64) {}})
		if err != nil {
			return
		}
		for i := range file.Spans {
			span, size := &file.Spans[i], 0
			_, _ = file.Read(nil, span, func(id uint16) bool { return id == 1 }, func(m Message) error {
				size += len(m.Data)
				if span.isScanned && (m.LogTime < span.First || m.LogTime > span.Last) {
					t.Errorf("the time %d is outside %+v", m.LogTime, span)
				}
				return nil
			})
			if size > limit {
				t.Errorf("%+v has %d bytes of messages", span, size)
			}
		}
		for _, extra := range file.Extras {
			_, _ = file.ReadExtra(extra)
		}
		_, _ = file.Counts()
		_ = file.Verify(true)
	})
}
