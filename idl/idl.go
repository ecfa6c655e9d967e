// Package idl reads and writes the data types of OMG IDL 4.2, with the
// annotations of DDS-XTypes 1.3, as DDS vendors and ROS 2 use them.
//
// [Parse] is safe on untrusted text: its time and memory are bounded by [MaxSize],
// and it reads no file unless [IncludeDirs] is given.
package idl

import (
	"fmt"

	"github.com/cdr/cdr/xtypes"
)

// The limits that apply unless [MaxSize] or [MaxDepth] sets others.
const (
	DefaultMaxSize  = 16 << 20
	DefaultMaxDepth = 256
)

// Position is a place in a source. Lines and columns count from 1, columns in
// characters.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Error is a fault in IDL text, or a warning about it.
type Error struct {
	Position
	Err error
}

func (e *Error) Error() string { return fmt.Sprintf("%v: %v", e.Position, e.Err) }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Option changes how text is read.
type Option func(*config)

type config struct {
	includeDirs   []string
	sources       map[string][]byte
	fallbacks     []func(path string) (string, []byte, error)
	defines       map[string]string
	extensibility xtypes.Extensibility
	onWarning     func(*Error)
	existing      xtypes.Schema
	maxSize       int
	maxDepth      int
}

// IncludeDirs adds folders in which #include looks, in order.
func IncludeDirs(dirs ...string) Option {
	return func(c *config) { c.includeDirs = append(c.includeDirs, dirs...) }
}

// Sources gives texts that #include finds before any file. A key is a path as the
// directive spells it, such as "std_msgs/msg/Header.idl".
func Sources(sources map[string][]byte) Option { return func(c *config) { c.sources = sources } }

// Fallback adds a function that is asked for what #include finds nowhere else. Given the
// path as the directive spells it, it returns the name of a file to read, or a name for
// messages and the text, or neither. Functions are asked in the order given.
func Fallback(find func(path string) (file string, text []byte, err error)) Option {
	return func(c *config) { c.fallbacks = append(c.fallbacks, find) }
}

// Define sets a preprocessor macro, as a compiler's -D does.
func Define(name, value string) Option { return func(c *config) { c.defines[name] = value } }

// DefaultExtensibility sets the extensibility of types that declare none. Without
// it they are final, as in Cyclone DDS; Fast DDS-Gen makes them appendable.
func DefaultExtensibility(e xtypes.Extensibility) Option {
	return func(c *config) { c.extensibility = e }
}

// Warn sets a function that learns of what is ignored, such as an unknown
// annotation. It is called once for each distinct message.
func Warn(report func(warning *Error)) Option { return func(c *config) { c.onWarning = report } }

// MaxSize limits the bytes of text read, counting included files and what macros,
// constants, scoped names and inheritance expand to.
func MaxSize(bytes int) Option { return func(c *config) { c.maxSize = bytes } }

// MaxDepth limits how deep modules, templates, expressions, macros and includes nest.
func MaxDepth(levels int) Option { return func(c *config) { c.maxDepth = levels } }

// Parse returns the types and constants that src and its includes declare. The
// name stands in messages. A fault in the text is an [*Error].
func Parse(name string, src []byte, opts ...Option) (*xtypes.Schema, error) {
	return newParser(opts).parseMain(inMemory(name, src))
}

// ParseFile is [Parse] for a file, whose includes are also looked for beside it.
func ParseFile(path string, opts ...Option) (*xtypes.Schema, error) {
	return newParser(opts).parseFile(path)
}
