package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// schemaFlags are the flags that find a type.
type schemaFlags struct {
	path, typeName         string
	includes, defines      []string
	dialect, extensibility string
	maxSize, maxDepth      int
	piped                  []byte // what a path that cannot be read twice held
}

func (f *schemaFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.path, "schema", "s", "", "the .idl, .msg, .srv or .action `file`; none for a ROS 2 type that is standard, installed or under -I")
	f.addWithoutPath(cmd)
}

func (f *schemaFlags) addWithoutPath(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.typeName, "type", "t", "", "the type's `name`, such as vehicle::State or sensor_msgs/msg/Imu")
	flags.StringArrayVarP(&f.includes, "include", "I", nil, "a `folder` with included IDL files or other ROS 2 packages; repeatable")
	flags.StringArrayVarP(&f.defines, "define", "D", nil, "an IDL preprocessor `macro`, NAME or NAME=VALUE; repeatable")
	flags.IntVar(&f.maxSize, "max-schema-size", 0, "bytes allowed for a schema and what it expands to (0: the default)")
	flags.IntVar(&f.maxDepth, "max-schema-depth", 0, "how deep IDL text may nest (0: the default)")
	addChoice(cmd, &f.dialect, "dialect", "whose side to take where vendors differ", dialectNames()...)
	addChoice(cmd, &f.extensibility, "default-extensibility", "of IDL types that declare none; by default as the --dialect has it, or final",
		"final", "appendable", "mutable")
	cobra.CheckErr(cmd.MarkFlagDirname("include"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("type", f.completeType))
}

// standardDialect is the name that --dialect also takes for xtypes.Cyclone.
const standardDialect = "xtypes"

func dialectNames() (names []string) {
	for _, d := range xtypes.Dialects() {
		names = append(names, d.String())
	}
	return append(names, standardDialect)
}

func (f *schemaFlags) vendor() xtypes.Dialect {
	if f.dialect == standardDialect {
		return xtypes.Cyclone
	}
	d, _ := xtypes.ParseDialect(f.dialect) // the flag is a dialect's name, or empty
	return d
}

// defaultExtensibility is by default that of the vendor's IDL compiler.
func (f *schemaFlags) defaultExtensibility() xtypes.Extensibility {
	for _, e := range []xtypes.Extensibility{xtypes.Final, xtypes.Appendable, xtypes.Mutable} {
		if f.extensibility == e.String() {
			return e
		}
	}
	if f.vendor().Has(xtypes.DefaultExtensibility) {
		return xtypes.Appendable
	}
	return xtypes.Final
}

func (f *schemaFlags) completeType(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	schema, separator := rosmsg.StandardSchema(), "/"
	if f.path != "" {
		var err error
		schema, _, err = f.load(cmd)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		separator = "::"
	}
	var names []string
	for _, t := range schema.Types {
		names = append(names, strings.ReplaceAll(t.Name, "::", separator))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

var (
	// recordedIDL matches the start of IDL files joined as rosbag2 joins them.
	recordedIDL = regexp.MustCompile(`^\x{FEFF}?\s*=+\s+IDL:`)
	// recorded matches a heading between definitions that are joined so.
	recorded = regexp.MustCompile(`===\s+(MSG|SRV|ACTION|IDL):\s*\w+/`)
	// idlBody matches the end of a definition, outside a .msg comment or value.
	idlBody = regexp.MustCompile(`(?m)^(?:[^#"'\n]|"[^"\n]*")*\}\s*;`)
)

// load returns what the schema declares, and its root type if it has one.
func (f *schemaFlags) load(cmd *cobra.Command) (*xtypes.Schema, *xtypes.Type, error) {
	if f.path == "" {
		if f.typeName == "" {
			return nil, nil, errors.New("give a --schema, or the --type of a ROS 2 message")
		}
		schema, err := rosmsg.Find(f.typeName, f.rosOptions()...)
		if errors.Is(err, rosmsg.ErrNotFound) {
			err = fmt.Errorf("%w; give its file with --schema, or its folder with -I", err)
		}
		return rosSchema(schema, err)
	}
	extension := strings.ToLower(filepath.Ext(f.path))
	if extension == ".msg" || extension == ".srv" || extension == ".action" {
		return rosSchema(rosmsg.ParseFile(f.path, f.typeName, f.rosOptions()...))
	}
	src, isRegular, err := f.read()
	switch {
	case err != nil:
		return nil, nil, err
	case !recorded.Match(src) && (extension == ".idl" || idlBody.Match(src)):
		if isRegular { // unlike a pipe, it has neighbours to include
			return idlSchema(idl.ParseFile(f.path, f.idlOptions(cmd)...))
		}
		return idlSchema(idl.Parse(f.path, src, f.idlOptions(cmd)...))
	case f.typeName == "":
		return nil, nil, fmt.Errorf("give the --type that %s defines, such as pkg/msg/Name", f.path)
	case recordedIDL.Match(src):
		t, err := rosmsg.ParseRecord(f.typeName, "ros2idl", string(src), f.rosOptions()...)
		if err != nil {
			return nil, nil, err
		}
		return schemaOf(t, nil), t, nil
	}
	return rosSchema(rosmsg.Parse(f.typeName, src, f.rosOptions()...))
}

// read refuses a large file at once: it may be a recording, given by mistake.
func (f *schemaFlags) read() (src []byte, isRegular bool, err error) {
	if f.piped != nil {
		return f.piped, false, nil
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	limit := int64(max(f.maxSize, idl.DefaultMaxSize))
	src, err = io.ReadAll(io.LimitReader(file, max(limit, limit+1)))
	if int64(len(src)) > limit {
		err = fmt.Errorf("%s is larger than the limit of %d bytes; raise --max-schema-size", f.path, limit)
	}
	if err == nil && !info.Mode().IsRegular() {
		f.piped = src
	}
	return src, info.Mode().IsRegular(), err
}

func (f *schemaFlags) rosOptions() []rosmsg.Option {
	opts := []rosmsg.Option{rosmsg.SearchDirs(f.includes...), rosmsg.SearchInstalled()}
	if f.maxSize > 0 {
		opts = append(opts, rosmsg.MaxSize(f.maxSize))
	}
	return opts
}

func rosSchema(s *rosmsg.Schema, err error) (*xtypes.Schema, *xtypes.Type, error) {
	if err != nil {
		return nil, nil, err
	}
	return &s.Schema, s.Root, nil
}

func idlSchema(s *xtypes.Schema, err error) (*xtypes.Schema, *xtypes.Type, error) {
	if err != nil {
		return nil, nil, err
	}
	return s, nil, rosmsg.AddDerived(s)
}

// schemaOf returns a schema of t, with those constants that belong to its ROS 2 types.
func schemaOf(t *xtypes.Type, constants []xtypes.Constant) *xtypes.Schema {
	schema := &xtypes.Schema{Types: []*xtypes.Type{t}}
	for _, part := range t.Reachable() {
		for _, c := range constants {
			if strings.HasPrefix(c.Name, part.Name+"_Constants::") {
				schema.Constants = append(schema.Constants, c)
			}
		}
	}
	return schema
}

func (f *schemaFlags) idlOptions(cmd *cobra.Command) []idl.Option {
	opts := []idl.Option{
		idl.IncludeDirs(f.includes...),
		rosmsg.Includes(f.rosOptions()...),
		idl.Warn(func(warning *idl.Error) { report(cmd.ErrOrStderr(), fmt.Errorf("warning: %w", warning)) }),
	}
	if f.path != "" {
		opts = append(opts, idl.IncludeDirs(filepath.Dir(f.path)))
	}
	for _, define := range f.defines {
		name, value, valued := strings.Cut(define, "=")
		if !valued {
			value = "1"
		}
		opts = append(opts, idl.Define(name, value))
	}
	if f.maxSize > 0 {
		opts = append(opts, idl.MaxSize(f.maxSize))
	}
	if f.maxDepth > 0 {
		opts = append(opts, idl.MaxDepth(f.maxDepth))
	}
	return append(opts, idl.DefaultExtensibility(f.defaultExtensibility()))
}

// loadType is load for commands that need a root.
func (f *schemaFlags) loadType(cmd *cobra.Command) (*xtypes.Schema, *xtypes.Type, error) {
	schema, root, err := f.load(cmd)
	if err == nil && root == nil {
		root, err = f.lookup(schema)
	}
	return schema, root, err
}

// lookup finds the type by its full name, or by an end of it that no other has.
func (f *schemaFlags) lookup(schema *xtypes.Schema) (*xtypes.Type, error) {
	if t := schema.Lookup(f.typeName); t != nil {
		return t, nil
	}
	rosName, _ := rosmsg.ScopedName(f.typeName) // empty unless it is one
	var matches []*xtypes.Type
	for _, t := range schema.Types {
		if t.Name == rosName || strings.HasSuffix(t.Name, "::"+f.typeName) {
			matches = append(matches, t)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return nil, fmt.Errorf("--type %s could be %s", f.typeName, listTypes(matches))
	case f.typeName == "":
		return nil, fmt.Errorf("give a --type; %s declares %s", f.path, listTypes(schema.Types))
	}
	return nil, fmt.Errorf("%s has no type %q; it declares %s", f.path, f.typeName, listTypes(schema.Types))
}

func listTypes(types []*xtypes.Type) string {
	const most = 20
	var names []string
	for _, t := range types[:min(most, len(types))] {
		names = append(names, t.Name)
	}
	if len(types) > most {
		names = append(names, fmt.Sprintf("and %d more", len(types)-most))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
