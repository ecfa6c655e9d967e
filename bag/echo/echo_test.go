package echo_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/bag/echo"
)

type point struct{ X, Y float64 }

type shape struct {
	Name   string
	Origin point
	Edge   []point
	Size   [2]int8
}

type grid struct {
	Cells  [2][2]uint8
	Limits map[string]int16
	Note   *string `cdr:"optional"`
}

func recording(t *testing.T, write func(w *bag.Writer) error) *bag.Bag {
	t.Helper()
	var file bytes.Buffer
	w, err := bag.NewWriter(&file)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(write(w), w.Close()); err != nil {
		t.Fatal(err)
	}
	b, err := bag.OpenReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// printed returns the output for one value, or the error.
func printed(t *testing.T, v any, o echo.Options) string {
	b := recording(t, func(w *bag.Writer) error { return w.Write("/t", time.Unix(0, 7), v) })
	var out strings.Builder
	if err := echo.Print(&out, b, o); err != nil {
		return err.Error()
	}
	return out.String()
}

func TestFields(t *testing.T) {
	s := shape{"a,b", point{1, math.Inf(-1)}, []point{{3, 4}, {5, 6}}, [2]int8{-7, 8}}
	g := grid{Cells: [2][2]uint8{{1, 2}, {3, 4}}, Limits: map[string]int16{"top": 9}}
	for _, c := range []struct {
		value           any
		fields          string
		object, heading string
		row             string
	}{
		{s, "origin.x name", `{"origin.x":1.0,"name":"a,b"}`, "origin.x,name", `1.0,"a,b"`},
		{s, "origin", `{"origin":{"x":1.0,"y":"-Infinity"}}`, "origin.x,origin.y", "1.0,-Infinity"},
		{s, "origin.x origin.*", `{"origin.x":1.0,"origin.y":"-Infinity"}`, "origin.x,origin.y", "1.0,-Infinity"},
		{s, "*.x", `{"origin.x":1.0}`, "origin.x", "1.0"},
		{s, "edge[1].x edge[-2].y edge[2].x", `{"edge[1].x":5.0,"edge[-2].y":4.0,"edge[2].x":null}`, "edge[1].x,edge[-2].y,edge[2].x", "5.0,4.0,"},
		{s, "edge[*].y", `{"edge[*].y":[4.0,6.0]}`, "edge[*].y", `"[4.0,6.0]"`},
		{s, "size[0] size[-1]", `{"size[0]":-7,"size[-1]":8}`, "size[0],size[-1]", "-7,8"},
		{g, "cells[1][0] limits[top] limits[low] note", `{"cells[1][0]":3,"limits[top]":9,"limits[low]":null,"note":null}`, "cells[1][0],limits[top],limits[low],note", "3,9,,"},
		{point{1, 2}, "", `{"x":1.0,"y":2.0}`, "x,y", "1.0,2.0"},
	} {
		fields := strings.Fields(c.fields)
		want := []string{`{"topic":"/t","log_time":7,"message":` + c.object + "}\n", "log_time," + c.heading + "\n7," + c.row + "\n"}
		got := []string{printed(t, c.value, echo.Options{Fields: fields}), printed(t, c.value, echo.Options{Fields: fields, CSV: true})}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", c.fields, diff)
		}
	}
}

func TestAnEmptyMessageHasOnlyItsTime(t *testing.T) {
	type ping struct{}
	if got := printed(t, ping{}, echo.Options{CSV: true}); got != "log_time\n7\n" {
		t.Errorf("got %q", got)
	}
}

func TestBadFields(t *testing.T) {
	for field, want := range map[string]string{
		"origin.z":  `has no member "z"; it has x, y`,
		"edge.x":    "add an index",
		"edge[x]":   "[x] is not an index",
		"edge[0":    "must be followed by",
		"edge[0]x":  "must be followed by",
		"size[2]":   "out of range",
		"name[0]":   "has no elements",
		"name.size": "has no members",
		"":          `has no member ""`,
	} {
		if got := printed(t, shape{}, echo.Options{Fields: []string{field}}); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", field, got, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1":        "'=1+1",
		" @SUM(A1)":   "' @SUM(A1)",
		"-x":          "'-x",
		"\tx":         "\"'\tx\"",
		"a;=1":        `"a;=1"`,
		"say \"a\"\n": "\"say \"\"a\"\"\n\"",
		"null":        "null",
		"a-b":         "a-b",
	} {
		if got := printed(t, shape{Name: text}, echo.Options{Fields: []string{"name"}, CSV: true}); got != "log_time,name\n7,"+want+"\n" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := printed(t, shape{Name: "\x1b[2J"}, echo.Options{CSV: true, Terminal: true}); strings.Contains(got, "\x1b") {
		t.Errorf("a terminal gets %q", got)
	}
}

func TestAbridge(t *testing.T) {
	type rows struct {
		Short []int8
		Long  [][]int8
	}
	v := rows{make([]int8, 36), make([][]int8, 40)}
	v.Long[0], v.Long[39] = make([]int8, 37), make([]int8, 50)
	want := `{"short":[` + strings.Repeat("0,", 35) + `0],"long":[[0,0,0,0,0,0,0,0,"... 29 more"],[],[],[],[],[],[],[],"... 32 more"]}}` + "\n"
	if got := printed(t, v, echo.Options{Abridge: true}); !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOrderAndFaultsAcrossJobs(t *testing.T) {
	const count = 20_000
	var want strings.Builder
	broken := &bag.Channel{Topic: "/broken", Type: "std_msgs/msg/Int64"}
	foreign := &bag.Channel{Topic: "/foreign", Encoding: "protobuf"}
	b := recording(t, func(w *bag.Writer) (err error) {
		for i := range count {
			at := time.Unix(0, int64(i))
			fmt.Fprintf(&want, `{"topic":"/t","log_time":%d,"message":{"x":%[1]d.0,"y":0.0}}`+"\n", i)
			err = errors.Join(err, w.Write("/t", at, point{X: float64(i)}))
			if i%5000 == 0 {
				err = errors.Join(err, w.WriteMessage(bag.Message{Channel: broken, LogTime: at, Data: []byte{0, 1, 0, 0}}))
				err = errors.Join(err, w.WriteMessage(bag.Message{Channel: foreign, LogTime: at}))
			}
		}
		return err
	})
	var out strings.Builder
	var reports []string
	if err := echo.Print(&out, b, echo.Options{Report: func(err error) { reports = append(reports, err.Error()) }}); err != nil {
		t.Fatal(err)
	}
	if out.String() != want.String() {
		t.Errorf("got %d bytes, not the %d wanted", out.Len(), want.Len())
	}
	if len(reports) != 3 || !strings.Contains(reports[0], `"/broken" at 0`) || !strings.Contains(reports[1], "protobuf") || !strings.Contains(reports[2], "4 messages") {
		t.Errorf("got the reports %q", reports)
	}
	if err := echo.Print(&out, b, echo.Options{}); err == nil {
		t.Error("without Report, the faults go unnoticed")
	}
}

// pieceWriter keeps what is written, and the size of its longest piece.
type pieceWriter struct {
	text    []byte
	longest int
}

func (w *pieceWriter) Write(piece []byte) (int, error) {
	w.text, w.longest = append(w.text, piece...), max(w.longest, len(piece))
	return len(piece), nil
}

func TestLargeMessagesArePrintedInPieces(t *testing.T) {
	type frame struct{ Data []uint8 }
	const size = 2 << 20
	broken := &bag.Channel{Topic: "/broken", Type: "std_msgs/msg/Int64"}
	b := recording(t, func(w *bag.Writer) error {
		return errors.Join(
			w.Write("/t", time.Unix(0, 1), frame{}), w.Write("/t", time.Unix(0, 2), frame{make([]uint8, size)}),
			w.WriteMessage(bag.Message{Channel: broken, LogTime: time.Unix(0, 3), Data: make([]byte, size)}),
			w.Write("/t", time.Unix(0, 4), frame{}))
	})
	var out pieceWriter
	var reports []error
	if err := echo.Print(&out, b, echo.Options{Report: func(err error) { reports = append(reports, err) }}); err != nil || len(reports) != 1 {
		t.Fatalf("got %v, and the reports %v", err, reports)
	}
	const line = `{"topic":"/t","log_time":%d,"message":{"data":[%s]}}` + "\n"
	want := fmt.Sprintf(line+line+line, 1, "", 2, strings.Repeat(",0", size)[1:], 4, "")
	if string(out.text) != want || out.longest > size/2 {
		t.Errorf("got %d bytes in pieces of up to %d, want %d", len(out.text), out.longest, len(want))
	}
}
