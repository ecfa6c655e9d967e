package ipc

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/cdr/cdr"
)

const (
	// DefaultVersion is the git hash of the Robot-IPC release whose formats this
	// package follows.
	DefaultVersion = "9283996"
	// VersionEnv names the environment variable that replaces [DefaultVersion].
	VersionEnv = "ROBOT_IPC_VERSION"
	// DefaultTimeout is the default of [Timeout].
	DefaultTimeout = 2 * time.Second
)

// Option configures a variable, a server or a caller. Later options win.
type Option func(*config)

type config struct {
	encoding []cdr.Option
	cLayout  bool
	codecs   []any // each a Codec of one of the types in use
	capacity int

	version  string
	label    string
	joinOnly context.Context
	timeout  time.Duration
	owner    int
	dir      string
	onError  func(error)
	pool     bool
}

func configure(opts []Option) *config {
	c := &config{
		version: cmp.Or(os.Getenv(VersionEnv), DefaultVersion),
		timeout: DefaultTimeout,
		owner:   os.Geteuid(),
		onError: func(err error) { slog.Warn("request not answered", "error", err) },
	}
	Packed()(c)
	for _, opt := range opts {
		opt(c)
	}
	return c
}

// Packed lays values out as C structs without padding. It is the default.
func Packed(opts ...cdr.Option) Option { return layout(cdr.Packed, opts) }

// Native lays values out as C structs with the padding that a compiler adds.
func Native(opts ...cdr.Option) Option { return layout(cdr.Native, opts) }

func layout(kind cdr.Option, opts []cdr.Option) Option {
	return func(c *config) { c.encoding, c.cLayout = append([]cdr.Option{kind}, opts...), true }
}

// CDR encodes values as CDR, so they may hold strings and sequences. A type with
// unbounded ones needs a [Capacity].
func CDR(opts ...cdr.Option) Option {
	return func(c *config) { c.encoding, c.cLayout = opts, false }
}

// WithCodec encodes values of type T with codec. A function takes one for its
// argument and one for its result.
func WithCodec[T any](codec Codec[T]) Option {
	return func(c *config) { c.codecs = append(c.codecs, codec) }
}

// Capacity sets the most bytes that an encoded value may take, for encodings whose
// size varies and for a C struct that ends in a string or slice. All sides must agree on it.
func Capacity(bytes int) Option { return func(c *config) { c.capacity = bytes } }

// Version sets the git hash stored in a variable that this process creates. The C
// library ends its process when that hash is not its own.
func Version(hash string) Option { return func(c *config) { c.version = hash } }

// JoinOnly never creates the variable, but waits for another process to do so until
// ctx ends. The version hash is then that process's.
func JoinOnly(ctx context.Context) Option { return func(c *config) { c.joinOnly = ctx } }

// Label names a variable's type, such as "imu/2". The first label stays with the
// variable and any other is refused, which tells apart two types of one size.
func Label(label string) Option { return func(c *config) { c.label = label } }

// Timeout bounds the wait for a buffer, a creator, a server or room in a FIFO. Only a
// call's context bounds the wait for its turn and its reply.
func Timeout(d time.Duration) Option { return func(c *config) { c.timeout = d } }

// Owner also accepts files that belong to the user uid. Those of other users are
// refused by default, since anyone can plant a name in /dev/shm or /tmp.
func Owner(uid int) Option { return func(c *config) { c.owner = uid } }

// Dir replaces the directories that Robot-IPC uses: /dev/shm for a variable and
// /tmp/robot_ipc for a function.
func Dir(path string) Option { return func(c *config) { c.dir = path } }

// Pool lets several servers share a function, if all that are written in Go have this
// option. Each request goes to one that is idle.
//
// A caller finds out about a pool by itself, unless it has C servers whose processes it
// cannot see, as in another container. Only then does it need this option.
func Pool() Option { return func(c *config) { c.pool = true } }

// OnError sets what [Serve] does with the error of a request that it could not
// answer. The default logs it with [slog.Warn].
func OnError(report func(error)) Option { return func(c *config) { c.onError = report } }
