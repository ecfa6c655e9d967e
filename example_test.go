package cdr_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"

	"github.com/cdr/cdr"
)

func Example() {
	type Reading struct {
		Sensor  string `cdr:"bound=32"`
		Celsius float32
	}
	payload, err := cdr.Marshal(Reading{"cpu", 41.5})
	if err != nil {
		log.Fatal(err)
	}
	var reading Reading
	if err := cdr.Unmarshal(payload, &reading); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n%+v\n", payload, reading)
	// Output:
	// 00 01 00 00 04 00 00 00 63 70 75 00 00 00 26 42
	// {Sensor:cpu Celsius:41.5}
}

func ExampleMarshal() {
	type Wheel struct {
		Side  uint8
		Speed float64
	}
	for _, opts := range [][]cdr.Option{nil, {cdr.XCDR2, cdr.BigEndian}, {cdr.Packed, cdr.LittleEndian}} {
		payload, err := cdr.Marshal(Wheel{1, 2}, opts...)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("% x\n", payload)
	}
	// Output:
	// 00 01 00 00 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00 40
	// 00 06 00 00 01 00 00 00 40 00 00 00 00 00 00 00
	// 01 00 00 00 00 00 00 00 40
}

// A member that an older writer lacks takes its default.
func ExampleUnmarshal() {
	type Before struct {
		_  struct{} `cdr:"appendable"`
		ID uint32
	}
	type After struct {
		_     struct{} `cdr:"appendable"`
		ID    uint32
		Limit float32 `cdr:"default=2.5"`
	}
	payload, _ := cdr.Marshal(Before{ID: 7})
	var after After
	err := cdr.Unmarshal(payload, &after)
	fmt.Println(after.ID, after.Limit, err)
	// Output: 7 2.5 <nil>
}

func ExampleAppend() {
	var buf []byte
	for _, count := range []uint16{1, 2} {
		buf, _ = cdr.Append(buf[:0], count)
		fmt.Printf("% x\n", buf)
	}
	// Output:
	// 00 01 00 00 01 00
	// 00 01 00 00 02 00
}

func ExampleMarshalTo() {
	loan := make([]byte, 12)
	fmt.Println(cdr.MarshalTo(loan, "hi"))
	_, err := cdr.MarshalTo(loan, "hello")
	fmt.Println(errors.Is(err, io.ErrShortBuffer))
	// Output:
	// 11 <nil>
	// true
}

func ExampleSize() {
	fmt.Println(cdr.Size([]float32{1, 2, 3}))
	// Output: 20 <nil>
}

func ExampleFor() {
	type Command struct {
		Name  string `cdr:"bound=7"`
		Speed float64
	}
	codec, err := cdr.For[Command](cdr.XCDR2)
	if err != nil {
		log.Fatal(err)
	}
	longest, _ := codec.MaxSize()
	buf := make([]byte, 0, longest)
	for _, name := range []string{"go", "reverse"} {
		buf, _ = codec.Append(buf[:0], &Command{name, 1})
		fmt.Println(len(buf), "of", longest)
	}
	// Output:
	// 20 of 24
	// 24 of 24
}

type Heartbeat struct{ Count uint32 }

var heartbeats = cdr.MustFor[Heartbeat](cdr.BigEndian)

func ExampleMustFor() {
	payload, _ := heartbeats.Marshal(&Heartbeat{3})
	fmt.Printf("% x\n", payload)
	// Output: 00 00 00 00 00 00 00 03
}

func ExampleForWriter() {
	type Scan struct {
		Ranges  []float32
		FrameID string
	}
	payload, _ := cdr.Marshal(Scan{[]float32{1, 2}, "laser"})
	writer, _ := cdr.TypeFor[Scan]() // or a type from an IDL file, a recording or discovery

	type Frame struct{ FrameID string }
	codec, err := cdr.ForWriter[Frame](writer)
	if err != nil {
		log.Fatal(err)
	}
	var frame Frame
	err = codec.Unmarshal(payload, &frame)
	fmt.Println(frame.FrameID, err)
	// Output: laser <nil>
}

func ExampleEncoder() {
	var file bytes.Buffer
	encoder := cdr.NewEncoder(&file)
	err := errors.Join(encoder.Encode(uint32(1)), encoder.Encode(uint32(2)))
	fmt.Printf("% x %v\n", file.Bytes(), err)
	// Output: 00 01 00 00 01 00 00 00 00 01 00 00 02 00 00 00 <nil>
}

func ExampleDecoder() {
	var file bytes.Buffer
	encoder := cdr.NewEncoder(&file)
	for _, word := range []string{"back", "to", "back"} {
		if err := encoder.Encode(word); err != nil {
			log.Fatal(err)
		}
	}
	for decoder := cdr.NewDecoder(&file); ; {
		var word string
		if err := decoder.Decode(&word); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(word)
	}
	// Output:
	// back
	// to
	// back
}

func ExampleView() {
	type Counters struct{ Sent, Lost uint32 }
	shared, _ := cdr.Marshal(Counters{Sent: 5}, cdr.Native)
	counters, err := cdr.View[Counters](shared, cdr.Native)
	if err != nil {
		log.Fatal(err)
	}
	counters.Lost++ // changes shared

	var copied Counters
	err = cdr.Unmarshal(shared, &copied, cdr.Native)
	fmt.Println(copied, err)
	// Output: {5 1} <nil>
}

func ExampleKey() {
	type Vehicle struct {
		Fleet string `cdr:"key"`
		Speed float32
	}
	key, _ := cdr.Key(Vehicle{"aft", 3})
	fmt.Printf("% x\n", key)
	// Output: 00 00 00 04 61 66 74 00
}

func ExampleKeyHash() {
	type Vehicle struct {
		ID    uint32 `cdr:"key"`
		Speed float32
	}
	hash, _ := cdr.KeyHash(Vehicle{ID: 7, Speed: 3})
	fmt.Printf("%x\n", hash)
	// Output: 00000007000000000000000000000000
}

func ExampleError() {
	type Scan struct{ Ranges []float32 }
	err := cdr.Unmarshal([]byte{0, 1, 0, 0, 0xe8, 3, 0, 0}, new(Scan))
	if e, ok := errors.AsType[*cdr.Error](err); ok {
		fmt.Println(e.Path, e.Offset, errors.Is(err, cdr.ErrTruncated))
	}
	fmt.Println(err)
	// Output:
	// Scan.Ranges 4 true
	// cdr: decode Scan.Ranges at byte 4: truncated: sequence length 1000 needs at least 4000 bytes, have 0
}
