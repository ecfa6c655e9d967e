package workload

import (
	"github.com/cdr/cdr"
	"github.com/cdr/cdr/ros2/std_msgs"
)

// These types, but for detection, follow those of the test vectors: seq::OfFinal, seq::OfUnion,
// app::Outer, opt::PrimsMutable and opt::CollectionsAppendable.

type narrowPair struct {
	X int16
	Y uint8
}

type widePair struct {
	X int64
	Y uint8
}

type paddedPairs struct {
	S []narrowPair
	W []widePair
	Z uint8
}

func padded(s source) paddedPairs {
	return paddedPairs{S: some(s, 20, 200, noise[narrowPair]), W: some(s, 20, 200, noise[widePair])}
}

type detection struct {
	Track       uint32
	X, Y, Speed float32
	Class       uint16
	Moving      bool
}

type detectionList struct {
	Header     std_msgs.Header
	Detections []detection
}

func detections(s source) detectionList {
	return detectionList{s.header(s.frame("radar")), some(s, 10, 200, noise[detection])}
}

type oneOctet struct {
	_ struct{} `cdr:"appendable"`
	A uint8
}

type wide struct {
	_ struct{} `cdr:"appendable"`
	A int64
	B uint8
	C float64
}

type mixed struct {
	_ struct{} `cdr:"appendable"`
	A bool
	S string
	Q []int32
	R [3]int16
	Z byte `cdr:"as=char"`
}

type outer struct {
	_ struct{} `cdr:"appendable"`
	A uint8
	B oneOctet
	C uint8
	D wide
	E mixed
}

func appendable(s source) outer {
	m := noise[outer](s)
	m.E.S, m.E.Q = s.identifier(), some(s, 0, 12, noise[int32])
	return m
}

type optionalPrimitives struct {
	_ struct{} `cdr:"mutable"`
	A uint8
	B cdr.Optional[uint8] `cdr:"optional"`
	C cdr.Optional[int16] `cdr:"optional"`
	D cdr.Optional[int64] `cdr:"optional"`
	E cdr.Optional[bool]  `cdr:"optional"`
	Z int16
}

func optionals(s source) optionalPrimitives { return noise[optionalPrimitives](s) }

type alternative struct {
	_    struct{} `cdr:"union"`
	Kind int16    `cdr:"discriminator"`
	A    float64  `cdr:"case=1"`
	B    string   `cdr:"case=2"`
}

type alternatives struct {
	_ struct{} `cdr:"appendable"`
	S []alternative
	Z uint8
}

func unions(s source) alternatives {
	return alternatives{S: some(s, 1, 16, func(s source) alternative {
		return pick(s, alternative{Kind: 1, A: s.Float64()}, alternative{Kind: 2, B: s.identifier()})
	})}
}

type optionalCollections struct {
	_ struct{}               `cdr:"appendable"`
	S cdr.Optional[string]   `cdr:"optional"`
	Q cdr.Optional[[]int16]  `cdr:"optional"`
	R cdr.Optional[position] `cdr:"optional"`
}

func collections(s source) optionalCollections {
	return optionalCollections{S: maybe(s, s.identifier()), Q: maybe(s, some(s, 0, 20, noise[int16])), R: maybe(s, noise[position](s))}
}
