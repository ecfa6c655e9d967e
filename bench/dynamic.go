package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/peer"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/rosmsg"
)

// dynamicBatch is a workload's messages for a codec that knows no Go type.
type dynamicBatch struct {
	structs  workload.Batch
	codec    *dynamic.Codec
	payloads [][]byte
	values   []dynamic.Value
	texts    [][]byte // set by loadJSON
}

func loadDynamic(w workload.Workload) (*dynamicBatch, error) {
	t, err := cdr.TypeOf(w.Go)
	if err != nil {
		return nil, err
	}
	d := new(dynamicBatch)
	d.structs, err = w.Load()
	if err != nil {
		return nil, err
	}
	d.codec, err = dynamic.New(t, w.Options...)
	if err != nil {
		return nil, err
	}
	d.payloads = d.structs.Payloads()
	for i, payload := range d.payloads {
		v, err := d.codec.Decode(payload)
		if err != nil {
			return nil, err
		}
		if again, err := d.codec.Marshal(v); err != nil || !bytes.Equal(again, payload) {
			return nil, errors.Join(err, fmt.Errorf("message %d changes in a dynamic round trip", i))
		}
		d.values = append(d.values, v)
	}
	return d, nil
}

// appending returns the Case that appends the result for each input to one buffer.
func appending[T any](inputs []T, appendTo func([]byte, T) ([]byte, error)) measure.Case {
	var buf []byte
	return workload.Each(len(inputs), func(i int) (err error) {
		buf, err = appendTo(buf[:0], inputs[i])
		return err
	})
}

// jobCases is the twin of the function of that name.
func (d *dynamicBatch) jobCases() [3]measure.Case {
	var reused dynamic.Value
	return [3]measure.Case{
		appending(d.values, d.codec.Append),
		workload.Each(len(d.payloads), func(i int) error { return d.codec.Unmarshal(d.payloads[i], &reused) }),
		workload.Each(len(d.payloads), func(i int) error { _, err := d.codec.Decode(d.payloads[i]); return err }),
	}
}

// loadJSON is loadDynamic, with the JSON of each payload.
func loadJSON(w workload.Workload) (*dynamicBatch, error) {
	d, err := loadDynamic(w)
	if err != nil {
		return nil, err
	}
	d.texts = make([][]byte, len(d.payloads))
	for i, payload := range d.payloads {
		d.texts[i], err = d.codec.AppendJSON(nil, payload)
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

func dynamicTables(s *session) ([]report.Table, error) {
	set := workload.Named("pod", "imu", "tf", "path", "mutable", "log", "diagnostics", "parameters", "trajectory", "markers", "detections", "laser")
	var ratios [3][]float64
	columns := append(jobs[:], "dynamic, ns")
	table, err := s.rowPerWorkload("Package dynamic: time as a multiple of the struct's", columns, set, func(w workload.Workload) ([]string, error) {
		d, err := loadDynamic(w)
		if err != nil {
			return nil, err
		}
		dynamics, structs := d.jobCases(), jobCases(d.structs)
		r, err := s.Compare(append(dynamics[:], structs[:]...)...)
		if err != nil {
			return nil, err
		}
		var row []string
		for j := range jobs {
			ratios[j] = append(ratios[j], r[j].Ns/r[len(jobs)+j].Ns)
			row = append(row, timeRatio(r[j], r[len(jobs)+j]))
		}
		return append(row, times(r[:len(jobs)]...)), nil
	})
	addMeans(&table, ratios[:])
	return []report.Table{table}, err
}

// jsonWorkloads are the structured ROS 2 messages: no bulk data.
var jsonWorkloads = workload.Named("imu", "joints", "tf", "path", "diag", "odometry", "log", "diagnostics", "parameters", "trajectory", "markers")

var scripts = []func(name, schema string, payloads [][]byte, check peer.Check) (*peer.Process, error){peer.Rosbags, peer.Foxglove}

// startScript starts a script, and checks that its JSON says what ours does.
func (d *dynamicBatch) startScript(script int) (*peer.Process, error) {
	t := d.codec.Type()
	schema, err := rosmsg.Format(t)
	if err != nil {
		return nil, err
	}
	// The scripts widen a float32 before they print it, and rosbags reads a byte as signed.
	approximately := cmp.Comparer(func(a, b float64) bool {
		return math.Abs(a-b) <= 1e-6*math.Abs(a+b) || math.Abs(a-b) == 256 && a*b < 0
	})
	return scripts[script](strings.ReplaceAll(t.Name, "::", "/"), schema, d.payloads, func(i int, answer string) error {
		if i >= 8 {
			return nil // comparing all would take longer than the timing
		}
		var ours, theirs any
		if err := errors.Join(json.Unmarshal(d.texts[i], &ours), json.Unmarshal([]byte(answer), &theirs)); err != nil {
			return err
		}
		if !cmp.Equal(ours, theirs, approximately) {
			return fmt.Errorf("JSON differs (-ours +theirs):\n%s", cmp.Diff(ours, theirs, approximately))
		}
		return nil
	})
}

func jsonTables(s *session) ([]report.Table, error) {
	var notes []string
	ratios := make([][]float64, len(scripts))
	columns := []string{"over rosbags", "over Foxglove", "cdr, ns", "rosbags, ns", "Foxglove, ns", "JSON to payload, ns"}
	table, err := s.rowPerWorkload("Payload to JSON: speed-up", columns, jsonWorkloads, func(w workload.Workload) (row []string, err error) {
		d, err := loadJSON(w)
		if err != nil {
			return nil, err
		}
		cases := []measure.Case{appending(d.payloads, d.codec.AppendJSON)}
		for i := range scripts {
			var script *peer.Process
			if !s.noPeers {
				var startErr error
				script, startErr = d.startScript(i)
				if noteMissing(&notes, startErr) != nil {
					return nil, startErr
				}
				defer func() { err = errors.Join(err, script.Close()) }()
			}
			cases = append(cases, script.Case("json"))
		}
		r, err := s.Compare(append(cases, appending(d.texts, d.codec.AppendPayload))...)
		if err != nil {
			return nil, err
		}
		for i := range scripts {
			ratios[i] = append(ratios[i], r[1+i].Ns/r[0].Ns)
			row = append(row, timeRatio(r[1+i], r[0]))
		}
		return append(row, mapped(r, func(r measure.Result) string { return times(r) })...), nil
	})
	addMeans(&table, ratios)
	table.Notes = notes
	return []report.Table{table}, err
}
