package mcap

import (
	"hash/crc32"

	"github.com/cdr/cdr/bag/internal/fault"
)

// Extra is an attachment or a metadata record, for copying.
type Extra struct {
	Name   string
	record []byte
	index  buffer // the fields of its index record after the offset and length
}

// IsMetadata reports whether e is not an attachment.
func (e *Extra) IsMetadata() bool { return opcode(e.record[0]) == opMetadata }

// ReadExtra reads one of f.Extras.
func (f *File) ReadExtra(at Extent) (*Extra, error) {
	record, err := f.read(nil, at)
	if err != nil {
		return nil, err
	}
	e, body := &Extra{record: record}, record[prefixSize:]
	r := fields{rest: body}
	if e.IsMetadata() {
		e.Name = r.string()
		e.index = e.index.string(e.Name)
		return e, r.check("metadata")
	}
	logTime, createTime := r.uint64(), r.uint64()
	e.Name = r.string()
	mediaType, size := r.string(), r.uint64()
	r.take(size)
	summed := body[:len(body)-len(r.rest)]
	if crc := r.uint32(); crc != 0 && crc != crc32.ChecksumIEEE(summed) {
		return nil, fault.Corrupt("the attachment at byte %d fails its CRC", at.Offset)
	}
	e.index = e.index.uint64(logTime).uint64(createTime).uint64(size).string(e.Name).string(mediaType)
	return e, r.check("attachment")
}
