package bag

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cdr/cdr/bag/internal/mcap"
)

// Saved tells what [Bag.Save] wrote.
type Saved struct {
	Messages uint64
	// Faults say what the file lacks: the rest of a recording that is cut short, a
	// definition that was not found, or with [SkipDamaged], what is damaged.
	Faults []error
}

// Save writes the selected messages to a new MCAP file, with their channels and the
// recording's attachments. It so converts any recording, and recovers one that is cut short.
// The file appears whole or not at all, and is never one of the recording's own.
func (b *Bag) Save(ctx context.Context, path string, filters []Filter, opts ...Option) (Saved, error) {
	o := resolve(opts)
	channels, err := b.Channels(filters...)
	if err := cmp.Or(err, b.checkOutput(path), o.checkPath(path)); err != nil {
		return Saved{}, err
	}
	mode := fs.FileMode(0o666)
	if old, err := os.Stat(path); err == nil { // what was private stays so
		mode = old.Mode().Perm()
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), "."+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return Saved{}, inFile(path, errors.Unwrap(err))
	}
	s := saver{bag: b, options: o}
	err = s.write(ctx, draft, channels, filters)
	if err == nil {
		err = inFile(path, draft.Sync())
	}
	err = cmp.Or(err, inFile(path, draft.Close()))
	if err == nil {
		err = inFile(path, os.Rename(draft.Name(), path))
	}
	if err != nil {
		return Saved{}, errors.Join(err, os.Remove(draft.Name()))
	}
	return s.Saved, nil
}

func (b *Bag) checkOutput(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("bag: %w", err)
	case !info.Mode().IsRegular():
		return inFile(path, errors.New("the output must be a regular file"))
	case slices.ContainsFunc(b.sources, func(source os.FileInfo) bool { return os.SameFile(source, info) }):
		return inFile(path, errors.New("the output is a file of the recording itself"))
	}
	return nil
}

type saver struct {
	Saved
	bag     *Bag
	options *options
	out     *Writer
}

func (s *saver) write(ctx context.Context, file *os.File, channels []*Channel, filters []Filter) (err error) {
	profile := rosProfile
	if slices.ContainsFunc(channels, func(c *Channel) bool { return c.Encoding != cdrEncoding }) {
		profile = ""
	}
	s.out, err = newWriter(file, profile, s.options)
	if err != nil {
		return err
	}
	for _, c := range channels {
		if err := s.out.AddChannel(c); err != nil {
			return err
		}
		if d, err := c.decodable(); err == nil && !d.isRecorded() {
			if _, err := d.schema(); err != nil {
				s.Faults = append(s.Faults, inTopic(c.Topic, err))
			}
		}
	}
	for m, err := range s.bag.Messages(append(slices.Clip(filters), Borrow())...) {
		if err != nil {
			err = s.tolerate(err)
		} else {
			s.Messages++
			err = s.out.WriteMessage(m)
		}
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
	}
	for _, file := range s.bag.files {
		if source, ok := file.storage.(*mcapStorage); ok {
			if err := s.copyExtras(file.name, source.file); err != nil {
				return err
			}
		}
	}
	return s.out.Close()
}

// tolerate notes a fault of the recording, or returns it if it must end the work.
func (s *saver) tolerate(err error) error {
	isDamage := errors.Is(err, ErrCorrupt) || errors.Is(err, ErrFormat) || errors.Is(err, fs.ErrNotExist)
	switch {
	case errors.Is(err, ErrTruncated), isDamage && s.options.skipDamaged:
		s.Faults = append(s.Faults, err)
		return nil
	case isDamage:
		return fmt.Errorf("%w; save the rest with bag.SkipDamaged", err)
	}
	return err
}

func (s *saver) copyExtras(name string, source *mcap.File) error {
	for _, at := range source.Extras {
		extra, err := source.ReadExtra(at)
		switch {
		case err != nil:
			err = s.tolerate(inFile(name, err))
		case extra.IsMetadata() && extra.Name == "rosbag2": // it describes the old recording
		default:
			err = inFile("", s.out.mcap.AddExtra(extra))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
