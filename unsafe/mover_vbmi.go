//go:build amd64 && !purego

package unsafe

import "golang.org/x/sys/cpu"

// hasPermutes reports whether permuteVector may run.
var hasPermutes = hasVectors && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI

// permuteVector is shuffleVector for the permutes of s.
//
//go:noescape
func permuteVector(s *shuffler, dst, src Pointer, n int) bool
