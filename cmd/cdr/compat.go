package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/xtypes"
)

func compatCommand() *cobra.Command {
	var f schemaFlags
	var reader, writer endpointFlags
	var writerType, writerDialect string
	cmd := &cobra.Command{
		Use:   "compat READER_FILE WRITER_FILE",
		Short: "Tell whether a DDS reader and writer match",
		Long: `Tell whether a reader of one type matches a writer of another, as the vendor that
--dialect names decides it. If not, print the reasons and exit with status 1.

With no dialect the answer is that of DDS-XTypes, followed by each vendor that disagrees.`,
		Example: `  cdr compat old/vehicle.idl new/vehicle.idl --type vehicle::State
  cdr compat vehicle.idl vehicle.idl -t State --dialect fastdds --writer-dialect cyclone`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			reader.schemaFlags, writer.schemaFlags = f, f
			reader.path, writer.path = args[0], args[1]
			writer.typeName, writer.dialect = cmp.Or(writerType, f.typeName), cmp.Or(writerDialect, f.dialect)
			return compat(cmd, &reader, &writer)
		},
	}
	f.addWithoutPath(cmd)
	cmd.Flags().StringVar(&writerType, "writer-type", "", "the writer's type, if it has another `name`")
	addChoice(cmd, &writerDialect, "writer-dialect", "the writer's vendor, if it is not the reader's", dialectNames()...)
	addChoice(cmd, &writer.xcdr, "xcdr", "the encoding that the writer uses, if not its vendor's default", "1", "2")
	addChoice(cmd, &reader.xcdr, "reader-xcdr", "the encodings that the reader accepts, if not its vendor's default", "1", "2", "both")
	return cmd
}

// endpointFlags describe a reader or a writer.
type endpointFlags struct {
	schemaFlags
	xcdr string
}

var representations = map[string]xtypes.Representation{"1": xtypes.XCDR1, "2": xtypes.XCDR2, "both": xtypes.XCDR1 | xtypes.XCDR2}

func (f *endpointFlags) endpoint(cmd *cobra.Command) (e xtypes.Endpoint, err error) {
	if f.dialect != standardDialect { // whose payloads are Cyclone's, but not its matching
		e.Dialect = f.vendor()
	}
	e.Representation = representations[f.xcdr]
	_, e.Type, err = f.loadType(cmd)
	return e, err
}

// verdict is the answer for a pair of endpoints.
type verdict struct {
	reader, writer xtypes.Endpoint
	mismatch       *xtypes.MismatchError // nil if they match
}

func judge(cmd *cobra.Command, reader, writer *endpointFlags) (v verdict, err error) {
	v.reader, err = reader.endpoint(cmd)
	if err != nil {
		return v, err
	}
	v.writer, err = writer.endpoint(cmd)
	if err != nil {
		return v, err
	}
	if err := xtypes.Match(v.reader, v.writer); err != nil && !errors.As(err, &v.mismatch) {
		return v, err
	}
	return v, nil
}

func compat(cmd *cobra.Command, reader, writer *endpointFlags) error {
	v, err := judge(cmd, reader, writer)
	if err != nil {
		return err
	}
	answer := func(can string) string {
		return fmt.Sprintf("%v of %s %s read %v of %s", v.reader.Type, reader.path, can, v.writer.Type, writer.path)
	}
	lines := append([]string{answer("can")}, v.payloadWarnings()...)
	if v.mismatch != nil {
		lines = []string{v.mismatch.Error()}
	}
	if reader.dialect == "" && writer.dialect == "" {
		lines = append(lines, dissent(v, *reader, *writer)...)
	}
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(lines, "\n")); err != nil || v.mismatch == nil {
		return err
	}
	return rejection{errors.New(answer("cannot"))}
}

// dissent has a line for each vendor whose own endpoints decide unlike the standard. It
// loads the types again, since vendors differ in the extensibility that IDL leaves open.
func dissent(standard verdict, reader, writer endpointFlags) (lines []string) {
	quiet := &cobra.Command{} // the schemas' warnings have been printed
	quiet.SetErr(io.Discard)
	for _, d := range xtypes.Dialects() {
		reader.dialect, writer.dialect = d.String(), d.String()
		switch v, err := judge(quiet, &reader, &writer); {
		case err != nil:
			lines = append(lines, fmt.Sprintf("%v has no answer: %s", d, message(err)))
		case v.mismatch != nil && standard.mismatch == nil:
			lines = append(lines, fmt.Sprintf("but with %v they do not match: %v", d, v.mismatch.Reasons[0]))
		case v.mismatch == nil && standard.mismatch != nil:
			lines = append(lines, fmt.Sprintf("but with %v they match", d))
		}
	}
	return lines
}

// payloadWarnings name the bytes that two vendors write differently, which matching overlooks.
func (v verdict) payloadWarnings() (lines []string) {
	encoding := cdr.XCDR1
	if cmp.Or(v.writer.Representation, v.writer.Dialect.Writes(v.writer.Type)) == xtypes.XCDR2 {
		encoding = cdr.XCDR2
	}
	touching := slices.Concat(cdr.Differences(v.writer.Type, encoding), cdr.Differences(v.writer.Type, encoding, cdr.Connext))
	for _, d := range slices.Compact(slices.Sorted(slices.Values(touching))) {
		if v.reader.Dialect.Has(d) != v.writer.Dialect.Has(d) {
			lines = append(lines, fmt.Sprintf("but samples will be lost or misread: the vendors write this type differently (%s)", d))
		}
	}
	return lines
}
