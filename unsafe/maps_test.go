package unsafe

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/internal/testkit"
)

// keyPatterns make the number behind key i.
var keyPatterns = map[string]func(r *rand.Rand, i int) uint64{
	"random":     func(r *rand.Rand, _ int) uint64 { return r.Uint64() },
	"sequential": func(_ *rand.Rand, i int) uint64 { return uint64(i - 3) },
	"clustered":  func(r *rand.Rand, i int) uint64 { return r.Uint64N(3)*0x5555555555555555 + uint64(i) },
	"geometric":  func(r *rand.Rand, _ int) uint64 { return r.Uint64() >> r.IntN(64) },
}

// textPatterns make key i.
var textPatterns = map[string]func(r *rand.Rand, i int) string{
	"random":   func(r *rand.Rand, _ int) string { return letters(r, "abcdefghijklmnopqrstuvwxyz_", 3+r.IntN(16)) },
	"numbered": func(_ *rand.Rand, i int) string { return fmt.Sprint("parameter_", i) },
	"prefixed": func(r *rand.Rand, i int) string {
		return fmt.Sprint(strings.Repeat("/robot/arm", 8), r.IntN(3), "/joint/", i)
	},
	"binary": func(r *rand.Rand, _ int) string { return letters(r, "\x00\x00\x00\x01\xff", r.IntN(24)) },
	"nested": func(_ *rand.Rand, i int) string { return strings.Repeat("\x00", i%300) },
}

func letters(r *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

// randomValue fills v from r. Its integers follow number, and its strings text.
func randomValue(r *rand.Rand, v reflect.Value, number uint64, text string) {
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(int64(number))
	case v.CanUint():
		v.SetUint(number)
	case v.CanFloat():
		v.SetFloat(float64(number))
	case kind == reflect.Bool:
		v.SetBool(number&1 == 1)
	case kind == reflect.String:
		v.SetString(strings.Clone(text))
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		randomValue(r, v.Elem(), number, text)
	case kind == reflect.Slice, kind == reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 2, 3))
		}
		for _, element := range v.Seq2() {
			randomValue(r, element, r.Uint64(), text)
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			randomValue(r, field, r.Uint64(), text)
		}
	}
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.Kind() == reflect.Bool, a.Kind() == reflect.String:
		return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
	}
	return 0
}

// checkRows takes the map m to rows and back, and holds both steps to reflect.
func checkRows(t *testing.T, m reflect.Value) {
	t.Helper()
	mt := MapTypeOf(m.Type())
	rows := mt.Sorted(m.UnsafePointer())
	if rows.Len != m.Len() || mt.Len(m.UnsafePointer()) != m.Len() {
		t.Fatalf("%v: got %d rows and length %d, want %d", m.Type(), rows.Len, mt.Len(m.UnsafePointer()), m.Len())
	}
	entries := reflect.SliceAt(mt.Entry(), rows.Data, rows.Len)
	for i := 1; i < rows.Len; i++ {
		if a, b := entries.Index(i-1).Field(0), entries.Index(i).Field(0); compareKeys(a, b) > 0 {
			t.Fatalf("%v: key %#v comes before %#v", m.Type(), a, b)
		}
	}
	// Without room, the map grows and is rehashed under the type that stands in for its own.
	word := mt.Emptied(nil, 1)
	if got := mt.Insert(word, rows.Data, rows.Len); got != rows.Len {
		t.Fatalf("%v: inserted %d of %d", m.Type(), got, rows.Len)
	}
	mt.Release(rows)
	if copied := reflect.NewAt(m.Type(), Pointer(&word)).Elem(); !reflect.DeepEqual(m.Interface(), copied.Interface()) {
		t.Fatalf("%v: %s", m.Type(), gocmp.Diff(m.Interface(), copied.Interface()))
	}
	for _, p := range []Pointer{rows.Data, rows.unsorted} {
		if p != nil && slices.Max(append(Bytes(p, rows.room*mt.stride), 0)) != 0 {
			t.Fatalf("%v: released rows are not zero", m.Type())
		}
	}
	if slices.ContainsFunc(rows.ranks, func(r rank) bool { return r != rank{} }) {
		t.Fatalf("%v: released ranks are not zero", m.Type())
	}
}

func randomMap(r *rand.Rand, t reflect.Type, n int, number func(*rand.Rand, int) uint64, text func(*rand.Rand, int) string) reflect.Value {
	m := reflect.MakeMap(t)
	for i := range n {
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		randomValue(r, key, number(r, i), text(r, i))
		randomValue(r, value, r.Uint64(), "value")
		m.SetMapIndex(key, value)
	}
	return m
}

type (
	namedKey int16
	point    struct{ X, Y, Z float64 }
	labelled struct {
		ID    uint8
		Label string
		Next  *int32
	}
)

func typesOf(values ...any) (types []reflect.Type) {
	for _, v := range values {
		types = append(types, reflect.TypeOf(v))
	}
	return types
}

var orderedKeys = typesOf(false, int8(0), uint8(0), namedKey(0), uint16(0), int32(0), uint32(0), int64(0), uint64(0), 0, uint(0), uintptr(0), "")

func TestMapsOfEveryShape(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	values := typesOf(struct{}{}, [0]int64{}, true, int16(0), float32(0), 0.0, "", []string{}, new(string), map[int]int{},
		[2]uint8{}, [4]uint8{}, [2]int32{}, [3]float32{}, [4]float32{}, [2]int64{}, point{}, [4]float64{}, [1]*int8{}, [1]string{},
		[1][]byte{}, labelled{}, [17]int64{}, [9]string{})
	for _, key := range append(typesOf(0.0, [3]uint8{}, [9]string{}), orderedKeys...) {
		for _, value := range values {
			for _, n := range []int{0, 1, 2, 8, 9, 20} {
				checkRows(t, randomMap(r, reflect.MapOf(key, value), n, keyPatterns["random"], textPatterns["random"]))
			}
		}
	}
	// The compiler, not reflect, makes these types and their hash functions.
	for _, m := range typesOf(map[bool]int8{}, map[int8]float32{}, map[namedKey]string{}, map[int32]point{}, map[int][]int{}, map[string]*point{}, map[string]labelled{}, map[int64]struct{}{}) {
		checkRows(t, randomMap(r, m, 2000, keyPatterns["random"], textPatterns["random"]))
	}
}

func TestMapsSortAnyKeys(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for _, n := range []int{2, 3, maxInserted, maxInserted + 1, 60, fewBuckets, fewBuckets + 1, 700, manyBuckets + 500} {
		for _, name := range slices.Sorted(maps.Keys(keyPatterns)) {
			for _, key := range orderedKeys[:len(orderedKeys)-1] {
				checkRows(t, randomMap(r, reflect.MapOf(key, key), n, keyPatterns[name], textPatterns["nested"]))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(textPatterns)) {
			checkRows(t, randomMap(r, reflect.TypeFor[map[string]int](), n, keyPatterns["random"], textPatterns[name]))
		}
	}
}

func wordOf[K comparable, V any](m map[K]V) Pointer { return *(*Pointer)(Pointer(&m)) }

func checkInsert[V any](t *testing.T) {
	for _, test := range []struct {
		held, keys []int32
		want       int
	}{
		{nil, nil, 0},
		{nil, []int32{3, 1, 2}, 3},
		{nil, []int32{3, 1, 3, 2}, 2},
		{[]int32{5, 6}, []int32{1, 2}, 2},
		{[]int32{5, 6}, []int32{6, 1}, 0},
	} {
		m := map[int32]V{}
		for _, key := range test.held {
			m[key] = *new(V)
		}
		mt := MapTypeOf(reflect.TypeOf(m))
		rows := mt.Scratch(len(test.keys))
		for i, key := range test.keys {
			unsafe.Slice((*entry[int32, V])(rows.Data), rows.Len)[i].key = key
		}
		if got := mt.Insert(wordOf(m), rows.Data, rows.Len); got != test.want || len(m) != len(test.held)+got {
			t.Errorf("%T, %+v: got %d and %d entries", m, test, got, len(m))
		}
		if mt.Emptied(wordOf(m), 0) != wordOf(m) || len(m) != 0 || mt.Emptied(nil, 0) != nil || mt.Len(nil) != 0 {
			t.Errorf("%T: Emptied left %d entries, or another map", m, len(m))
		}
	}
}

func TestInsertStopsAtAKnownKey(t *testing.T) {
	checkInsert[string](t)
	checkInsert[labelled](t)
}

// Zero-copy keys change with the packet that they point into.
func TestSortedEndsOnOverwrittenKeys(t *testing.T) {
	packet, m := noise(40*16, 1), map[string]int{}
	for key := range slices.Chunk(packet, 16) {
		m[String(Base(key), len(key))] = 1
	}
	clear(packet)
	if got := MapTypeOf(reflect.TypeOf(m)).Sorted(wordOf(m)).Len; got != 40 {
		t.Errorf("got %d rows, want 40", got)
	}
}

// The collector must find the pointers in slots that were allocated under another type.
func TestInsertedValuesSurviveCollection(t *testing.T) {
	for _, typ := range typesOf(map[uint8]string{}, map[int32][]int64{}, map[string]*point{}, map[int16]labelled{},
		map[int32][1]*point{}, map[uint64]struct{ S string }{}) {
		build := func() reflect.Value {
			return randomMap(rand.New(rand.NewPCG(3, 0)), typ, 500, keyPatterns["random"], textPatterns["numbered"])
		}
		mt := MapTypeOf(typ)
		rows := mt.Sorted(build().UnsafePointer())
		word := mt.Emptied(nil, rows.Len)
		mt.Insert(word, rows.Data, rows.Len)
		mt.Release(rows)
		runtime.GC()
		randomMap(rand.New(rand.NewPCG(4, 0)), typ, 2000, keyPatterns["random"], textPatterns["prefixed"]) // takes what was freed
		if diff := gocmp.Diff(build().Interface(), reflect.NewAt(typ, Pointer(&word)).Elem().Interface()); diff != "" {
			t.Errorf("%v: %s", typ, diff)
		}
	}
}

func TestScratchIsInProportion(t *testing.T) {
	mt := MapTypeOf(reflect.TypeFor[map[uint64]uint64]())
	for _, n := range []int{maxPooledRows/16 + 1, 50000, 0, 1, 3, 1000} {
		rows := mt.Scratch(n)
		if rows.Len != n || rows.room < n || rows.room > max(1, 2*n) {
			t.Errorf("Scratch(%d) has length %d and room for %d", n, rows.Len, rows.room)
		}
		mt.Release(rows)
		if n*mt.stride > maxPooledRows && mt.Scratch(n) == rows {
			t.Errorf("rows of %d entries were kept", n)
		}
	}
}

func TestMapsDoNotAllocate(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	for _, typ := range typesOf(map[string]string{}, map[int32]labelled{}) {
		m := randomMap(rand.New(rand.NewPCG(5, 0)), typ, 300, keyPatterns["clustered"], textPatterns["prefixed"]).UnsafePointer()
		mt := MapTypeOf(typ)
		if got := testing.AllocsPerRun(100, func() {
			rows := mt.Sorted(m)
			mt.Insert(mt.Emptied(m, rows.Len), rows.Data, rows.Len)
			mt.Release(rows)
		}); got != 0 {
			t.Errorf("%v: got %v allocations, want none", typ, got)
		}
	}
}

var sink uint64

// benchmarkMaps sets both directions against plain Go, on many maps in turn so that branch
// prediction cannot learn one. use stands for writing an entry.
func benchmarkMaps[K cmp.Ordered, V any](b *testing.B, name string, number func(*rand.Rand, int) uint64, text func(*rand.Rand, int) string, use func(K, V)) {
	r, mt := rand.New(rand.NewPCG(6, 0)), MapTypeOf(reflect.TypeFor[map[K]V]())
	for _, n := range []int{1, 4, 16, 100, 2000, 100000} {
		b.Run(fmt.Sprintf("%T/%s/%d", map[K]V(nil), name, n), func(b *testing.B) {
			all := make([]map[K]V, max(1, min(512, 8000/n)))
			for i := range all {
				all[i] = randomMap(r, reflect.TypeFor[map[K]V](), n, number, text).Interface().(map[K]V)
			}
			b.Run("Sorted", func(b *testing.B) {
				testkit.Compare(b, func() {
					for _, m := range all {
						rows := mt.Sorted(wordOf(m))
						for _, e := range unsafe.Slice((*entry[K, V])(rows.Data), rows.Len) {
							use(e.key, e.value)
						}
						mt.Release(rows)
					}
				}, func() {
					for _, m := range all {
						keys := make([]K, 0, len(m))
						for key := range m {
							keys = append(keys, key)
						}
						slices.Sort(keys)
						for _, key := range keys {
							use(key, m[key])
						}
					}
				})
			})
			b.Run("Insert", func(b *testing.B) {
				rows, to := mt.Sorted(wordOf(all[0])), map[K]V{}
				testkit.Compare(b, func() {
					mt.Insert(mt.Emptied(wordOf(to), rows.Len), rows.Data, rows.Len)
				}, func() {
					clear(to)
					for _, e := range unsafe.Slice((*entry[K, V])(rows.Data), rows.Len) {
						to[e.key] = e.value
					}
				})
			})
		})
	}
}

func BenchmarkMaps(b *testing.B) {
	number, text := keyPatterns["random"], textPatterns["random"]
	for _, name := range slices.Sorted(maps.Keys(keyPatterns)) {
		benchmarkMaps(b, name, keyPatterns[name], text, func(k int64, v int32) { sink += uint64(k) + uint64(v) })
	}
	for _, name := range []string{"random", "numbered", "prefixed"} {
		benchmarkMaps(b, name, number, textPatterns[name], func(k, v string) { sink += uint64(len(k) + len(v)) })
	}
	benchmarkMaps(b, "random", number, text, func(k uint16, v float64) { sink += uint64(k) + uint64(v) })
	benchmarkMaps(b, "random", number, text, func(k uint32, v point) { sink += uint64(k) + uint64(v.Z) })
	benchmarkMaps(b, "random", number, text, func(k string, v labelled) { sink += uint64(len(k) + len(v.Label)) })
}
