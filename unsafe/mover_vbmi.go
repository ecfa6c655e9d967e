//go:build amd64 && !purego

package unsafe

import "golang.org/x/sys/cpu"

// hasPermutes reports whether permuteVector may run.
var hasPermutes = hasVectors && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI && cpu.X86.HasBMI2

// permuteVector is shuffleVector for the permutes of s.
//
//go:noescape
func permuteVector(s *shuffler, dst, src Pointer, n int) bool

// permuteRow runs the one permute of s, a batch of records, along whole records of these
// sizes in all. The last batch may be part of one.
//
//go:noescape
func permuteRow(s *shuffler, dst, src Pointer, dstSize, srcSize int) bool
