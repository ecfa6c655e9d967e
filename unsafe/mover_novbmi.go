//go:build !amd64 || purego

package unsafe

const hasPermutes = false

func permuteVector(*shuffler, Pointer, Pointer, int) bool { panic("unsafe: no AVX-512 kernel") }

func permuteRow(*shuffler, Pointer, Pointer, int, int) bool { panic("unsafe: no AVX-512 kernel") }
