// Package doctest_test compiles the code and runs the commands that README.md and docs/ show.
// A block without a language is taken for output, unless it starts with the prompt "$ ".
package doctest_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	root   = "../.."
	module = "github.com/cdr/cdr"
)

// page is a Markdown file.
type page struct {
	name   string // such as tags, for docs/tags.md
	blocks []block
}

// block is a fenced block.
type block struct {
	language string
	path     string // from the root of the module
	line     int    // of its first line of text
	text     string
}

func readPages(t *testing.T) []page {
	t.Helper()
	paths, err := fs.Glob(os.DirFS(root), "docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatal("no pages:", err)
	}
	var pages []page
	for _, path := range append(paths, "README.md") {
		text, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, page{strings.TrimSuffix(filepath.Base(path), ".md"), blocksOf(path, string(text))})
	}
	return pages
}

func blocksOf(path, markdown string) (blocks []block) {
	var open *block
	for i, line := range strings.Split(markdown, "\n") {
		language, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case isFence && open == nil:
			open = &block{language: language, path: path, line: i + 2}
		case isFence:
			blocks, open = append(blocks, *open), nil
		case open != nil:
			open.text += line + "\n"
		}
	}
	return blocks
}

// in returns the page's blocks in a language.
func (p page) in(language string) (blocks []block) {
	for _, b := range p.blocks {
		if b.language == language {
			blocks = append(blocks, b)
		}
	}
	return blocks
}
