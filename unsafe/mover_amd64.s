//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// GATHER turns the windows in X0 and X1 into the bytes to store, in X0. X6 keeps
// the largest value of each byte.
#define GATHER \
	VPSHUFB X2, X0, X0; \
	VPSHUFB X3, X1, X1; \
	VPOR    X1, X0, X0; \
	VPMAXUB X0, X6, X6; \
	VPMINUB X4, X0, X0

// NEXT moves to the next record, or falls through after the last.
#define NEXT(loop) \
	ADDQ R11, AX; \
	ADDQ R10, DX; \
	DECQ CX;      \
	JNZ  loop

// func shuffleVector(s *shuffler, dst, src Pointer, n int) bool
TEXT ·shuffleVector(SB), NOSPLIT, $0-33
	MOVQ  s+0(FP), R12
	MOVQ  dst+8(FP), DI
	MOVQ  src+16(FP), SI
	MOVQ  shuffler_steps(R12), R8
	MOVQ  shuffler_steps+8(R12), R9
	MOVQ  shuffler_dstStride(R12), R10
	MOVQ  shuffler_srcStride(R12), R11
	VPXOR X7, X7, X7                   // by how much any byte was illegal

step:
	MOVQ    n+24(FP), CX
	MOVQ    step_srcA(R8), AX
	MOVQ    step_dst(R8), DX
	ADDQ    SI, AX
	ADDQ    DI, DX
	VMOVDQU step_pickA(R8), X2
	CMPB    step_form(R8), $const_simpleStep
	JNE     twoWindows

simple:
	VMOVDQU (AX), X0
	VPSHUFB X2, X0, X0
	VMOVDQU X0, (DX)
	NEXT(simple)

nextStep:
	ADDQ   $step__size, R8
	DECQ   R9
	JNZ    step
	VPTEST X7, X7
	SETEQ  ret+32(FP)
	RET

twoWindows:
	MOVQ    step_srcB(R8), BX
	SUBQ    step_srcA(R8), BX
	VMOVDQU step_pickB(R8), X3
	VMOVDQU step_clamp(R8), X4
	VPXOR   X6, X6, X6
	CMPB    step_form(R8), $const_wideStep
	JNE     narrow

wide:
	VMOVDQU (AX), X0
	VMOVDQU (AX)(BX*1), X1
	GATHER
	VMOVDQU X0, (DX)
	NEXT(wide)

check:
	VPSUBUSB step_legal(R8), X6, X6
	VPOR     X6, X7, X7
	JMP      nextStep

narrow:
	CMPQ    shuffler_loadSize(R12), $8
	JBE     load8
	VMOVDQU (AX), X0
	VMOVDQU (AX)(BX*1), X1

loaded:
	GATHER
	CMPB  step_storeSize(R8), $8
	JNE   notStore8
	VMOVQ X0, (DX)

stored:
	NEXT(narrow)
	JMP check

load8:
	JB    load4
	VMOVQ (AX), X0
	VMOVQ (AX)(BX*1), X1
	JMP   loaded

load4:
	VMOVD (AX), X0
	VMOVD (AX)(BX*1), X1
	JMP   loaded

notStore8:
	JA    store16
	CMPB  step_storeSize(R8), $2
	JBE   store2
	VMOVD X0, (DX)
	JMP   stored

store16:
	VMOVDQU X0, (DX)
	JMP     stored

store2:
	JB      store1
	VPEXTRW $0, X0, (DX)
	JMP     stored

store1:
	VPEXTRB $0, X0, (DX)
	JMP     stored

// LOAD_PERMUTE prepares PERMUTE for the permute at R8. Z19 keeps the largest value of each byte.
#define LOAD_PERMUTE \
	KMOVQ     permute_load(R8), K1;   \
	KMOVQ     permute_store(R8), K2;  \
	VMOVDQU64 permute_pick(R8), Z17;  \
	VMOVDQU64 permute_clamp(R8), Z18; \
	VPXORQ    Z19, Z19, Z19

// PERMUTE converts the bytes at AX to those at DX.
#define PERMUTE \
	VMOVDQU8.Z (AX), K1, Z16; \
	VPERMB     Z16, Z17, Z16; \
	VPMAXUB    Z16, Z19, Z19; \
	VPMINUB    Z18, Z16, Z16; \
	VMOVDQU8   Z16, K2, (DX)

// func permuteVector(s *shuffler, dst, src Pointer, n int) bool
//
// Masked bytes are never touched, and cannot fault. Registers from Z16 up need
// no VZEROUPPER.
TEXT ·permuteVector(SB), NOSPLIT, $0-33
	MOVQ s+0(FP), R12
	MOVQ dst+8(FP), DI
	MOVQ src+16(FP), SI
	MOVQ shuffler_permutes(R12), R8
	MOVQ shuffler_permutes+8(R12), R9
	MOVQ shuffler_dstStride(R12), R10
	MOVQ shuffler_srcStride(R12), R11
	XORL R13, R13                     // not zero once any byte was illegal

step:
	MOVQ      n+24(FP), CX
	MOVQ      permute_src(R8), AX
	MOVQ      permute_dst(R8), DX
	ADDQ      SI, AX
	ADDQ      DI, DX
	LOAD_PERMUTE

record:
	PERMUTE
	NEXT(record)

	VPCMPUB $6, permute_legal(R8), Z19, K1 // greater than
	KMOVQ   K1, AX
	ORQ     AX, R13
	ADDQ    $permute__size, R8
	DECQ    R9
	JNZ     step
	TESTQ   R13, R13
	SETEQ   ret+32(FP)
	RET

// func permuteRow(s *shuffler, dst, src Pointer, dstSize, srcSize int) bool
TEXT ·permuteRow(SB), NOSPLIT, $0-41
	MOVQ s+0(FP), R12
	MOVQ dst+8(FP), DX
	MOVQ src+16(FP), AX
	MOVQ dstSize+24(FP), DI
	MOVQ srcSize+32(FP), SI
	MOVQ shuffler_permutes(R12), R8
	MOVQ shuffler_dstStride(R12), R10
	MOVQ shuffler_srcStride(R12), R11
	LOAD_PERMUTE
	ADDQ AX, SI                       // the ends
	ADDQ DX, DI
	MOVQ DI, CX
	SUBQ R10, CX                      // from here on, a batch is the last
	JMP  test

	PCALIGN $32

batch:
	PERMUTE
	ADDQ R11, AX
	ADDQ R10, DX

test:
	CMPQ DX, CX
	JB   batch

	SUBQ     AX, SI
	SUBQ     DX, DI
	BZHIQ    SI, permute_load(R8), SI
	BZHIQ    DI, permute_store(R8), DI
	KMOVQ    SI, K1
	KMOVQ    DI, K2
	PERMUTE
	VPCMPUB  $6, permute_legal(R8), Z19, K1 // greater than
	KORTESTQ K1, K1
	SETEQ    ret+40(FP)
	RET
