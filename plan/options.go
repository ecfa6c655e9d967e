package plan

import (
	"math"

	"golang.org/x/sys/cpu"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/xtypes"
)

// Option changes how one call encodes or decodes. Package cdr documents them. It is a
// struct, so that two cannot be joined with |.
type Option struct {
	clear, set flags
	limit      int
}

// flags is what options choose. Its formatBits are the format: all that a plan is compiled for.
type flags uint32

const (
	xcdr1        flags = 1
	xcdr2        flags = 2
	cLayout      flags = 4
	packed             = cLayout
	native             = cLayout | 1
	encodingBits flags = 7 // none is the type's default

	bigEndian    flags = 1 << 3
	noHeader     flags = 1 << 4
	dialectShift       = 5
	dialectBits  flags = 7 << dialectShift

	keyShift          = 8
	keyPayload        = flags(graph.KeyPayload) << keyShift
	standardKey       = flags(graph.StandardKey) << keyShift
	rosKey            = flags(graph.ROSKey) << keyShift
	keyBits     flags = 3 << keyShift

	walkerOnly flags = 1 << 10
	formatBits flags = 1<<11 - 1
)

const (
	orderGiven flags = (formatBits + 1) << iota
	zeroCopy
	noReuse
	rtpsPadding
	allowTrailing
	exactStream
	hashesROSKey
	int32Width
	int64Width
	limitsDepth
	limitsMessageSize
	limitsExpansion
	limitsMemory
	limitsEmptyElements

	limitBits = limitsDepth | limitsMessageSize | limitsExpansion | limitsMemory | limitsEmptyElements
)

// The options that take no argument.
var (
	XCDR1         = Option{clear: encodingBits, set: xcdr1}
	XCDR2         = Option{clear: encodingBits, set: xcdr2}
	Packed        = Option{clear: encodingBits, set: packed}
	Native        = Option{clear: encodingBits, set: native}
	LittleEndian  = Option{clear: bigEndian, set: orderGiven}
	BigEndian     = Option{set: bigEndian | orderGiven}
	NoHeader      = Option{set: noHeader}
	KeyOnly       = Option{set: keyPayload}
	ROS2Key       = Option{set: hashesROSKey}
	ZeroCopy      = Option{set: zeroCopy}
	RTPSPadding   = Option{set: rtpsPadding}
	AllowTrailing = Option{set: allowTrailing}
	ExactStream   = Option{set: exactStream}
	Int32         = Option{clear: int64Width, set: int32Width}
	Int64         = Option{clear: int32Width, set: int64Width}

	// WalkerOnly turns off the ops and kernels, so that tests can hold them to the walker.
	WalkerOnly = Option{set: walkerOnly}
)

// Dialect returns the option that names d.
func Dialect(d xtypes.Dialect) Option { return Option{clear: dialectBits, set: dialectFlags(d)} }

func dialectFlags(d xtypes.Dialect) flags { return flags(d) << dialectShift & dialectBits }

func (f flags) dialect() xtypes.Dialect { return xtypes.Dialect(f & dialectBits >> dialectShift) }

func (f flags) hasHeader() bool { return f&(noHeader|cLayout) == 0 }

// intSize returns the wire size of Go's int and uint, or 0 if none was chosen.
func (f flags) intSize() int {
	switch {
	case f&int32Width != 0:
		return 4
	case f&int64Width != 0:
		return 8
	}
	return 0
}

var encodings = [...]wire.Encoding{xcdr1: wire.XCDR1, xcdr2: wire.XCDR2, packed: wire.Packed, native: wire.Native}

// format returns what the graph needs to know of the format.
func (f flags) format() graph.Format {
	return graph.Format{Encoding: encodings[f&encodingBits], BigEndian: f&bigEndian != 0, Dialect: f.dialect(), Key: graph.KeyForm(f & keyBits >> keyShift)}
}

// idOf returns the encoding and byte order of f.
func idOf(f wire.Format) flags {
	id := [...]flags{wire.XCDR1: xcdr1, wire.XCDR2: xcdr2, wire.Packed: packed, wire.Native: native}[f.Encoding]
	if f.BigEndian {
		id |= bigEndian
	}
	return id
}

// Limit is one of the limits on a call.
type Limit struct {
	flag    flags
	ceiling int
}

// The limits.
var (
	MaxDepth         = Limit{limitsDepth, 100_000} // well below the runtime's limit on a stack
	MaxMessageSize   = Limit{limitsMessageSize, math.MaxInt}
	MaxExpansion     = Limit{limitsExpansion, math.MaxInt32}
	MaxMemory        = Limit{limitsMemory, math.MaxInt}
	MaxEmptyElements = Limit{limitsEmptyElements, math.MaxInt32}
)

// With returns the option that sets l to n.
func (l Limit) With(n int) Option { return Option{set: l.flag, limit: min(max(n, 0), l.ceiling)} }

// Options is a list of options, resolved.
type Options struct {
	flags                                                               flags
	maxDepth, maxMessageSize, maxExpansion, maxMemory, maxEmptyElements int
}

// flagsOf applies opts; later ones win.
func flagsOf(opts []Option) (f flags) {
	for i := range opts {
		f = f&^opts[i].clear | opts[i].set
	}
	return f
}

// Resolve applies opts to the defaults.
func Resolve(opts []Option) Options {
	o := Options{flags: flagsOf(opts), maxDepth: 10_000, maxMessageSize: 1 << 30, maxExpansion: 64, maxMemory: 1 << 30, maxEmptyElements: 1 << 20}
	if cpu.IsBigEndian && o.flags&(cLayout|orderGiven) == cLayout { // a C struct is shared with this machine
		o.flags |= bigEndian
	}
	for _, opt := range opts {
		switch opt.set {
		case limitsDepth:
			o.maxDepth = opt.limit
		case limitsMessageSize:
			o.maxMessageSize = opt.limit
		case limitsExpansion:
			o.maxExpansion = opt.limit
		case limitsMemory:
			o.maxMemory = opt.limit
		case limitsEmptyElements:
			o.maxEmptyElements = opt.limit
		}
	}
	return o
}

// Has reports whether an option that nothing undoes, such as ZeroCopy, was given.
func (o *Options) Has(opt Option) bool { return o.flags&opt.set == opt.set }

// with returns o with some flags replaced.
func (o Options) with(clear, set flags) *Options {
	o.flags = o.flags&^clear | set
	return &o
}
