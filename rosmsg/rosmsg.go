// Package rosmsg converts between ROS 2 interface definitions (.msg, .srv and
// .action text) and the type model, and computes the names and hashes by which
// ROS 2 matches types. The standard messages are built in.
//
// A type may be named "pkg/msg/Name", "pkg/Name", "pkg::msg::Name" or
// "pkg::msg::dds_::Name_".
package rosmsg

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// Schema holds a root type, the types that it depends on, and their constants.
// If the text is a service or an action, it holds every type that ROS 2 derives
// from it too.
type Schema struct {
	xtypes.Schema
	Root *xtypes.Type
}

// Error is a fault in a definition's text.
type Error struct {
	File         string
	Line, Column int // from 1; the column counts characters
	Message      string
	cause        error
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Unwrap returns the cause, such as [xtypes.ErrLimit], or nil.
func (e *Error) Unwrap() error { return e.cause }

// Option changes how definitions are read.
type Option func(*resolver)

// DefaultMaxSize is the limit that applies unless [MaxSize] sets another.
const DefaultMaxSize = 4 << 20

const bytesPerType = 128

// MaxSize limits the bytes of each text, and so the time and memory of reading it.
// Above the default, it also allows one more type for every 128 bytes.
func MaxSize(bytes int) Option {
	return func(r *resolver) { r.maxSize = bytes }
}

// SearchDirs names folders that hold the definitions which the text lacks. Each
// may be a package, its msg folder, a workspace or an install prefix. They are
// searched in order, before the standard definitions.
func SearchDirs(dirs ...string) Option {
	return func(r *resolver) { r.dirs = append(r.dirs, absolute(dirs)...) }
}

// SearchInstalled also searches the sourced ROS 2 installation, as AMENT_PREFIX_PATH
// lists it, after every other folder and before the standard definitions.
func SearchInstalled() Option {
	prefixes := slices.DeleteFunc(filepath.SplitList(os.Getenv("AMENT_PREFIX_PATH")), func(dir string) bool { return dir == "" })
	return func(r *resolver) { r.prefixes = absolute(prefixes) }
}

// ErrNotFound means that [Find] has no definition of the name.
var ErrNotFound = errors.New("type not found")

// Find returns a type by its name alone, from the folders that [SearchDirs] and
// [SearchInstalled] give or else from the standard definitions.
func Find(name string, opts ...Option) (*Schema, error) {
	root, err := parseName(name)
	if err != nil {
		return nil, fmt.Errorf("rosmsg: %w", err)
	}
	r := newResolver(opts)
	r.rootPkg = root.pkg
	m, err := r.find(root)
	switch {
	case err != nil:
		return nil, err
	case m == nil && len(r.searchPath()) == 0:
		return nil, wire.Errorf(ErrNotFound, "rosmsg: %v is not a standard type%s", root, didYouMean(root))
	case m == nil:
		return nil, wire.Errorf(ErrNotFound, "rosmsg: %v is neither a standard type nor in %s%s", root, strings.Join(r.searchPath(), ", "), didYouMean(root))
	}
	r.messages[root] = m
	return r.finish(root, root)
}

// Parse reads the .msg, .srv or .action text of the type name, alone or followed
// by its dependencies as recordings hold them. For a service or an action, name
// may be any type derived from it, such as "pkg/srv/Name_Request". Empty text is
// a message without fields.
func Parse(name string, src []byte, opts ...Option) (*Schema, error) {
	root, err := parseName(name)
	if err != nil {
		return nil, fmt.Errorf("rosmsg: %w", err)
	}
	return newResolver(opts).parse(root, name, string(src))
}

// ParseFile is [Parse] for a file. What name leaves out, the package or all of
// it, is taken from a path that ends in pkg/msg/Name.msg, and from the package.xml
// in pkg. Dependencies are also looked for in the file's package and beside it.
func ParseFile(path, name string, opts ...Option) (*Schema, error) {
	r := newResolver(opts)
	src, err := r.read(path)
	if err != nil {
		return nil, err
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	r.unnamed = name == ""
	if r.unnamed {
		name = identifierFrom(strings.TrimSuffix(filepath.Base(abs), filepath.Ext(abs)))
	}
	root, err := parseName(name)
	if err != nil {
		return nil, fmt.Errorf("rosmsg: %w", err)
	}
	if pkg, folder := r.settle(abs); root.pkg == "" {
		root.pkg, root.folder = pkg, folder
	}
	return r.parse(root, path, src)
}

// ParseRecord returns the type of a recording's schema record, as MCAP and
// rosbag2 store it. The encoding is "ros2msg", "ros2idl" or "omgidl", or for the
// text of a service "unknown". The record may be untrusted: no file is read unless
// [SearchDirs] or [SearchInstalled] is given.
func ParseRecord(name, encoding, text string, opts ...Option) (*xtypes.Type, error) {
	r := newResolver(opts)
	if strings.ContainsFunc(name, func(c rune) bool { return !strconv.IsPrint(c) }) { // errors start with it
		return nil, fmt.Errorf("rosmsg: %.80q is not a type name", name)
	}
	if err := r.checkSize(name, int64(len(text))); err != nil {
		return nil, err
	}
	// rosbag2 labels a service by the last of its dependencies.
	if encoding == "unknown" && strings.TrimSpace(text) != "" || encoding == "ros2idl" && serviceHeading.MatchString(text) {
		encoding = "ros2msg"
	}
	switch encoding {
	case "unknown":
		return nil, fmt.Errorf("rosmsg: the recording has no definition of %q", name)
	case "ros2msg":
		s, err := Parse(name, []byte(text), opts...)
		if err != nil {
			return nil, err
		}
		return s.Root, nil
	case "ros2idl":
		return parseROSIDL(name, text, r.idlLimit())
	case "omgidl":
		return parseOMGIDL(name, text, r.idlLimit())
	}
	return nil, fmt.Errorf("rosmsg: schema of %q has encoding %q, not ros2msg, ros2idl or omgidl", name, encoding)
}
