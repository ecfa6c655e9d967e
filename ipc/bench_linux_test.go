package ipc

import "testing"

func benchmarkVariable[T any](b *testing.B) {
	v, value := open[T](b, b.TempDir()), new(T)
	must(b, v.Write(value))
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			if err := v.Write(value); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			if err := v.Read(value); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkVariable(b *testing.B) {
	b.Run("64B", benchmarkVariable[[64]byte])
	b.Run("64KiB", benchmarkVariable[[64 << 10]byte])
	b.Run("converted", benchmarkVariable[padded])
}
