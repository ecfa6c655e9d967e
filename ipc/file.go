package ipc

import (
	"os"
	"syscall"
)

// file is an open file, with the system calls that package os lacks.
type file struct {
	*os.File
	raw syscall.RawConn
	fd  int // for callers that know the file stays open; others go through do
}

type lockKind uint8

const (
	noLock lockKind = iota
	sharedLock
	exclusiveLock
)

func (f *file) lockedByOther(offset int64) bool { return f.otherLock(offset) != noLock }
