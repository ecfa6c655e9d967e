package unsafe

import (
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"
	"unsafe"

	"golang.org/x/exp/constraints"
)

// rank stands for an entry while entries are sorted, which spares moving them.
type rank struct {
	word  uint64 // ordered as the key is, or as a part of it is
	index int
}

// keyColumn is the keys of rows, each at the start of its entry. The index of every
// rank is that of an entry.
type keyColumn struct {
	first  Pointer
	stride int
}

func (c keyColumn) at[K any](index int) K { return *(*K)(unsafe.Add(c.first, index*c.stride)) }

// isOrdered reports whether keys of a kind are sorted.
func isOrdered(kind reflect.Kind) bool {
	return kind == reflect.String || int(kind) < len(integerRankers) && integerRankers[kind] != nil
}

var integerRankers = [...]func(keyColumn, []rank){
	reflect.Bool:    rankIntegers[uint8],
	reflect.Int:     rankIntegers[int],
	reflect.Int8:    rankIntegers[int8],
	reflect.Int16:   rankIntegers[int16],
	reflect.Int32:   rankIntegers[int32],
	reflect.Int64:   rankIntegers[int64],
	reflect.Uint:    rankIntegers[uint],
	reflect.Uint8:   rankIntegers[uint8],
	reflect.Uint16:  rankIntegers[uint16],
	reflect.Uint32:  rankIntegers[uint32],
	reflect.Uint64:  rankIntegers[uint64],
	reflect.Uintptr: rankIntegers[uintptr],
}

func rankIntegers[K constraints.Integer](c keyColumn, ranks []rank) {
	var bias uint64
	if ^K(0) < 0 {
		bias = 1 << 63 // puts negative keys first
	}
	for i := range ranks {
		ranks[i] = rank{uint64(c.at[K](i)) + bias, i}
	}
}

// sort fills order with a rank for each key, in key order. spare is as long, and is overwritten.
func (c keyColumn) sort(kind reflect.Kind, order, spare []rank) {
	if kind != reflect.String {
		integerRankers[kind](c, order)
		sortRanks(order, spare)
		return
	}
	for i := range order {
		order[i].index = i
	}
	c.sortStrings(order, spare, 0)
}

// wordText is the bytes of a string that one word holds.
const wordText = 7

// sortStrings sorts strings that agree in their first skip bytes. It sorts by the next few
// that differ and then settles the ties, so its time is linear in the text.
func (c keyColumn) sortStrings(ranks, spare []rank, skip int) {
	for shared := maxShared; shared == maxShared; skip += shared {
		shared = c.sharedText(ranks, skip)
	}
	for i := range ranks {
		ranks[i].word = textWord(c.at[string](ranks[i].index), skip)
	}
	sortRanks(ranks, spare)
	for start, end := 0, 1; end < len(ranks); start, end = end, end+1 {
		for end < len(ranks) && ranks[end].word == ranks[start].word {
			end++
		}
		// Keys that tie to their ends are equal, which only overwriting them can cause.
		if end-start > 1 && byte(ranks[start].word) == wordText {
			c.sortStrings(ranks[start:end], spare, skip+wordText)
		}
	}
}

// maxShared bounds the comparing that goes to waste when only the last key differs.
const maxShared = 128

// sharedText returns in how many more bytes, up to maxShared, all the strings agree.
func (c keyColumn) sharedText(ranks []rank, skip int) int {
	first := c.at[string](ranks[0].index)[skip:]
	shared := min(len(first), maxShared)
	for i := 1; i < len(ranks) && shared > 0; i++ {
		s := c.at[string](ranks[i].index)[skip:]
		limit := min(shared, len(s))
		shared = 0
		for shared+8 <= limit && Load64(unsafe.Add(StringBase(first), shared)) == Load64(unsafe.Add(StringBase(s), shared)) {
			shared += 8
		}
		for shared < limit && first[shared] == s[shared] {
			shared++
		}
	}
	return shared
}

// textWord returns wordText bytes of s from skip on, filled up with zeros, and then how
// many of them s has. That count puts a string before a longer one that goes on with NULs.
func textWord(s string, skip int) uint64 {
	text := Bytes(StringBase(s), len(s))
	left := len(text) - skip
	if left >= 8 {
		return binary.BigEndian.Uint64(text[skip:])&^0xff | wordText
	}
	if len(text) >= 8 {
		return binary.BigEndian.Uint64(text[len(text)-8:])<<uint(64-8*left) | uint64(left)
	}
	word := uint64(left)
	for i, b := range text[skip:] {
		word |= uint64(b) << ((56 - 8*i) & 63)
	}
	return word
}

const (
	// maxInserted is the most ranks that an insertion sort orders quicker than buckets do.
	maxInserted = 10
	// maxCrowd is the same for the ranks of one bucket, which have proved to be unevenly spread.
	maxCrowd = 24
	// Buckets are counted on the stack, in an array of one of these lengths.
	fewBuckets, manyBuckets = 1 << 7, 1 << 11
)

// sortRanks sorts by word. spare is at least as long as ranks, and is overwritten.
func sortRanks(ranks, spare []rank) {
	if len(ranks) > maxInserted {
		sortRoughly(ranks, spare)
	}
	for i := 1; i < len(ranks); i++ {
		next, j := ranks[i], i
		for ; j > 0 && ranks[j-1].word > next.word; j-- {
			ranks[j] = ranks[j-1]
		}
		ranks[j] = next
	}
}

// sortRoughly brings each rank within maxCrowd places of its own.
func sortRoughly(ranks, spare []rank) {
	if len(ranks) > fewBuckets {
		sortManyRoughly(ranks, spare)
		return
	}
	var ends [fewBuckets]int
	distribute(ranks, spare, ends[:min(fewBuckets, 2<<sizeClass(len(ranks)))])
}

// sortManyRoughly is apart so that only large maps need its large frame.
//
//go:noinline
func sortManyRoughly(ranks, spare []rank) {
	var ends [manyBuckets]int
	distribute(ranks, spare, ends[:min(manyBuckets, 1<<sizeClass(len(ranks)))])
}

// distribute deals ranks into buckets that evenly divide the range of their words, and
// again within each crowded one. Every round narrows the range by four bits or more, so
// no keys take more than 16. ends is a power of two of zeros, one for each bucket.
func distribute(ranks, spare []rank, ends []int) {
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, r := range ranks {
		low, high = min(low, r.word), max(high, r.word)
	}
	if low == high {
		return
	}
	shift := max(0, bits.Len64(high-low)-sizeClass(len(ends))) & 63
	ends = ends[:(high-low)>>shift+1]
	spare = spare[:len(ranks)]
	for i, r := range ranks {
		spare[i] = r
		ends[(r.word-low)>>shift]++
	}
	total, fullest := 0, 0
	for i, count := range ends {
		ends[i] = total // the bucket's start, until it is filled
		total += count
		fullest = max(fullest, count)
	}
	for _, r := range spare {
		end := &ends[(r.word-low)>>shift]
		ranks[*end] = r
		*end++
	}
	if fullest <= maxCrowd {
		return
	}
	start := 0
	for _, end := range ends {
		if end-start > maxCrowd {
			sortRoughly(ranks[start:end], spare)
		}
		start = end
	}
}
