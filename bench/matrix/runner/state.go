package runner

import (
	"bytes"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bench/matrix/cell"
	"github.com/cdr/cdr/bench/matrix/plain"
	"github.com/cdr/cdr/bench/matrix/plaingen"
	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/dynamic"
)

// Program is the generated code. It has slices, since large map literals build slowly.
type Program struct {
	Loops []Loop
	Types []Type
}

// Loop is the code of a [cell.Side].
type Loop struct {
	Side string
	// Run makes one call for each message in a range, which wraps around.
	Run func(s *State, from, to int) error
}

// Type is the Go type of a shape in a format.
type Type struct {
	Messages string
	Zero     any // a nil *T
	Options  func() []cdr.Option
}

func (p Program) loop(side cell.Side) func(*State, int, int) error {
	name := side.String()
	return p.Loops[slices.IndexFunc(p.Loops, func(l Loop) bool { return l.Side == name })].Run
}

// Messages are the rotation of one shape in one format.
type Messages struct {
	goType   reflect.Type
	Options  []cdr.Option
	Values   any // a *[cell.Rotation]T
	Payloads [cell.Rotation][]byte
}

// State is what one side's loop works on.
type State struct {
	*Messages
	Buffer  []byte
	Codec   any // a *cdr.Codec[T], which the loop makes
	Writer  io.Writer
	Encoder *cdr.Encoder
	Decoder *cdr.Decoder
	Stream  plain.Stream

	Dynamic       *dynamic.Codec
	DynamicValues [cell.Rotation]dynamic.Value
	Texts         [cell.Rotation][]byte

	// The result of the last call.
	Out          []byte
	Size         int
	Hash         [16]byte
	Value        any // a *T
	DynamicValue dynamic.Value

	side cell.Side
	loop func(s *State, from, to int) error
}

// load draws a side's messages, the same each time, and has the peer encode them.
func (p Program) load(side cell.Side) (*Messages, error) {
	name := side.Messages()
	t := p.Types[slices.IndexFunc(p.Types, func(t Type) bool { return t.Messages == name })]
	m := Messages{goType: reflect.TypeOf(t.Zero).Elem(), Options: t.Options()}
	seed := fnv.New64()
	_, _ = seed.Write([]byte(side.Shape.Name))
	source := plaingen.Source{Rand: rand.New(rand.NewPCG(seed.Sum64(), 0))}
	values := reflect.New(reflect.ArrayOf(cell.Rotation, m.goType))
	for i := range cell.Rotation {
		side.Shape.Fill(source, values.Elem().Index(i))
	}
	m.Values = values.Interface()
	s := &State{Messages: &m}
	marshal := p.loop(side.Reference())
	for i := range m.Payloads {
		if err := marshal(s, i, i+1); err != nil {
			return nil, err
		}
		m.Payloads[i] = s.Out
	}
	return &m, nil
}

func (p Program) newState(side cell.Side, m *Messages) (*State, error) {
	s := &State{Messages: m, Value: reflect.New(m.goType).Interface(), side: side, loop: p.loop(side)}
	longest := 0
	for _, payload := range m.Payloads {
		longest = max(longest, len(payload))
	}
	s.Buffer = make([]byte, longest+256)
	switch side.Call.Name {
	case "Encoder":
		s.Writer = lastWrite{s}
		s.Encoder = cdr.NewEncoder(s.Writer, m.Options...)
	case "Decoder":
		s.Stream.From = &measure.Endless{Data: bytes.Join(m.Payloads[:], nil)}
		s.Decoder = cdr.NewDecoder(s.Stream.From, append([]cdr.Option{cdr.ExactStream}, m.Options...)...)
	}
	if side.IsDynamic() {
		return s, s.loadDynamic()
	}
	return s, nil
}

func (s *State) loadDynamic() error {
	t, err := cdr.TypeOf(s.goType, s.Options...)
	if err != nil {
		return err
	}
	s.Dynamic, err = dynamic.New(t, s.Options...)
	if err != nil {
		return err
	}
	for i, payload := range s.Payloads {
		s.DynamicValues[i], err = s.Dynamic.Decode(payload)
		if err != nil {
			return err
		}
		s.Texts[i], err = s.Dynamic.AppendJSON(nil, payload)
		if err != nil {
			return err
		}
	}
	return nil
}

// lastWrite copies each write to a State's Out.
type lastWrite struct{ *State }

func (w lastWrite) Write(p []byte) (int, error) {
	w.Out = append(w.Out[:0], p...)
	return len(p), nil
}

func (s *State) timed() measure.Case {
	return measure.Case{Step: cell.Rotation, Loop: func(n int) error { return s.loop(s, 0, n) }}
}
