package codec

import (
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/google/go-cmp/cmp"
)

// treeT, tag and anyT behave like what flatc generates for
//
//	union Any { Tree }
//	table Tree { old:int (deprecated); name:string; weights:[double]; words:[string];
//	             kids:[Tree]; next:Tree; any:Any; }
type treeT struct {
	Name    string
	Weights []float64
	Words   []string
	Kids    []*treeT
	Next    *treeT
	Any     *anyT
}

const (
	nameSlot = 1 + iota
	weightsSlot
	wordsSlot
	kidsSlot
	nextSlot
	tagSlot
	anySlot
	treeSlots
)

type tag byte

type anyT struct {
	Type  tag
	Value any
}

func (t tag) UnPack(table flatbuffers.Table) *anyT {
	if t != 1 {
		return nil
	}
	return &anyT{t, unpackTree(table.Bytes, table.Pos)}
}

type offsets = [treeSlots]flatbuffers.UOffsetT

func packVector(b *flatbuffers.Builder, elems []flatbuffers.UOffsetT) flatbuffers.UOffsetT {
	b.StartVector(word, len(elems), word)
	for _, elem := range slices.Backward(elems) {
		b.PrependUOffsetT(elem)
	}
	return b.EndVector(len(elems))
}

func packTree(b *flatbuffers.Builder, fields offsets) flatbuffers.UOffsetT {
	b.StartObject(treeSlots)
	for slot, field := range fields {
		b.PrependUOffsetTSlot(slot, field, 0)
	}
	if fields[anySlot] != 0 {
		b.PrependByteSlot(tagSlot, 1, 0)
	}
	return b.EndObject()
}

func (t *treeT) Pack(b *flatbuffers.Builder) flatbuffers.UOffsetT {
	if t == nil {
		return 0
	}
	var words, kids []flatbuffers.UOffsetT
	for _, w := range t.Words {
		words = append(words, b.CreateString(w))
	}
	for _, kid := range t.Kids {
		kids = append(kids, kid.Pack(b))
	}
	fields := offsets{nameSlot: b.CreateString(t.Name), wordsSlot: packVector(b, words),
		kidsSlot: packVector(b, kids), nextSlot: t.Next.Pack(b)}
	if t.Any != nil {
		fields[anySlot] = t.Any.Value.(*treeT).Pack(b)
	}
	b.StartVector(8, len(t.Weights), 8)
	for _, w := range slices.Backward(t.Weights) {
		b.PrependFloat64(w)
	}
	fields[weightsSlot] = b.EndVector(len(t.Weights))
	return packTree(b, fields)
}

func unpackVector[E any](t flatbuffers.Table, field flatbuffers.UOffsetT, size int, at func(flatbuffers.UOffsetT) E) []E {
	if field == 0 {
		return nil
	}
	elems := make([]E, t.VectorLen(field))
	for i := range elems {
		elems[i] = at(t.Vector(field) + flatbuffers.UOffsetT(i*size))
	}
	return elems
}

func unpackTree(data []byte, pos flatbuffers.UOffsetT) *treeT {
	t := flatbuffers.Table{Bytes: data, Pos: pos}
	field := func(slot flatbuffers.VOffsetT) flatbuffers.UOffsetT {
		return flatbuffers.UOffsetT(t.Offset(firstSlot + half*slot))
	}
	text := func(at flatbuffers.UOffsetT) string { return string(t.ByteVector(at)) }
	child := func(at flatbuffers.UOffsetT) *treeT { return unpackTree(data, t.Indirect(at)) }
	tree := &treeT{
		Weights: unpackVector(t, field(weightsSlot), 8, t.GetFloat64),
		Words:   unpackVector(t, field(wordsSlot), word, text),
		Kids:    unpackVector(t, field(kidsSlot), word, child),
	}
	if o := field(nameSlot); o != 0 {
		tree.Name = text(pos + o)
	}
	if o := field(nextSlot); o != 0 {
		tree.Next = child(pos + o)
	}
	if o := field(anySlot); o != 0 {
		var member flatbuffers.Table
		t.Union(&member, o)
		tree.Any = tag(t.GetByteSlot(firstSlot+half*tagSlot, 0)).UnPack(member)
	}
	return tree
}

func (t *treeT) UnPackFrom(b []byte) { *t = *unpackTree(b, flatbuffers.GetUOffsetT(b)) }

func TestNoDamageToAnObjectIsFatal(t *testing.T) {
	leaf := &treeT{Name: "leaf", Weights: []float64{1}, Words: []string{"a"}}
	c, want := mustFor[treeT](t), treeT{"root", []float64{2}, []string{"b"}, []*treeT{leaf}, leaf, &anyT{1, leaf}}
	data, err := c.Marshal(&want)
	var got treeT
	if err := errors.Join(err, c.Unmarshal(data, &got)); err != nil || !cmp.Equal(want, got, alike) {
		t.Fatalf("got %v, error %v", got, err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for at := 0; at+word <= len(data); at += half {
		// A long vector, a huge one, and an offset that wraps around to the root.
		for _, value := range []uint32{1 << 24, 1<<32 - 1, binary.LittleEndian.Uint32(data) - uint32(at)} {
			damaged := slices.Clone(data)
			binary.LittleEndian.PutUint32(damaged[at:], value)
			if err := c.Unmarshal(damaged, &got); err != nil {
				wantError(t, err, ErrInvalid, "")
			}
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<24 {
		t.Errorf("allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestObjectLimits(t *testing.T) {
	type builder = *flatbuffers.Builder
	nest := func(depth int, around func(builder, flatbuffers.UOffsetT) offsets) func(builder) flatbuffers.UOffsetT {
		return func(b builder) flatbuffers.UOffsetT {
			tree := packTree(b, offsets{})
			for range depth {
				tree = packTree(b, around(b, tree))
			}
			return tree
		}
	}
	inUnion := func(_ builder, tree flatbuffers.UOffsetT) offsets { return offsets{anySlot: tree} }
	for _, test := range []struct {
		about, says string
		root        func(builder) flatbuffers.UOffsetT
	}{
		{"deep", "", nest(maxFlatDepth, inUnion)},
		{"too deep", "nested more than", nest(maxFlatDepth+1, inUnion)},
		{"shared tables", "would unpack to", nest(22, func(b builder, tree flatbuffers.UOffsetT) offsets {
			return offsets{nextSlot: tree, kidsSlot: packVector(b, []flatbuffers.UOffsetT{tree})}
		})},
		{"shared strings", "would unpack to", func(b builder) flatbuffers.UOffsetT {
			long := []flatbuffers.UOffsetT{b.CreateString(strings.Repeat("x", 1<<16))}
			return packTree(b, offsets{wordsSlot: packVector(b, slices.Repeat(long, 2000))})
		}},
	} {
		t.Run(test.about, func(t *testing.T) {
			b := flatbuffers.NewBuilder(0)
			b.Finish(test.root(b))
			if err := mustFor[treeT](t).Unmarshal(b.FinishedBytes(), new(treeT)); test.says != "" {
				wantError(t, err, ErrInvalid, test.says)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestUnionWithoutItsValueIsAnError(t *testing.T) {
	_, err := mustFor[treeT](t).Marshal(&treeT{Any: &anyT{Type: 1}})
	wantError(t, err, ErrInvalid, "interface conversion")
}
