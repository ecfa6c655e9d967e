//go:build !purego

#include "textflag.h"

// func stringMove(dst, src Pointer, n int)
TEXT ·stringMove(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	REP; MOVSB
	RET

// func wideCopy(dst, src Pointer, n int)
//
// Stores that straddle cache lines are slow, so all but the first and last are aligned.
// Registers from Z16 up need no VZEROUPPER.
TEXT ·wideCopy(SB), NOSPLIT, $0-24
	MOVQ      dst+0(FP), DI
	MOVQ      src+8(FP), SI
	MOVQ      n+16(FP), CX
	VMOVDQU64 (SI), Z16
	VMOVDQU64 Z16, (DI)
	MOVQ      DI, AX
	NOTQ      AX
	ANDQ      $63, AX
	INCQ      AX        // the offset of dst's next cache line
	SUBQ      $128, CX  // and of the last two vectors
	CMPQ      AX, CX
	JGE       last

	PCALIGN $32

pair:
	VMOVDQU64 (SI)(AX*1), Z16
	VMOVDQU64 64(SI)(AX*1), Z17
	VMOVDQA64 Z16, (DI)(AX*1)
	VMOVDQA64 Z17, 64(DI)(AX*1)
	SUBQ      $-128, AX
	CMPQ      AX, CX
	JLT       pair

last:
	VMOVDQU64 (SI)(CX*1), Z16
	VMOVDQU64 64(SI)(CX*1), Z17
	VMOVDQU64 Z16, (DI)(CX*1)
	VMOVDQU64 Z17, 64(DI)(CX*1)
	RET
