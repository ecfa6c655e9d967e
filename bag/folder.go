package bag

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cdr/cdr/bag/internal/fault"
	"github.com/cdr/cdr/internal/wire"
)

const (
	metadataName    = "metadata.yaml"
	maxMetadataSize = 16 << 20
)

// metadata is what is believed of metadata.yaml. Its topics and times can be wrong.
type metadata struct {
	Paths           []string `yaml:"relative_file_paths"`
	CompressionMode string   `yaml:"compression_mode"`
}

// addFolder adds the files of a bag folder. One that cannot be read costs only itself.
func (b *Bag) addFolder(dir string) error {
	meta, err := b.readMetadata(filepath.Join(dir, metadataName))
	if err != nil {
		return err
	}
	b.compressesMessages = strings.EqualFold(meta.CompressionMode, "message")
	names := meta.Paths
	if len(names) == 0 {
		names, err = storageNames(dir)
		if err != nil {
			return inFile(dir, err)
		}
	}
	seen := map[string]bool{}
	for i, name := range names {
		// Old versions start each path with the folder's name at the time.
		name = name[strings.LastIndexAny(name, `/\`)+1:]
		if seen[name] {
			continue
		}
		seen[name] = true
		progress := func(done float64) { b.options.progress((float64(i) + done) / float64(len(names))) }
		if err := b.addPath(filepath.Join(dir, name), progress); err != nil {
			b.faults = append(b.faults, err)
		}
	}
	if len(b.files) == 0 {
		return b.faults[0]
	}
	return nil
}

func (b *Bag) readMetadata(path string) (metadata, error) {
	content, err := b.openSource(path)
	switch {
	case errors.Is(err, fs.ErrNotExist): // as after a crash
		return metadata{}, nil
	case err != nil:
		return metadata{}, fmt.Errorf("bag: %w", err)
	case content.Size() > maxMetadataSize:
		return metadata{}, inFile(path, wire.Errorf(wire.ErrLimit, "it is larger than the limit of %d bytes", maxMetadataSize))
	}
	text, err := io.ReadAll(content)
	if err != nil {
		return metadata{}, inFile(path, err)
	}
	var root struct {
		Metadata metadata `yaml:"rosbag2_bagfile_information"`
	}
	if err := yaml.Unmarshal(text, &root); err != nil {
		return metadata{}, inFile(path, fault.Corrupt("%v; the folder can be read without this file", err))
	}
	return root.Metadata, nil
}

// storageNames lists the storage files in dir, in the order in which they were recorded.
func storageNames(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	seen := map[string]bool{}
	for _, entry := range entries { // sorted, so a plain file precedes its compressed copy
		plain := strings.TrimSuffix(entry.Name(), ".zstd")
		extension := strings.ToLower(filepath.Ext(plain))
		if (extension == ".mcap" || extension == ".db3") && !seen[plain] && !entry.IsDir() && !strings.HasPrefix(plain, ".") {
			names = append(names, entry.Name())
			seen[plain] = true
		}
	}
	if len(names) == 0 {
		return nil, wire.Errorf(ErrFormat, "the folder has no .mcap or .db3 file")
	}
	// Names differ only in their numbers, and run_2 precedes run_10.
	stemLength := func(name string) int { return strings.LastIndex(strings.TrimSuffix(name, ".zstd"), ".") }
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(stemLength(a), stemLength(b)) })
	return names, nil
}
