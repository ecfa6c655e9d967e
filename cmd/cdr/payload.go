package main

import (
	"cmp"
	"encoding/hex"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/paste"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// payloadFlags are the flags of the commands that read or write payloads.
type payloadFlags struct {
	schemaFlags
	hex, bigEndian, noHeader, allowTrailing, rtpsPadding bool
	requestHeader                                        bool
	from                                                 string
	xcdr                                                 string
	maxDepth, maxExpansion, maxEmptyElements             int
	json                                                 dynamic.JSONOptions
}

func (f *payloadFlags) add(cmd *cobra.Command, formatNote string) {
	f.schemaFlags.add(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.hex, "hex", false, "payloads are hex text, as many as come")
	flags.BoolVar(&f.requestHeader, "request-header", false, "a request or response follows the 16 bytes that rmw_cyclonedds sends first")
	addChoice(cmd, &f.xcdr, "xcdr", "the encoding's version"+formatNote, "1", "2")
	flags.BoolVar(&f.bigEndian, "big-endian", false, "big-endian byte order"+formatNote)
	flags.BoolVar(&f.noHeader, "no-header", false, "payloads lack the 4-byte encapsulation header")
	f.addLimits(cmd)
}

func (f *payloadFlags) addLimits(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.maxDepth, "max-depth", 0, "how deep recursive values may nest (0: the default)")
	flags.IntVar(&f.maxExpansion, "max-expansion", 0, "bytes of memory allowed for each byte of input (0: the default)")
	flags.IntVar(&f.maxEmptyElements, "max-empty-elements", 0, "elements allowed that take no bytes (0: the default)")
}

func (f *payloadFlags) addForReading(cmd *cobra.Command) {
	f.add(cmd, ", with --no-header")
	addChoice(cmd, &f.from, "from", "payloads are text of this form; literal is Python's b'...' or a list of decimal bytes",
		string(paste.Hex), string(paste.Base64), string(paste.Literal))
	cmd.Flags().BoolVar(&f.allowTrailing, "allow-trailing", false, "ignore bytes after the value")
}

func (f *payloadFlags) codec(cmd *cobra.Command) (*dynamic.Codec, error) {
	_, t, err := f.loadType(cmd)
	if err == nil && f.requestHeader {
		t, err = rosmsg.WithRequestHeader(t)
	}
	if err != nil {
		return nil, err
	}
	codec, err := dynamic.New(t, f.options()...)
	if err != nil {
		return nil, err
	}
	return codec.WithJSON(f.json), nil
}

func (f *payloadFlags) options() (opts []cdr.Option) {
	when := func(set bool, option cdr.Option) {
		if set {
			opts = append(opts, option)
		}
	}
	when(f.vendor() != xtypes.NoDialect, cdr.Dialect(f.vendor()))
	when(f.xcdr == "1", cdr.XCDR1)
	when(f.xcdr == "2", cdr.XCDR2)
	when(f.bigEndian, cdr.BigEndian)
	when(f.noHeader, cdr.NoHeader)
	when(f.allowTrailing, cdr.AllowTrailing)
	when(f.rtpsPadding, cdr.RTPSPadding)
	when(f.maxDepth > 0, cdr.MaxDepth(f.maxDepth))
	when(f.maxExpansion > 0, cdr.MaxExpansion(f.maxExpansion))
	when(f.maxEmptyElements > 0, cdr.MaxEmptyElements(f.maxEmptyElements))
	return opts
}

// eachPayload calls handle with the whole input, or with each payload of its text.
func (f *payloadFlags) eachPayload(cmd *cobra.Command, args []string, handle func(*dynamic.Codec, []byte, io.Writer) error) error {
	codec, err := f.codec(cmd)
	if err != nil {
		return err
	}
	if f.hex {
		f.from = cmp.Or(f.from, string(paste.Hex))
	}
	return withStream(cmd, args, func(s *stream) error {
		answer := func(payload []byte) error { return handle(codec, payload, s.out) }
		if f.from == "" {
			return s.rawPayload(!f.noHeader, answer)
		}
		return s.pastedPayloads(paste.Form(f.from), codec, answer)
	})
}

func decodeCommand() *cobra.Command {
	var f payloadFlags
	cmd := &cobra.Command{
		Use:   "decode [FILE]",
		Short: "Print a payload as JSON",
		Example: `  cdr decode --schema vehicle.idl --type vehicle::State sample.bin
  echo 0001000003000000686900 | cdr decode --type std_msgs/msg/String --hex`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.eachPayload(cmd, args, func(codec *dynamic.Codec, payload []byte, out io.Writer) error {
				if err := codec.WriteJSON(out, payload); err != nil {
					return err
				}
				_, err := io.WriteString(out, "\n")
				return err
			})
		},
	}
	f.addForReading(cmd)
	cmd.Flags().BoolVar(&f.json.Indent, "pretty", false, "indent the JSON")
	cmd.Flags().BoolVar(&f.json.Base64, "base64", false, "print sequences and arrays of bytes as base64")
	cmd.Flags().IntVar(&f.json.MaxExpansion, "max-json-expansion", 0, "bytes of JSON allowed for each byte of payload (0: the default)")
	return cmd
}

func encodeCommand() *cobra.Command {
	var f payloadFlags
	cmd := &cobra.Command{
		Use:   "encode [FILE]",
		Short: "Turn JSON or YAML into a payload",
		Long:  "Turn JSON or YAML into a payload. Members that are left out take their defaults.",
		Example: `  cdr encode --schema vehicle.idl --type vehicle::State --xcdr 2 state.json > sample.bin
  echo '{"linear": {"x": 0.5}}' | cdr encode --type geometry_msgs/msg/Twist --hex`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			codec, err := f.codec(cmd)
			if err != nil {
				return err
			}
			return withStream(cmd, args, func(s *stream) error { return f.encode(codec, s) })
		},
	}
	f.add(cmd, "")
	f.from = "json"
	addChoice(cmd, &f.from, "from", "the form of the values", f.from, string(paste.YAML))
	cmd.Flags().BoolVar(&f.rtpsPadding, "rtps-padding", false, "pad the payload to a multiple of 4 bytes, and say so in its header")
	return cmd
}

func (f *payloadFlags) encode(codec *dynamic.Codec, s *stream) error {
	var payload []byte
	hexOut := hex.NewEncoder(s.out)
	handle := func(text []byte) (err error) {
		payload, err = codec.AppendPayload(payload[:0], text)
		if err != nil {
			return err
		}
		if !f.hex {
			_, err = s.out.Write(payload)
			return err
		}
		_, err = hexOut.Write(payload)
		return cmp.Or(err, s.out.WriteByte('\n'))
	}
	switch {
	case f.from == string(paste.YAML):
		return s.yamlValues(f.hex, handle)
	case f.hex:
		return s.jsonValues(handle)
	}
	return s.jsonValue(handle)
}

func explainCommand() *cobra.Command {
	var f payloadFlags
	var table tableFlags
	cmd := &cobra.Command{
		Use:   "explain [FILE]",
		Short: "Show what every byte of a payload means",
		Long: `Show what every byte of a payload means: headers, lengths, padding and each member
with its value. For a bad payload, show everything up to the fault, and then the fault.`,
		Example: `  cdr explain --schema vehicle.idl --type vehicle::State sample.bin
  echo 0001000003000000686900 | cdr explain --type std_msgs/msg/String --hex`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			separator := ""
			return f.eachPayload(cmd, args, func(codec *dynamic.Codec, payload []byte, out io.Writer) error {
				if _, err := io.WriteString(out, separator); err != nil {
					return err
				}
				separator = "\n"
				return table.write(out, codec, payload)
			})
		},
	}
	f.addForReading(cmd)
	table.add(cmd)
	return cmd
}

// tableFlags are the flags of the commands that explain a payload.
type tableFlags struct {
	cmd    *cobra.Command
	color  string
	unfold bool
}

func (f *tableFlags) add(cmd *cobra.Command) {
	f.cmd, f.color = cmd, "auto"
	addChoice(cmd, &f.color, "color", "when to colour the output", "auto", "always", "never")
	cmd.Flags().BoolVar(&f.unfold, "unfold", false, "show every element of a long list")
}

func (f *tableFlags) write(out io.Writer, codec *dynamic.Codec, payload []byte) error {
	if f.unfold {
		codec = codec.Unfolded()
	}
	return codec.WriteExplanation(out, payload, f.color == "always" || f.color == "auto" && wantsColor(f.cmd.OutOrStdout()))
}

func wantsColor(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
