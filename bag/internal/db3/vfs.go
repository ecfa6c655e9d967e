package db3

import (
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"
)

// vfsName is the file system that SQLite is given in place of the real one. It serves
// a database and its write-ahead log, and has no way to create or change a file.
const vfsName = "cdr-bag"

// sources holds the *Source of each open File, by the name that SQLite knows it under.
var sources sync.Map

var registerVFS = sync.OnceFunc(func() { vfs.Register(vfsName, readOnlyVFS{}) })

type readOnlyVFS struct{}

func (readOnlyVFS) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	content := find(name)
	if content == nil {
		return nil, flags, sqlite3.CANTOPEN
	}
	return &readOnlyFile{SectionReader: content}, flags&^(vfs.OPEN_READWRITE|vfs.OPEN_CREATE) | vfs.OPEN_READONLY, nil
}

func find(name string) *io.SectionReader {
	name, isLog := strings.CutSuffix(name, "-wal")
	src, ok := sources.Load(name)
	switch {
	case !ok:
		return nil
	case isLog:
		return src.(*Source).Log
	}
	return src.(*Source).Database
}

func (readOnlyVFS) Access(name string, _ vfs.AccessFlag) (bool, error) {
	content := find(name)
	return content != nil && content.Size() > 0, nil
}

func (readOnlyVFS) Delete(string, bool) error                { return sqlite3.IOERR_DELETE }
func (readOnlyVFS) FullPathname(name string) (string, error) { return name, nil }

// readOnlyFile serves one connection.
type readOnlyFile struct {
	*io.SectionReader
	ahead   []byte // what was last read, from aheadAt on
	aheadAt int64
}

// aheadSize is read at once. SQLite asks for single pages, mostly in the order of the file.
const aheadSize = 64 << 10

func (f *readOnlyFile) ReadAt(p []byte, offset int64) (int, error) {
	if offset < f.aheadAt || offset+int64(len(p)) > f.aheadAt+int64(len(f.ahead)) {
		f.ahead = slices.Grow(f.ahead[:0], aheadSize)[:aheadSize]
		n, _ := f.SectionReader.ReadAt(f.ahead, offset)
		f.ahead, f.aheadAt = f.ahead[:n], offset
		if n < len(p) { // this tells why
			return f.SectionReader.ReadAt(p, offset)
		}
	}
	return copy(p, f.ahead[offset-f.aheadAt:]), nil
}

func (f *readOnlyFile) Size() (int64, error)                          { return f.SectionReader.Size(), nil }
func (*readOnlyFile) WriteAt([]byte, int64) (int, error)              { return 0, sqlite3.IOERR_WRITE }
func (*readOnlyFile) Truncate(int64) error                            { return sqlite3.IOERR_TRUNCATE }
func (*readOnlyFile) Sync(vfs.SyncFlag) error                         { return nil }
func (*readOnlyFile) Lock(vfs.LockLevel) error                        { return nil }
func (*readOnlyFile) Unlock(vfs.LockLevel) error                      { return nil }
func (*readOnlyFile) CheckReservedLock() (bool, error)                { return false, nil }
func (*readOnlyFile) SectorSize() int                                 { return 0 }
func (*readOnlyFile) DeviceCharacteristics() vfs.DeviceCharacteristic { return vfs.IOCAP_SUBPAGE_READ }
func (*readOnlyFile) Close() error                                    { return nil }
