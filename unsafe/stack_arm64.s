//go:build !purego

#include "textflag.h"

// func onStack(p Pointer) bool
TEXT ·onStack(SB), NOSPLIT, $0-9
	MOVD 0(g), R1   // the stack's low end
	MOVD 8(g), R2
	SUB  R1, R2, R2 // its size
	MOVD p+0(FP), R3
	SUB  R1, R3, R3
	CMP  R2, R3
	CSET LO, R3
	MOVD RSP, R4
	SUB  R1, R4, R4
	CMP  R2, R4
	CSET HS, R4
	ORR  R4, R3, R3
	MOVB R3, ret+8(FP)
	RET
