package binary_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/cdr/cdr/binary"
)

func ExampleAppend() {
	header := struct {
		Version uint8
		_       [3]byte
		Length  uint32
	}{Version: 2, Length: 1500}

	packet, err := binary.Append(nil, binary.BigEndian, &header)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n", packet)
	// Output: 02 00 00 00 00 00 05 dc
}

func ExampleRead() {
	samples := make([]struct {
		Valid bool
		Range uint16
	}, 2)

	if err := binary.Read(bytes.NewReader([]byte{1, 0xe8, 3, 0, 0, 0}), binary.LittleEndian, samples); err != nil {
		log.Fatal(err)
	}
	fmt.Println(samples)
	// Output: [{true 1000} {false 0}]
}
