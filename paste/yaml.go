package paste

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"time"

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
	json.MarshalFunc(func(t time.Time) ([]byte, error) {
		return nil, fmt.Errorf("YAML reads the text of %s as a date; put it in quotes", t.Format(time.DateOnly))
	}),
))
