package ipc

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
)

// restore copies a file that commit 671111f wrote on amd64, and that must never be made
// anew, to a directory of its own.
func restore(t *testing.T, fixture, name string) (dir string) {
	t.Helper()
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		t.Skip("the files are little endian")
	}
	data, err := os.ReadFile(filepath.Join("testdata/671111f", fixture))
	must(t, err)
	dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	return dir
}

func stored[T any](fixture string, want, next T, opts ...Option) func(*testing.T) {
	return func(t *testing.T) {
		v := open[T](t, restore(t, fixture, "v"), opts...)
		wantAtRest(t, v)
		old := read(t, v)
		must(t, v.Write(&next))
		if diff := cmp.Diff([]T{want, next}, []T{old, read(t, v)}); diff != "" {
			t.Error(diff)
		}
	}
}

func TestVariablesOfTheFirstRelease(t *testing.T) {
	for about, test := range map[string]func(*testing.T){
		"labelled, with a dead reader": stored("plain", [3]int32{1, -2, 3}, [3]int32{4}, Label("axes/1")),
		"packed":                       stored("packed", padded{true, 2.5, "abc"}, padded{X: 1}),
		"CDR":                          stored("cdr", scan{"laser", []float32{1, 2}}, scan{"a", []float32{3}}, CDR(), Capacity(48)),
		"bounded XCDR2":                stored("xcdr2", bounded{"seven77"}, bounded{"a"}, CDR(cdr.XCDR2, cdr.BigEndian)),
		"codec":                        stored("codec", []byte("abc"), []byte("d"), WithCodec[[]byte](aliasCodec{}), Capacity(5)),
	} {
		t.Run(about, test)
	}
	if runtime.GOARCH != "386" { // which aligns a double otherwise
		t.Run("native", stored("native", padded{true, 2.5, "ab"}, padded{X: 1}, Native()))
	}
	wantError(t, refusal[[3]int32](restore(t, "plain", "v"), "v", Label("other")), ErrMismatch)
}

// The ledger is as it was while a server handled a call whose caller had given up.
func TestFunctionOfTheFirstRelease(t *testing.T) {
	for about, opts := range map[string][]Option{"one server": nil, "pool": {Pool()}} {
		t.Run(about, func(t *testing.T) {
			dir := restore(t, "f_go", "f_go")
			c := caller[echo, uint64](t, dir)
			if c.line.owed.Load() == 0 || c.line.handling.Load() != 1 || c.line.sizes.Load() != c.line.ownSizes {
				t.Fatal("the ledger's fields have moved")
			}
			serve(t, dir, handleEcho, opts...)
			for c.line.handling.Load() != 0 { // until the server has its post
				runtime.Gosched()
			}
			wantEcho(t, c, 1)
		})
	}
}
