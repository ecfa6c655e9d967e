// Command twin times one workload for the bench command, which starts it with other
// settings, or built against another version of the library.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"reflect"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/workload"
)

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	live := flag.Int("live", 0, "`MiB` of live heap to add")
	noAVX512 := flag.Bool("no-avx512", false, "fail unless GODEBUG has turned AVX-512 off")
	flag.Parse()
	if flag.NArg() != 1 {
		return errors.New("want the name of one workload")
	}
	for field, has := range reflect.ValueOf(&cpu.X86).Elem().Fields() {
		if *noAVX512 && strings.HasPrefix(field.Name, "HasAVX512") && has.Bool() {
			return fmt.Errorf("cpu.X86.%s is still set", field.Name)
		}
	}
	batch, err := workload.Named(flag.Arg(0))[0].Load()
	if err != nil {
		return err
	}
	var config measure.Config
	if *live > 0 { // collections are too far apart for a round to hold several
		config.MarkNsPerByte = measure.Settle(*live)
	}
	return config.Serve(os.Stdin, os.Stdout, map[string]measure.Case{
		"encode": batch.Append(), "decode": batch.Unmarshal(), "fresh": batch.Fresh(), "marshal": batch.Marshal(),
	})
}
