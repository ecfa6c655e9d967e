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

// func CopyText(dst, src Pointer, n int) (hasNUL bool)
//
// The first and the last vector may overlap those between, whose stores are aligned.
// Y0 keeps the least value of each byte.
TEXT ·CopyText(SB), NOSPLIT, $0-25
	CMPB    ·hasVectors(SB), $0
	JEQ     portable
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    n+16(FP), CX
	VMOVDQU (SI), Y0
	VMOVDQU -32(SI)(CX*1), Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, -32(DI)(CX*1)
	VPMINUB Y1, Y0, Y0
	SUBQ    $64, CX           // the offset of the last two vectors
	JLE     done
	MOVQ    DI, AX
	NOTQ    AX
	ANDQ    $31, AX
	INCQ    AX                // and of dst's next multiple of 32
	CMPQ    AX, CX
	JGE     last

	PCALIGN $32

pair:
	VMOVDQU (SI)(AX*1), Y1
	VMOVDQU 32(SI)(AX*1), Y2
	VMOVDQA Y1, (DI)(AX*1)
	VMOVDQA Y2, 32(DI)(AX*1)
	VPMINUB Y2, Y1, Y1
	VPMINUB Y1, Y0, Y0
	ADDQ    $64, AX
	CMPQ    AX, CX
	JLT     pair

last:
	VMOVDQU (SI)(CX*1), Y1
	VMOVDQU Y1, (DI)(CX*1)
	VPMINUB Y1, Y0, Y0

done:
	VPXOR    X1, X1, X1
	VPCMPEQB Y1, Y0, Y0
	VPTEST   Y0, Y0
	SETNE    hasNUL+24(FP)
	VZEROUPPER
	RET

portable:
	JMP ·copyTextPortable(SB)
