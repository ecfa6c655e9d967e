package main

import (
	"encoding/binary"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cdr/cdr/internal/testkit"
)

func TestDecodeTakesMemoryByThePayloadNotItsJSON(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	const size, most = 4 << 20, 5
	payload := slices.Concat([]byte{0, 1, 0, 0}, binary.LittleEndian.AppendUint32(nil, size), slices.Repeat([]byte{0x9c}, size))
	dir := testkit.Tree(t, map[string]string{"Grid.msg": "int8[] cells", "grid.cdr": string(payload)})
	var before, after runtime.MemStats
	var message strings.Builder
	runtime.ReadMemStats(&before)
	code := run([]string{"decode", "--schema", filepath.Join(dir, "Grid.msg"), "--type", "maps/msg/Grid", filepath.Join(dir, "grid.cdr")},
		strings.NewReader(""), io.Discard, &message)
	runtime.ReadMemStats(&after)
	if got := after.TotalAlloc - before.TotalAlloc; code != 0 || got > most*size {
		t.Errorf("exit status %d %s, with %d bytes allocated for a payload of %d", code, &message, got, size)
	}
}
