package bag

import (
	"errors"
	"slices"
	"time"
)

// Info sums up a recording.
type Info struct {
	Files    []FileInfo
	Messages uint64
	// Start and End are the log times of the first and the last message, or zero.
	Start, End time.Time
	// Topics is sorted by name. A topic that has several types is listed for each.
	Topics []TopicInfo
}

// FileInfo describes a storage file.
type FileInfo struct {
	Path   string `json:"path"`
	Format string `json:"format"` // "mcap" or "sqlite3"
	Size   int64  `json:"size"`
}

// TopicInfo describes a topic. Its names are as recorded.
type TopicInfo struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Messages uint64 `json:"messages"`
	Encoding string `json:"encoding"`
}

// Info counts the recording's messages, from its summary where there is one. With an
// error, it still describes all that can be read.
func (b *Bag) Info() (Info, error) {
	var info Info
	info.Start, info.End = b.TimeRange()
	faults := slices.Clone(b.faults)
	counts := map[*Channel]uint64{}
	for _, file := range b.files {
		info.Files = append(info.Files, FileInfo{file.name, file.format, file.size})
		faults = append(faults, inFile(file.name, file.count(counts)))
	}
	for i, c := range b.channels {
		if i == 0 || c.Topic != b.channels[i-1].Topic || c.Type != b.channels[i-1].Type || c.Encoding != b.channels[i-1].Encoding {
			info.Topics = append(info.Topics, TopicInfo{Name: c.Topic, Type: c.Type, Encoding: c.Encoding})
		}
		info.Topics[len(info.Topics)-1].Messages += counts[c]
		info.Messages += counts[c]
	}
	return info, errors.Join(faults...)
}
