package main

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
)

// payloadFlags are the flags of the commands that read or write payloads.
type payloadFlags struct {
	schemaFlags
	hex, bigEndian, noHeader, allowTrailing, rtpsPadding bool
	xcdr                                                 string
	maxDepth, maxExpansion, maxEmptyElements             int
	json                                                 dynamic.JSONOptions
}

func (f *payloadFlags) add(cmd *cobra.Command, formatNote string) {
	f.schemaFlags.add(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.hex, "hex", false, "payloads are lines of hex, and JSON values lines of their own")
	addChoice(cmd, &f.xcdr, "xcdr", "the encoding's version"+formatNote, "1", "2")
	flags.BoolVar(&f.bigEndian, "big-endian", false, "big-endian byte order"+formatNote)
	flags.BoolVar(&f.noHeader, "no-header", false, "payloads lack the 4-byte encapsulation header")
	flags.IntVar(&f.maxDepth, "max-depth", 0, "how deep recursive values may nest (0: the default)")
	flags.IntVar(&f.maxExpansion, "max-expansion", 0, "bytes of memory allowed for each byte of input (0: the default)")
	flags.IntVar(&f.maxEmptyElements, "max-empty-elements", 0, "elements allowed that take no bytes (0: the default)")
}

func (f *payloadFlags) addForReading(cmd *cobra.Command) {
	f.add(cmd, ", with --no-header")
	cmd.Flags().BoolVar(&f.allowTrailing, "allow-trailing", false, "ignore bytes after the value")
}

func (f *payloadFlags) codec(cmd *cobra.Command) (*dynamic.Codec, error) {
	_, t, err := f.loadType(cmd)
	if err != nil {
		return nil, err
	}
	var opts []cdr.Option
	when := func(set bool, option cdr.Option) {
		if set {
			opts = append(opts, option)
		}
	}
	when(f.dialect == dialectFastDDS, cdr.FastDDS)
	when(f.xcdr == "1", cdr.XCDR1)
	when(f.xcdr == "2", cdr.XCDR2)
	when(f.bigEndian, cdr.BigEndian)
	when(f.noHeader, cdr.NoHeader)
	when(f.allowTrailing, cdr.AllowTrailing)
	when(f.rtpsPadding, cdr.RTPSPadding)
	when(f.maxDepth > 0, cdr.MaxDepth(f.maxDepth))
	when(f.maxExpansion > 0, cdr.MaxExpansion(f.maxExpansion))
	when(f.maxEmptyElements > 0, cdr.MaxEmptyElements(f.maxEmptyElements))
	codec, err := dynamic.New(t, opts...)
	if err != nil {
		return nil, err
	}
	return codec.WithJSON(f.json), nil
}

// handler answers one payload or JSON value.
type handler func(codec *dynamic.Codec, input []byte, out io.Writer) error

// each calls handle with the whole input, or under --hex with each piece that split finds.
func (f *payloadFlags) each(cmd *cobra.Command, args []string, split func(*stream, func([]byte) error) error, handle handler) error {
	codec, err := f.codec(cmd)
	if err != nil {
		return err
	}
	if !f.hex {
		split = (*stream).whole
	}
	return withStream(cmd, args, func(s *stream) error {
		return split(s, func(input []byte) error {
			err := handle(codec, input, s.out)
			if !f.hex && errors.Is(err, cdr.ErrHeader) && bytes.HasPrefix(input, []byte("00")) {
				return fmt.Errorf("%w; for hex text, add --hex", err)
			}
			return err
		})
	})
}

func decodeCommand() *cobra.Command {
	var f payloadFlags
	var pretty bool
	cmd := &cobra.Command{
		Use:   "decode [FILE]",
		Short: "Print a payload as JSON",
		Example: `  cdr decode --schema vehicle.idl --type vehicle::State sample.bin
  echo 0001000003000000686900 | cdr decode --type std_msgs/msg/String --hex`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var text []byte
			return f.each(cmd, args, (*stream).hexLines, func(codec *dynamic.Codec, payload []byte, out io.Writer) (err error) {
				if text, err = codec.AppendJSON(text[:0], payload); err != nil {
					return err
				}
				if pretty {
					if text, err = indented(text); err != nil {
						return err
					}
				}
				text = append(text, '\n')
				_, err = out.Write(text)
				return err
			})
		},
	}
	f.addForReading(cmd)
	cmd.Flags().BoolVar(&pretty, "pretty", false, "indent the JSON")
	cmd.Flags().BoolVar(&f.json.Base64, "base64", false, "print sequences and arrays of bytes as base64")
	cmd.Flags().IntVar(&f.json.MaxExpansion, "max-json-expansion", 0, "bytes of JSON allowed for each byte of payload (0: the default)")
	return cmd
}

func encodeCommand() *cobra.Command {
	var f payloadFlags
	cmd := &cobra.Command{
		Use:   "encode [FILE]",
		Short: "Turn JSON into a payload",
		Long:  "Turn JSON into a payload. Members that are left out take their defaults.",
		Example: `  cdr encode --schema vehicle.idl --type vehicle::State --xcdr 2 state.json > sample.bin
  echo '{"linear": {"x": 0.5}}' | cdr encode --type geometry_msgs/msg/Twist --hex`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var payload, line []byte
			return f.each(cmd, args, (*stream).jsonValues, func(codec *dynamic.Codec, text []byte, out io.Writer) (err error) {
				if payload, err = codec.AppendPayload(payload[:0], text); err != nil {
					return err
				}
				output := payload
				if f.hex {
					line = append(hex.AppendEncode(line[:0], payload), '\n')
					output = line
				}
				_, err = out.Write(output)
				return err
			})
		},
	}
	f.add(cmd, "")
	cmd.Flags().BoolVar(&f.rtpsPadding, "rtps-padding", false, "pad the payload to a multiple of 4 bytes, and say so in its header")
	return cmd
}

func explainCommand() *cobra.Command {
	var f payloadFlags
	color := "auto"
	cmd := &cobra.Command{
		Use:   "explain [FILE]",
		Short: "Show what every byte of a payload means",
		Long: `Show what every byte of a payload means: headers, lengths, padding and each member
with its value. For a bad payload, show everything up to the fault, and then the fault.`,
		Example: `  cdr explain --schema vehicle.idl --type vehicle::State sample.bin
  echo 0001000003000000686900 | cdr explain --type std_msgs/msg/String --hex`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			colored := color == "always" || color == "auto" && wantsColor(cmd.OutOrStdout())
			separator := ""
			return f.each(cmd, args, (*stream).hexLines, func(codec *dynamic.Codec, payload []byte, out io.Writer) error {
				if _, err := io.WriteString(out, separator); err != nil {
					return err
				}
				separator = "\n"
				return codec.WriteExplanation(out, payload, colored)
			})
		},
	}
	f.addForReading(cmd)
	addChoice(cmd, &color, "color", "when to colour the output", "auto", "always", "never")
	return cmd
}

func wantsColor(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
