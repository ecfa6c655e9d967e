//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// GATHER turns the windows in V0 and V1 into the bytes to store, in V0. V6 keeps
// the largest value of each byte.
#define GATHER \
	VTBL  V2.B16, [V0.B16], V0.B16; \
	VTBL  V3.B16, [V1.B16], V1.B16; \
	VORR  V1.B16, V0.B16, V0.B16;   \
	VUMAX V0.B16, V6.B16, V6.B16;   \
	VUMIN V4.B16, V0.B16, V0.B16

// NEXT moves to the next record, or falls through after the last.
#define NEXT(loop) \
	ADD  R11, R4; \
	ADD  R11, R5; \
	ADD  R10, R6; \
	SUBS $1, R7;  \
	BNE  loop

// func shuffleVector(s *shuffler, dst, src Pointer, n int) bool
TEXT ·shuffleVector(SB), NOSPLIT, $0-33
	MOVD s+0(FP), R0
	MOVD dst+8(FP), R1
	MOVD src+16(FP), R2
	MOVD n+24(FP), R3
	MOVD shuffler_steps(R0), R8
	MOVD (shuffler_steps+8)(R0), R9
	MOVD shuffler_dstStride(R0), R10
	MOVD shuffler_srcStride(R0), R11
	MOVD shuffler_loadSize(R0), R12
	VEOR V7.B16, V7.B16, V7.B16      // not zero once any byte was illegal

step:
	MOVD  R3, R7
	MOVD  step_srcA(R8), R4
	MOVD  step_dst(R8), R6
	ADD   R2, R4
	ADD   R1, R6
	FMOVQ step_pickA(R8), F2
	MOVBU step_form(R8), R13
	CMP   $const_simpleStep, R13
	BNE   twoWindows

simple:
	VLD1.P (R4)(R11), [V0.B16]
	VTBL   V2.B16, [V0.B16], V0.B16
	VST1.P [V0.B16], (R6)(R10)
	SUBS   $1, R7
	BNE    simple

nextStep:
	ADD  $step__size, R8
	SUBS $1, R9
	BNE  step
	VMOV V7.D[0], R4
	VMOV V7.D[1], R5
	ORR  R5, R4
	CMP  $0, R4
	CSET EQ, R4
	MOVB R4, ret+32(FP)
	RET

twoWindows:
	MOVD  step_srcB(R8), R5
	ADD   R2, R5
	FMOVQ step_pickB(R8), F3
	FMOVQ step_clamp(R8), F4
	FMOVQ step_legal(R8), F5
	VMOV  V5.B16, V6.B16
	MOVBU step_storeSize(R8), R14
	CMP   $const_wideStep, R13
	BNE   narrow

wide:
	FMOVQ (R4), F0
	FMOVQ (R5), F1
	GATHER
	FMOVQ F0, (R6)
	NEXT(wide)

check:
	VEOR V5.B16, V6.B16, V6.B16
	VORR V6.B16, V7.B16, V7.B16
	B    nextStep

narrow:
	CMP   $8, R12
	BLS   load8
	FMOVQ (R4), F0
	FMOVQ (R5), F1

loaded:
	GATHER
	CMP   $8, R14
	BNE   notStore8
	FMOVD F0, (R6)

stored:
	NEXT(narrow)
	B check

load8:
	BLO   load4
	FMOVD (R4), F0
	FMOVD (R5), F1
	B     loaded

load4:
	FMOVS (R4), F0
	FMOVS (R5), F1
	B     loaded

notStore8:
	BHI   store16
	CMP   $2, R14
	BLS   store2
	FMOVS F0, (R6)
	B     stored

store16:
	FMOVQ F0, (R6)
	B     stored

store2:
	BLO  store1
	VST1 V0.H[0], (R6)
	B    stored

store1:
	VST1 V0.B[0], (R6)
	B    stored
