//go:build !purego

#include "textflag.h"

// func CopyText(dst, src Pointer, n int) (hasNUL bool)
//
// The last two vectors may overlap those before them. V0 keeps the least value of each byte.
TEXT ·CopyText(SB), NOSPLIT, $0-25
	MOVD  dst+0(FP), R0
	MOVD  src+8(FP), R1
	MOVD  n+16(FP), R2
	SUB   $32, R2                // the bytes before the last two vectors
	ADD   R2, R0, R3
	ADD   R2, R1, R4
	VLD1  (R4), [V0.B16, V1.B16]
	VST1  [V0.B16, V1.B16], (R3)
	VUMIN V1.B16, V0.B16, V0.B16

pair:
	VLD1.P 32(R1), [V1.B16, V2.B16]
	VST1.P [V1.B16, V2.B16], 32(R0)
	VUMIN  V2.B16, V1.B16, V1.B16
	VUMIN  V1.B16, V0.B16, V0.B16
	SUBS   $32, R2
	BGT    pair

	VUMINV V0.B16, V0
	VMOV   V0.B[0], R4
	CMP    $0, R4
	CSET   EQ, R4
	MOVB   R4, hasNUL+24(FP)
	RET
