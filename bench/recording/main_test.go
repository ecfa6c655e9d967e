package main

import (
	"bytes"
	"encoding/json/v2"
	"path/filepath"
	"testing"
)

func TestEveryJobSeesEveryMessage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mixed.mcap")
	if err := generate(path, 2); err != nil {
		t.Fatal(err)
	}
	for name := range jobs {
		var out bytes.Buffer
		var r result
		if err := runJob(&out, name, path, ""); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(out.Bytes(), &r); err != nil || r.Messages != 2*(200+100+20+10+2) {
			t.Errorf("%s: got %+v, %v", name, r, err)
		}
	}
}
