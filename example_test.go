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
