package bag

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bag/internal/db3"
	"github.com/cdr/cdr/bag/internal/fault"
	"github.com/cdr/cdr/bag/internal/mcap"
	"github.com/cdr/cdr/bag/internal/unpack"
	"github.com/cdr/cdr/internal/wire"
)

// storage is the content of one MCAP or SQLite file.
type storage interface {
	// timeRange returns zero times if there is no message.
	timeRange() (first, last time.Time)
	// parts returns, in the file's order, the parts that may have selected messages.
	parts(s *selection) []part
	// count adds the number of messages of each channel to counts.
	count(counts map[*Channel]uint64) error
	// verify checks what can only be checked of a whole file, after a read.
	verify(s *selection) error
}

type storageFile struct {
	storage
	name, format string
	size         int64
}

// addPath adds the storage file at path.
func (b *Bag) addPath(path string, progress func(float64)) error {
	content, err := b.openSource(path)
	if err != nil {
		return fmt.Errorf("bag: %w", err)
	}
	return inFile(path, b.addFile(path, content, progress))
}

func (b *Bag) openSource(path string) (*io.SectionReader, error) {
	// Opening a pipe would wait for its writer.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, wire.Errorf(ErrFormat, "%q is not a regular file, which a recording must be", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	b.cleanup = append(b.cleanup, file.Close)
	b.sources = append(b.sources, info)
	return io.NewSectionReader(file, 0, info.Size()), nil
}

// addFile adds a storage file, which its first bytes identify.
func (b *Bag) addFile(name string, content *io.SectionReader, progress func(float64)) error {
	file := &storageFile{name: name, size: content.Size()}
	head, err := headOf(content)
	var lost []error
	if unpack.IsZstd([]byte(head)) {
		content, err = b.decompress(content, progress)
		if errors.Is(err, ErrTruncated) {
			lost, err = append(lost, err), nil
		}
		if err == nil {
			head, err = headOf(content)
		}
	}
	var faults []error
	switch {
	case err != nil:
	case strings.HasPrefix(head, mcap.Magic):
		file.format = "mcap"
		file.storage, faults, err = b.openMCAP(content, progress)
	case strings.HasPrefix(head, db3.Magic):
		file.format = "sqlite3"
		file.storage, faults, err = b.openSQLite(name, content)
	default:
		err = unknownFormat(head)
	}
	if len(lost) > 0 && errors.Is(err, ErrTruncated) {
		return lost[0] // err has the size of what was decompressed, not of the file
	}
	if err != nil {
		return err
	}
	if len(faults) > 0 {
		lost = faults // they tell of the same cut, and where it is
	}
	for _, err := range lost {
		b.faults = append(b.faults, inFile(name, err))
	}
	b.files = append(b.files, file)
	return nil
}

func headOf(content *io.SectionReader) (string, error) {
	head := make([]byte, len(db3.Magic))
	n, err := content.ReadAt(head, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(head[:n]), err
}

func unknownFormat(head string) error {
	switch {
	case strings.HasPrefix(mcap.Magic, head) || strings.HasPrefix(db3.Magic, head):
		return fault.Truncated("it has only %d bytes", len(head))
	case strings.HasPrefix(head, "#ROSBAG"):
		return wire.Errorf(ErrFormat, "it is a ROS 1 bag, whose messages are not CDR; convert it to ROS 2 first")
	case strings.HasPrefix(head, "version https://"):
		return wire.Errorf(ErrFormat, "it is a Git LFS pointer; fetch the recording with git lfs pull")
	}
	return wire.Errorf(ErrFormat, "it is neither MCAP nor SQLite, but starts with %q", head)
}

// openLog returns the write-ahead log of the database at path, which may be empty.
func (b *Bag) openLog(path string) (*io.SectionReader, error) {
	if path != "" {
		if log, err := b.openSource(path + "-wal"); !errors.Is(err, fs.ErrNotExist) {
			return log, err
		}
	}
	return io.NewSectionReader(nil, 0, 0), nil
}

// maxFileRatio is how much larger a compressed file may get, beyond the limit on memory.
const maxFileRatio = 1000

// decompress returns the plain form of a zstd stream, as far as it goes.
func (b *Bag) decompress(packed *io.SectionReader, progress func(float64)) (*io.SectionReader, error) {
	stream, err := unpack.NewZstdReader(&progressReader{packed, progress})
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	plain, err := b.temporaryFile()
	if err != nil {
		return nil, err
	}
	limit := min(int64(b.options.maxMemory), 1<<60) + maxFileRatio*packed.Size()
	size, err := io.Copy(plain, io.LimitReader(stream, limit+1))
	_, isFileError := errors.AsType[*fs.PathError](err)
	switch {
	case size > limit:
		return nil, wire.Errorf(cdr.ErrLimit, "it decompresses to more than the limit of %d bytes; raise bag.MaxMemory", limit)
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fault.Truncated("its zstd stream ends early")
	case err != nil && !isFileError:
		err = fault.Corrupt("decompressing: %v", err)
	}
	return io.NewSectionReader(plain, 0, size), err
}

// temporaryFile returns a file that is gone once b is closed.
func (b *Bag) temporaryFile() (*os.File, error) {
	file, err := os.CreateTemp("", "cdr-bag-")
	if err != nil {
		return nil, err
	}
	// Where an open file can be removed, not even a killed program leaves it behind.
	remove := func() error { return os.Remove(file.Name()) }
	if remove() != nil {
		b.cleanup = append(b.cleanup, remove)
	}
	b.cleanup = append(b.cleanup, file.Close)
	return file, nil
}

type progressReader struct {
	source *io.SectionReader
	report func(float64)
}

func (r *progressReader) Read(p []byte) (int, error) {
	if at, err := r.source.Seek(0, io.SeekCurrent); err == nil {
		r.report(float64(at) / float64(r.source.Size()))
	}
	return r.source.Read(p)
}
