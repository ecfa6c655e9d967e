// Package workload holds the messages that are timed, and the loops that pass
// them through the library.
package workload

import (
	"hash/fnv"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/cdr/cdr"
)

// Workload is a type and a rotation of its values.
type Workload struct {
	Name    string
	About   string
	Go      reflect.Type
	Options []cdr.Option
	// Rotation is the number of messages.
	Rotation int

	load func(opts []cdr.Option) (Batch, error)
}

// Load makes the messages, the same each time, and encodes them with the
// workload's options followed by these.
func (w Workload) Load(opts ...cdr.Option) (Batch, error) {
	return w.load(slices.Concat(w.Options, opts))
}

// All returns the workloads of every set.
func All() []Workload { return slices.Concat(Tuning, Fixed, Unseen) }

// Named returns the workloads with the given names.
func Named(names ...string) []Workload {
	all := All()
	found := make([]Workload, len(names))
	for i, name := range names {
		found[i] = all[slices.IndexFunc(all, func(w Workload) bool { return w.Name == name })]
	}
	return found
}

// rotating returns a workload of count messages, from a source seeded by its name.
func rotating[T any](name, about string, count int, message func(source) T) Workload {
	return Workload{Name: name, About: about, Go: reflect.TypeFor[T](), Rotation: count, load: func(opts []cdr.Option) (Batch, error) {
		seed := fnv.New64()
		_, _ = seed.Write([]byte(name))
		s := source{rand.New(rand.NewPCG(seed.Sum64(), 0))}
		return batchOf(exactly(count, func(int) T { return message(s) }), opts)
	}}
}

// single returns a workload that repeats one message.
func single[T any](name, about string, message func(source) T) Workload {
	return rotating(name, about, 1, message)
}

func (w Workload) with(opts ...cdr.Option) Workload {
	w.Options = opts
	return w
}
