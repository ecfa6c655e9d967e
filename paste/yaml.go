package paste

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// YAMLValues yields as JSON, in the form of package dynamic, each value of YAML text such as
// "ros2 topic pub" takes and "ros2 topic echo" prints. It stops after an error, which is an [*Error].
func YAMLValues(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for documents := yaml.NewDecoder(r); ; {
			var value any
			err := documents.Decode(&value)
			if errors.Is(err, io.EOF) {
				return
			}
			var text []byte
			if err == nil && value != nil { // echo ends each value with the start of the next
				text, err = json.Marshal(value, asDynamic, json.Deterministic(true))
			}
			if fault, ok := errors.AsType[*json.SemanticError](err); ok && fault.Err != nil {
				err = fmt.Errorf("YAML at %q: %w", fault.JSONPointer, fault.Err)
			}
			if err != nil {
				yield(nil, &Error{Err: err})
				return
			}
			if text != nil && !yield(text, nil) {
				return
			}
		}
	}
}

var asDynamic = json.WithMarshalers(json.JoinMarshalers(
	json.MarshalToFunc(func(out *jsontext.Encoder, f float64) error {
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return out.WriteToken(jsontext.Float(f)) // the strings "NaN" and "Infinity"
		}
		return errors.ErrUnsupported
	}),
	json.MarshalToFunc(func(_ *jsontext.Encoder, text string) error {
		return refuseCut(strings.HasSuffix(text, cutMark) && utf8.RuneCountInString(text) == echoLength+len(cutMark))
	}),
	json.MarshalToFunc(func(_ *jsontext.Encoder, list []any) error {
		return refuseCut(len(list) == echoLength+1 && list[echoLength] == cutMark)
	}),
	json.MarshalFunc(func(t time.Time) ([]byte, error) {
		return nil, fmt.Errorf("YAML reads the text of %s as a date; put it in quotes", t.Format(time.DateOnly))
	}),
))

// Unless told otherwise, "ros2 topic echo" cuts strings and lists at this length, and marks the cut.
const echoLength, cutMark = 128, "..."

// refuseCut leaves a value to the default marshaler unless it is cut.
func refuseCut(isCut bool) error {
	if isCut {
		return errors.New("ros2 topic echo has cut the value short; give it --full-length")
	}
	return errors.ErrUnsupported
}
