package ipc

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// probeAfter is how long a C server gets to reply before it is probed.
const probeAfter = time.Second

// inquiry is how far a caller has got in finding out whether a C server is still at work.
type inquiry uint8

const (
	notProbed inquiry = iota
	probed
	pooled // it has several servers
)

// askC reports whether a C server has returned from its handler. The request FIFO was just
// seen empty.
func (l *line) askC(state *inquiry) (bool, error) {
	if *state != notProbed || Stamp(l.owed.Load()).recent(probeAfter) {
		return *state == probed, nil
	}
	// A probe must be shorter than a request, and reach the server that has the request.
	if l.argSize() == 1 || !l.hasOneServer(state) {
		return false, nil
	}
	switch err := l.probe(); {
	case err == nil:
		*state = probed
	case !errors.Is(err, ErrNoServer) && !errors.Is(err, ErrBusy):
		return false, err
	}
	return false, nil
}

// hasOneServer looks through /proc, and so remembers a no.
func (l *line) hasOneServer(state *inquiry) bool {
	if *state != pooled && (l.config.pool || dispatchers(l.path+requestSuffix) > 1) {
		*state = pooled
	}
	return *state != pooled
}

// probe sends a C server one byte. It runs its handlers in turn and discards a short
// read, so once the byte is gone every earlier request has been handled. As a packet,
// the byte cannot join the request after it.
func (l *line) probe() error {
	requests, err := openFIFO(l.path+requestSuffix, os.O_WRONLY, l.config.owner)
	if err != nil {
		return err
	}
	err = requests.usePackets()
	if err == nil {
		err = requests.writeNow([]byte{0})
	}
	return errors.Join(err, requests.Close())
}

// dispatchers counts the epoll sets that watch a FIFO to read it, in the processes that
// this one may inspect. A server has one, in C as in Go, and a caller has none.
func dispatchers(fifo string) (count int) {
	want, err := os.Stat(fifo)
	if err != nil {
		return 0
	}
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*") // only a bad pattern fails
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); target != "anon_inode:[eventpoll]" {
			continue
		}
		dir, number := filepath.Split(descriptor)
		info, _ := os.ReadFile(filepath.Join(dir, "../fdinfo", number)) // empty if it has been closed
		for line := range strings.Lines(string(info)) {
			words := strings.Fields(line)
			if len(words) < 2 || words[0] != "tfd:" {
				continue
			}
			if reads(dir+words[1], want) {
				count++
			}
		}
	}
	return count
}

// reads reports whether a descriptor's link in /proc is open to read a file.
func reads(link string, file os.FileInfo) bool {
	target, targetErr := os.Stat(link)
	access, accessErr := os.Lstat(link) // whose mode is the descriptor's
	return targetErr == nil && accessErr == nil && os.SameFile(file, target) && access.Mode()&0o400 != 0
}
