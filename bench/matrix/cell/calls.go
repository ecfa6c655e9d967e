package cell

// Result is what a call leaves in its state, to be checked.
type Result int

// The results.
const (
	Payload Result = iota
	Size
	Hash
	Value
	DynamicValue
	JSON
)

// Call is a way into the library, and plain Go's way to do the same.
//
// Its code is a statement in a loop, where s is a *runner.State, v the message, data
// its payload, buf a buffer with room, reused a *T, and codec the *cdr.Codec[T]. $T is
// the type, $N the rotation, $opts the options, and the other words name the peer's functions.
type Call struct {
	Name        string
	Result      Result
	ours, plain string
}

const (
	marshalPlain   = "s.Out, err = $Marshal(v)"
	appendPlain    = "s.Out, err = $Append(buf[:0], v)"
	unmarshalPlain = "fresh := new($T); s.Value = fresh; err = $Unmarshal(data, fresh)"
	reusePlain     = "err = $Unmarshal(data, reused)"
)

var calls = []Call{
	{"Marshal", Payload, "s.Out, err = cdr.Marshal(v$opts)", marshalPlain},
	{"Unmarshal", Value, "fresh := new($T); s.Value = fresh; err = cdr.Unmarshal(data, fresh$opts)", unmarshalPlain},
	{"Append", Payload, "s.Out, err = cdr.Append(buf[:0], v$opts)", appendPlain},
	{"Reuse", Value, "err = cdr.Unmarshal(data, reused$opts)", reusePlain},

	{"Marshal-value", Payload, "s.Out, err = cdr.Marshal(*v$opts)", marshalPlain},
	{"MarshalTo", Payload, "var n int; n, err = cdr.MarshalTo(buf, v$opts); s.Out = buf[:n]",
		appendPlain + "; if len(s.Out) > len(buf) { err = plain.ErrShort }"},
	{"Size", Size, "s.Size, err = cdr.Size(v$opts)", "s.Size = $Size(v)"},
	{"KeyHash", Hash, "s.Hash, err = cdr.KeyHash(v)", "s.Hash, err = $KeyHash(v)"},
	{"Append-option", Payload, "s.Out, err = cdr.Append(buf[:0], v, cdr.LittleEndian$opts)", appendPlain},
	{"Reuse-option", Value, "err = cdr.Unmarshal(data, reused, cdr.AllowTrailing$opts)", reusePlain},
	{"Unmarshal-ZeroCopy", Value, "fresh := new($T); s.Value = fresh; err = cdr.Unmarshal(data, fresh, cdr.ZeroCopy$opts)", unmarshalPlain},

	{"Codec.Marshal", Payload, "s.Out, err = codec.Marshal(v)", marshalPlain},
	{"Codec.Unmarshal", Value, "fresh := new($T); s.Value = fresh; err = codec.Unmarshal(data, fresh)", unmarshalPlain},
	{"Codec.Append", Payload, "s.Out, err = codec.Append(buf[:0], v)", appendPlain},
	{"Codec.Reuse", Value, "err = codec.Unmarshal(data, reused)", reusePlain},

	{"Encoder", Payload, "err = s.Encoder.Encode(v)",
		"var out []byte; if out, err = $Append(buf[:0], v); err == nil { _, err = s.Writer.Write(out) }"},
	{"Decoder", Value, "err = s.Decoder.Decode(reused)", `var n int
		for n, err = $Read(s.Stream.Unread, reused); err == plain.ErrShort && s.Stream.Fill() == nil; {
			n, err = $Read(s.Stream.Unread, reused)
		}
		s.Stream.Unread = s.Stream.Unread[n:]`},

	{"dynamic.Marshal", Payload, "s.Out, err = s.Dynamic.Marshal(s.DynamicValues[i%$N])", marshalPlain},
	{"dynamic.Decode", DynamicValue, "s.DynamicValue, err = s.Dynamic.Decode(data)", unmarshalPlain},
	{"dynamic.Append", Payload, "s.Out, err = s.Dynamic.Append(buf[:0], s.DynamicValues[i%$N])", appendPlain},
	{"dynamic.Reuse", DynamicValue, "err = s.Dynamic.Unmarshal(data, &s.DynamicValue)", reusePlain},
	{"dynamic.ToJSON", JSON, "s.Out, err = s.Dynamic.AppendJSON(s.Out[:0], data)", ""},
	{"dynamic.FromJSON", Payload, "s.Out, err = s.Dynamic.AppendPayload(buf[:0], s.Texts[i%$N])", ""},
}

func (c Call) decodes() bool {
	return c.Result == Value || c.Result == DynamicValue || c.Result == JSON
}
