//go:build !purego

#include "textflag.h"

// func onStack(p Pointer) bool
TEXT ·onStack(SB), NOSPLIT, $0-9
	MOVQ  (TLS), AX
	MOVQ  0(AX), BX // the stack's low end
	MOVQ  8(AX), CX
	SUBQ  BX, CX    // its size
	MOVQ  p+0(FP), DX
	SUBQ  BX, DX
	CMPQ  DX, CX
	SETCS DX
	MOVQ  SP, AX
	SUBQ  BX, AX
	CMPQ  AX, CX
	SETCC AX
	ORB   AX, DX
	MOVB  DX, ret+8(FP)
	RET
