package bag

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Bag is an open recording. It is safe for concurrent use, and any number of loops
// may read it at once.
type Bag struct {
	options  *options
	files    []*storageFile
	channels []*Channel
	// faults say what is lost of the recording, as far as opening it could tell.
	faults []error
	// sources are all the files that were read, which must never be written to.
	sources []os.FileInfo
	cleanup []func() error

	// Split files repeat their channels and definitions, which are kept once.
	knownChannels    map[channelKey]*Channel
	knownDefinitions map[definitionKey]*definition
	// compressesMessages is set if metadata.yaml says so.
	compressesMessages bool
}

// Open opens an .mcap or .db3 file, or a bag folder. It never changes or creates a file
// there. A file compressed as a whole is decompressed into the temporary directory.
func Open(path string, opts ...Option) (*Bag, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("bag: %w", err)
	}
	b := newBag(resolve(opts))
	switch {
	case info.IsDir():
		err = b.addFolder(path)
	case info.Name() == metadataName:
		err = b.addFolder(filepath.Dir(path))
	default:
		err = b.addPath(path, b.options.progress)
	}
	return b.finish(err)
}

// OpenReader is [Open] for a file of size bytes that lies in memory, in an archive or
// on a server. Of an indexed MCAP file only the parts that are asked for are read.
func OpenReader(r io.ReaderAt, size int64, opts ...Option) (*Bag, error) {
	b := newBag(resolve(opts))
	return b.finish(inFile("", b.addFile("", io.NewSectionReader(r, 0, size), b.options.progress)))
}

func newBag(o *options) *Bag {
	return &Bag{options: o, knownChannels: map[channelKey]*Channel{}, knownDefinitions: map[definitionKey]*definition{}}
}

func (b *Bag) finish(err error) (*Bag, error) {
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	slices.SortStableFunc(b.channels, func(x, y *Channel) int {
		return cmp.Or(strings.Compare(x.Topic, y.Topic), strings.Compare(x.Type, y.Type), strings.Compare(x.Encoding, y.Encoding))
	})
	return b, nil
}

// Close frees the recording's files. No loop may be reading it.
func (b *Bag) Close() error {
	var errs []error
	for _, step := range slices.Backward(b.cleanup) {
		errs = append(errs, step())
	}
	b.cleanup = nil
	return errors.Join(errs...)
}

// Channels returns the recording's channels, sorted by topic, or those that the filters
// let through. They include channels without messages, and must not be changed.
func (b *Bag) Channels(filters ...Filter) ([]*Channel, error) {
	s, err := b.selection(filters)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(b.channels), func(c *Channel) bool { return !s.channels[c] }), nil
}

// TimeRange returns the log times of the first and the last message, which are zero
// if there is none.
func (b *Bag) TimeRange() (first, last time.Time) {
	for _, f := range b.files {
		start, end := f.timeRange()
		if start.IsZero() {
			continue
		}
		if first.IsZero() || start.Before(first) {
			first = start
		}
		if end.After(last) {
			last = end
		}
	}
	return first, last
}
