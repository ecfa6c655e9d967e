package db3

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"

	"github.com/cdr/cdr/bag/internal/fault"
)

// leaves finds messages without SQLite, in a file that is cut short. SQLite reaches a row only
// through the inner pages of its tree, and those move to the end of the file whenever the tree
// gains a level, so a cut can hide every row before it. See sqlite.org/fileformat.html, 1.6 and 2.1.
type leaves struct {
	file     *io.SectionReader
	pageSize int64
	usable   int64 // the bytes of a page that are not reserved
	limit    int
}

const (
	tableLeaf      = 0x0d // the first byte of such a page
	leafHeaderSize = 8
	linkSize       = 4 // of the number of an overflow page
)

// cell is a row of the table of messages.
type cell struct {
	key
	size     int64  // of the message
	local    []byte // the start of the message, which lies in the leaf
	overflow uint32 // the page that it goes on in
}

// keys lists the messages of these topics in every leaf, in the order of the file.
func (l *leaves) keys(topics []Topic) ([]key, error) {
	isTopic := map[int64]bool{}
	for _, t := range topics {
		isTopic[t.ID] = true
	}
	var keys []key
	page := make([]byte, l.pageSize)
	pages := bufio.NewReaderSize(io.NewSectionReader(l.file, l.pageSize, l.file.Size()-l.pageSize), aheadSize)
	for start := l.pageSize; start < l.file.Size(); start += l.pageSize {
		if _, err := io.ReadFull(pages, page); err != nil {
			return nil, err
		}
		if page[0] != tableLeaf {
			continue
		}
		count := min(int64(binary.BigEndian.Uint16(page[3:])), (l.usable-leafHeaderSize)/2)
		for i := range count {
			offset := min(int64(binary.BigEndian.Uint16(page[leafHeaderSize+2*i:])), l.usable)
			if c, ok := l.parse(page[offset:l.usable]); ok && isTopic[c.topic] {
				c.offset = start + offset
				keys = append(keys, c.key)
			}
		}
	}
	return keys, nil
}

// parse reads a cell that has the columns of a message, which no other table's has: a null
// in place of the id, two integers and a blob.
func (l *leaves) parse(rest []byte) (c cell, ok bool) {
	size, rest := varint(rest)
	c.id, rest = varint(rest)
	localSize := l.localSize(size)
	if localSize < 0 || localSize > int64(len(rest)) {
		return c, false
	}
	record, rest := rest[:localSize], rest[localSize:]
	if localSize < size {
		if len(rest) < linkSize {
			return c, false
		}
		c.overflow = binary.BigEndian.Uint32(rest)
	}
	headerSize, rest := varint(record)
	var serialTypes [4]int64
	for i := range serialTypes {
		serialTypes[i], rest = varint(rest)
	}
	if headerSize != int64(len(record)-len(rest)) || serialTypes[0] != 0 {
		return c, false
	}
	var hasTopic, hasTimestamp bool
	c.topic, rest, hasTopic = integer(serialTypes[1], rest)
	c.timestamp, c.local, hasTimestamp = integer(serialTypes[2], rest)
	c.size = int64(len(c.local)) + size - localSize
	return c, hasTopic && hasTimestamp && serialTypes[3] == 12+2*c.size
}

// localSize returns how much of a record lies in its leaf.
func (l *leaves) localSize(size int64) int64 {
	least, most := (l.usable-12)*32/255-23, l.usable-35
	if size <= most {
		return size
	}
	if filling := least + (size-least)%(l.usable-linkSize); filling <= most {
		return filling
	}
	return least
}

// varint reads SQLite's form of one. It returns -1 if data ends first.
func varint(data []byte) (value int64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return value<<8 | int64(b), data[i+1:]
		}
		value = value<<7 | int64(b&0x7f)
		if b < 0x80 {
			return value, data[i+1:]
		}
	}
	return -1, nil
}

// integer reads a column, if its serial type is that of an integer.
func integer(serialType int64, data []byte) (value int64, rest []byte, ok bool) {
	if serialType == 8 || serialType == 9 {
		return serialType - 8, data, true
	}
	widths := [...]int{1, 2, 3, 4, 6, 8}
	if serialType < 1 || serialType > 6 || widths[serialType-1] > len(data) {
		return 0, nil, false
	}
	width := widths[serialType-1]
	value = int64(int8(data[0]))
	for _, b := range data[1:width] {
		value = value<<8 | int64(b)
	}
	return value, data[width:], true
}

// appendMessage appends the message of k, and reports whether all of it lies before the cut.
func (l *leaves) appendMessage(dst []byte, k key) (_ []byte, isWhole bool, err error) {
	page := make([]byte, l.usable)
	rest := page[min(k.offset%l.pageSize, l.usable):]
	if _, err := l.file.ReadAt(rest, k.offset); err != nil {
		return dst, false, err
	}
	c, ok := l.parse(rest)
	if !ok || c.size > l.file.Size() {
		return dst, false, nil
	}
	if c.size > int64(l.limit) {
		return dst, false, fault.TooLarge("a row", l.limit)
	}
	dst = append(slices.Grow(dst, int(c.size)), c.local...)
	for lacking := c.size - int64(len(c.local)); lacking > 0; lacking -= l.usable - linkSize {
		start := (int64(c.overflow) - 1) * l.pageSize
		if start <= 0 || start >= l.file.Size() {
			return dst, false, nil
		}
		if _, err := l.file.ReadAt(page, start); err != nil {
			return dst, false, err
		}
		c.overflow = binary.BigEndian.Uint32(page)
		dst = append(dst, page[linkSize:min(l.usable, linkSize+lacking)]...)
	}
	return dst, true, nil
}
