package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

const (
	barWidth = 30
	// Work that ends within barDelay shows no bar.
	barDelay, barInterval = 500 * time.Millisecond, 100 * time.Millisecond
)

// progressBar draws on one line of a terminal. A failure to draw is of no consequence.
type progressBar struct {
	out     io.Writer // nil while nothing is to be shown
	next    time.Time
	isDrawn bool
}

func newProgressBar(out io.Writer) *progressBar {
	if !isTerminal(out) || os.Getenv("TERM") == "dumb" {
		return &progressBar{}
	}
	return &progressBar{out: out, next: time.Now().Add(barDelay)}
}

func (p *progressBar) show(fraction float64) {
	if p.out == nil || time.Now().Before(p.next) {
		return
	}
	_, _ = fmt.Fprintf(p.out, "\r[%-*s] %3.0f%%", barWidth, strings.Repeat("=", int(fraction*barWidth)), 100*fraction)
	p.next, p.isDrawn = time.Now().Add(barInterval), true
}

// clear frees the line for other text.
func (p *progressBar) clear() {
	if p.isDrawn {
		_, _ = fmt.Fprintf(p.out, "\r%*s\r", barWidth+len("[] 100%"), "")
		p.isDrawn = false
	}
}

// hide ends the bar for good.
func (p *progressBar) hide() {
	p.clear()
	p.out = nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isFile reports whether what goes to w stays off the screen, unlike that to a pipe.
func isFile(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok || isTerminal(w) {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeNamedPipe == 0
}
