//go:build !purego

#include "textflag.h"

// func swapVector(dst, src Pointer, size, width int)
//
// The last vector may overlap the one before it. It is loaded first, so that
// dst may equal src.
TEXT ·swapVector(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ size+16(FP), CX
	MOVQ width+24(FP), AX
	LEAQ reversals<>(SB), BX
	BSFQ AX, AX
	SHLQ $4, AX
	CMPQ CX, $32
	JA   long

	VMOVDQU -16(BX)(AX*1), X0
	VMOVDQU (SI), X1
	VMOVDQU -16(SI)(CX*1), X2
	VPSHUFB X0, X1, X1
	VPSHUFB X0, X2, X2
	VMOVDQU X1, (DI)
	VMOVDQU X2, -16(DI)(CX*1)
	RET

long:
	VBROADCASTI128 -16(BX)(AX*1), Y0
	SUBQ           $32, CX           // offset of the last vector
	VMOVDQU        (SI)(CX*1), Y5
	VMOVDQU        (SI), Y6
	VPSHUFB        Y0, Y5, Y5
	VPSHUFB        Y0, Y6, Y6
	MOVQ           $32, AX
	CMPQ           CX, $128
	JB             test32

	// Stores that straddle cache lines are slow: start from dst's first multiple
	// of 32, unless that would split an element.
	LEAQ -128(CX), DX
	MOVQ width+24(FP), BX
	DECQ BX
	TESTQ BX, DI
	JNZ  test128
	MOVQ DI, BX
	ANDQ $31, BX
	SUBQ BX, AX
	JMP  test128

	PCALIGN $32

loop128:
	VMOVDQU (SI)(AX*1), Y1
	VMOVDQU 32(SI)(AX*1), Y2
	VMOVDQU 64(SI)(AX*1), Y3
	VMOVDQU 96(SI)(AX*1), Y4
	VPSHUFB Y0, Y1, Y1
	VPSHUFB Y0, Y2, Y2
	VPSHUFB Y0, Y3, Y3
	VPSHUFB Y0, Y4, Y4
	VMOVDQU Y1, (DI)(AX*1)
	VMOVDQU Y2, 32(DI)(AX*1)
	VMOVDQU Y3, 64(DI)(AX*1)
	VMOVDQU Y4, 96(DI)(AX*1)
	ADDQ    $128, AX

test128:
	CMPQ AX, DX
	JBE  loop128
	JMP  test32

loop32:
	VMOVDQU (SI)(AX*1), Y1
	VPSHUFB Y0, Y1, Y1
	VMOVDQU Y1, (DI)(AX*1)
	ADDQ    $32, AX

test32:
	CMPQ    AX, CX
	JB      loop32
	VMOVDQU Y6, (DI)
	VMOVDQU Y5, (DI)(CX*1)
	VZEROUPPER
	RET

// The shuffles that reverse elements of 2, 4, 8 and 16 bytes.
DATA  reversals<>+0(SB)/8, $0x0607040502030001
DATA  reversals<>+8(SB)/8, $0x0e0f0c0d0a0b0809
DATA  reversals<>+16(SB)/8, $0x0405060700010203
DATA  reversals<>+24(SB)/8, $0x0c0d0e0f08090a0b
DATA  reversals<>+32(SB)/8, $0x0001020304050607
DATA  reversals<>+40(SB)/8, $0x08090a0b0c0d0e0f
DATA  reversals<>+48(SB)/8, $0x08090a0b0c0d0e0f
DATA  reversals<>+56(SB)/8, $0x0001020304050607
GLOBL reversals<>(SB), RODATA|NOPTR, $64
