package interop

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
)

// cLayout is one way to lay structs out, as each language asks for it.
type cLayout struct {
	name         string
	opts         []cdr.Option
	attribute    string
	base, header string // of a ctypes class
}

var cLayouts = []cLayout{
	{"native", []cdr.Option{cdr.Native}, "", "Structure", ""},
	{"packed", []cdr.Option{cdr.Packed}, "packed", "Structure", `_pack_ = 1; _layout_ = "ms"; `},
	{"native big-endian", []cdr.Option{cdr.Native, cdr.BigEndian}, `scalar_storage_order("big-endian")`, "BigEndianStructure", ""},
	{
		"packed big-endian", []cdr.Option{cdr.Packed, cdr.BigEndian}, `packed, scalar_storage_order("big-endian")`,
		"BigEndianStructure", `_pack_ = 1; _layout_ = "ms"; `,
	},
}

// TestCStructs has gcc and ctypes fill random structs and print their bytes.
func TestCStructs(t *testing.T) {
	require(t, "gcc", "python3")
	for seed, layout := range cLayouts {
		t.Run(layout.name, func(t *testing.T) {
			g := newCGenerator(rand.New(rand.NewPCG(uint64(seed), 0)), layout)
			values := make([]reflect.Value, 150)
			for i := range values {
				values[i] = g.value()
			}
			for peer, output := range map[string]string{
				"gcc":    runC(t, g.cSource()),
				"ctypes": run(t, "", g.pythonSource(), "python3", "-"),
			} {
				lines := strings.Fields(output)
				if len(lines) != len(values) {
					t.Fatalf("%s printed %d values, want %d", peer, len(lines), len(values))
				}
				for i, v := range values {
					checkCStruct(t, peer, lines[i], v.Interface(), layout.opts...)
				}
			}
		})
	}
}

// runC compiles and runs a program, which may call show(address, size).
func runC(t *testing.T, source string) string {
	t.Helper()
	const prelude = `#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void show(const void *p, size_t n) {
	for (size_t i = 0; i < n; i++) printf("%02x", ((const unsigned char *)p)[i]);
	putchar('\n');
}
`
	dir := t.TempDir()
	run(t, dir, prelude+source, "gcc", "-w", "-x", "c", "-o", "peer", "-")
	return run(t, dir, "", filepath.Join(dir, "peer"))
}

// checkCStruct checks both directions between a peer's bytes and a pointer to a value.
func checkCStruct(t *testing.T, peer, wantHex string, value any, opts ...cdr.Option) {
	t.Helper()
	got, err := cdr.Marshal(value, opts...)
	if gotHex := hex.EncodeToString(got); err != nil || gotHex != wantHex {
		t.Errorf("%T: %v\n   got %s\n%6s %s", value, err, gotHex, peer, wantHex)
	}
	want, err := hex.DecodeString(wantHex)
	if err != nil {
		t.Fatal(err)
	}
	decoded := reflect.New(reflect.TypeOf(value).Elem()).Interface()
	if err := cdr.Unmarshal(want, decoded, opts...); err != nil {
		t.Errorf("%T from %s: %v", value, peer, err)
	} else if diff := cmp.Diff(value, decoded, cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
		t.Errorf("from %s (-want +got):\n%s", peer, diff)
	}
}

// TestCStructSpecialMembers covers what the random structs lack.
func TestCStructSpecialMembers(t *testing.T) {
	require(t, "gcc")
	type (
		Base struct {
			A float64
			B uint8
		}
		derived struct {
			Base
			C uint8
		}
		text struct {
			A    uint32
			B    uint8
			Rest string
		}
		octets struct {
			A    uint8
			B    uint16
			Rest []byte
		}
		records struct {
			A    uint8
			Rest []Base
		}
	)
	cases := []struct {
		value         any
		members, fill string
		size          string
	}{
		{&derived{Base{1.5, 2}, 3}, "struct base base; uint8_t c;", "v->base.a = 1.5; v->base.b = 2; v->c = 3;", "sizeof *v"},
		{&text{1, 2, "hello"}, "uint32_t a; uint8_t b; char rest[];", `v->a = 1; v->b = 2; memcpy(v->rest, "hello", 5);`, "END(5)"},
		{&octets{1, 2, []byte{3, 0, 4}}, "uint8_t a; uint16_t b; uint8_t rest[];", "v->a = 1; v->b = 2; v->rest[0] = 3; v->rest[2] = 4;", "END(3)"},
		{&octets{A: 1}, "uint8_t a; uint16_t b; uint8_t rest[];", "v->a = 1;", "END(0)"},
		{&records{1, []Base{{}, {2.5, 3}}}, "uint8_t a; struct base rest[];", "v->a = 1; v->rest[1].a = 2.5; v->rest[1].b = 3;", "END(2)"},
	}
	for _, layout := range cLayouts {
		source := fmt.Sprintf(`#define STRUCT struct __attribute__((%s))
#define END(n) offsetof(struct s, rest) + n * sizeof v->rest[0]
STRUCT base { double a; uint8_t b; };
int main(void) {
`, layout.attribute)
		for _, c := range cases {
			source += fmt.Sprintf("{ STRUCT s { %s } *v = calloc(1, 100); %s show(v, %s); }\n", c.members, c.fill, c.size)
		}
		lines := strings.Fields(runC(t, source+"}\n"))
		for i, c := range cases {
			checkCStruct(t, "gcc", lines[i], c.value, layout.opts...)
		}
	}
}

func TestCStructExample(t *testing.T) {
	require(t, "gcc", "python3", "go")
	const dir = "../examples/cstruct"
	const want = "{Motor:3 Speed:0.25 Enable:true Steps:0 Label:Elbow}\n{Motor:3 Position:4 Moving:true Currents:[1 2 4]}\n"
	motor := filepath.Join(t.TempDir(), "motor")
	run(t, dir, "", "gcc", "-Wall", "-Werror", "-o", motor, "peers/motor.c")
	for _, peer := range [][]string{{motor}, {"python3", "peers/motor.py"}} {
		if diff := cmp.Diff(want, run(t, dir, "", "go", append([]string{"run", "."}, peer...)...)); diff != "" {
			t.Errorf("with %v (-want +got):\n%s", peer, diff)
		}
	}
}
