package bag

import (
	"strings"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/rosmsg"
)

// Option changes how a recording is read or written. One that does not concern the
// call is ignored.
type Option func(*options)

type options struct {
	definitions []rosmsg.Option
	hasFolders  bool
	cdr         []cdr.Option
	maxMemory   int
	progress    func(float64)
	compression Compression
	overwrite   bool
	latched     []string // without their leading slashes
	skipDamaged bool
}

func resolve(opts []Option) *options {
	o := &options{maxMemory: DefaultMaxMemory, progress: func(float64) {}, compression: Zstd, latched: []string{"tf_static"}}
	for _, opt := range opts {
		opt(o)
	}
	return o
}

// SearchDirs names folders with the definitions that a recording lacks, as
// [rosmsg.SearchDirs] does. They come before the standard definitions.
func SearchDirs(dirs ...string) Option {
	return func(o *options) {
		o.definitions = append(o.definitions, rosmsg.SearchDirs(dirs...))
		o.hasFolders = o.hasFolders || len(dirs) > 0
	}
}

// DefinitionOptions gives the options for reading definitions, such as
// [rosmsg.SearchInstalled] or [rosmsg.MaxSize].
func DefinitionOptions(opts ...rosmsg.Option) Option {
	return func(o *options) { o.definitions = append(o.definitions, opts...) }
}

// PayloadOptions gives the options for decoding and encoding messages, such as a
// vendor's dialect or a limit.
func PayloadOptions(opts ...cdr.Option) Option {
	return func(o *options) { o.cdr = append(o.cdr, opts...) }
}

// DefaultMaxMemory is the limit that applies unless [MaxMemory] sets another.
const DefaultMaxMemory = 1 << 30

// MaxMemory limits the decompressed bytes of one message, chunk or summary, and of all
// the chunks whose times overlap. A recording that needs more gives a [cdr.ErrLimit].
func MaxMemory(bytes int) Option { return func(o *options) { o.maxMemory = bytes } }

// Progress names a function that is told how far long work has come, from 0 to 1:
// first opening, if a file must be decompressed or scanned, and then each read. It is
// called often, on the goroutine that does that work.
func Progress(report func(fraction float64)) Option {
	return func(o *options) { o.progress = report }
}

// Compression is a way to compress the chunks of an MCAP file.
type Compression string

// The compressions that every MCAP reader knows.
const (
	Zstd         Compression = "zstd"
	LZ4          Compression = "lz4"
	Uncompressed Compression = "none"
)

// Compress chooses the compression to write. The default is [Zstd].
func Compress(c Compression) Option { return func(o *options) { o.compression = c } }

// Overwrite lets [Create] and [Bag.Save] replace a file that exists.
func Overwrite() Option { return func(o *options) { o.overwrite = true } }

// Latched makes [Writer.Write] record topics with transient-local durability, so that a
// player keeps their last message for late subscribers. /tf_static always is.
func Latched(topics ...string) Option {
	return func(o *options) {
		for _, topic := range topics {
			o.latched = append(o.latched, strings.TrimPrefix(topic, "/"))
		}
	}
}

// SkipDamaged makes [Bag.Save] leave out what is damaged, instead of failing.
func SkipDamaged() Option { return func(o *options) { o.skipDamaged = true } }
