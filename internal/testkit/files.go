package testkit

import (
	"os"
	"testing"
	"testing/fstest"
)

// Tree writes texts, given by their paths, into a new folder and returns that.
func Tree(t testing.TB, texts map[string]string) string {
	t.Helper()
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}
