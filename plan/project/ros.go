package project

import (
	"reflect"

	"github.com/cdr/cdr/internal/release"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

type (
	gid    = [16]byte
	oldGID = [release.OldGIDLength]byte
)

// isOldGID reports whether a member of the record reader holds Jazzy's GID, but was written as Humble's.
func isOldGID(reader, written *xtypes.Type, memory *layout.Layout) bool {
	return reader.Name == release.GID && memory.Repr == layout.Array && memory.Go == reflect.TypeFor[gid]() &&
		written.Kind == xtypes.Array && written.Len() == release.OldGIDLength && isKind(written.Elem, xtypes.Uint8, xtypes.Char, xtypes.Octet)
}

// oldGIDLayout returns the layout that reads an oldGID into the memory of a gid.
func oldGIDLayout(memory *layout.Layout) *layout.Layout {
	lengthen := func(short gid) (long oldGID, _ error) {
		copy(long[:], short[:])
		return long, nil
	}
	shorten := func(long oldGID) (gid, error) {
		short := gid(long[:])
		if same, _ := lengthen(short); same != long {
			return short, wire.Errorf(wire.ErrInvalid, "the GID %x does not fit in %d bytes", long, len(short))
		}
		return short, nil
	}
	return &layout.Layout{
		Repr: layout.Converted, Size: memory.Size, Go: memory.Go, Conversion: layout.NewConversion(lengthen, shorten),
		Elem: &layout.Layout{Repr: layout.Array, Size: release.OldGIDLength, Go: reflect.TypeFor[oldGID](), Elem: memory.Elem},
	}
}
