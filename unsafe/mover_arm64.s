//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each step, and then each probe, has a loop of its own over the batches. Every load and
// store moves its pointer on by a stride. The two lanes are in neighbouring registers.
//
//	R0        the shuffler                R2, R1    src and dst
//	R8        the step or probe           R9        how many are left
//	R4, R5    window A of each lane       R6, R7    window B
//	R19, R20  where each lane goes        R12       loadSize
//	R21, R22  the offsets in src and dst, which count from the last batch and rise to zero
//	R3, R15   where those start           R11, R10  their strides
//	V31       not zero once anything was invalid

// NEXT goes to the next batch, which may be the overlapping last, or else to done.
#define NEXT(loop, done) \
	ADD  R10, R22; \
	ADDS R11, R21; \
	BLE  loop;     \
	CMP  R11, R21; \
	BEQ  done;     \
	SUB  R21, R4;  \
	SUB  R21, R5;  \
	SUB  R21, R6;  \
	SUB  R21, R7;  \
	SUB  R22, R19; \
	SUB  R22, R20; \
	MOVD ZR, R21;  \
	B    loop

// CONSTANT loads a register of the step or probe.
#define CONSTANT(field, f0, f1) \
	FLDPQ field(R8), (f0, f1)

// POINTERS adds base to a pair of its offsets.
#define POINTERS(field, base, r0, r1) \
	LDP field(R8), (r0, r1); \
	ADD base, r0;            \
	ADD base, r1

#define LOAD(r0, r1, v0, v1) \
	VLD1.P (r0)(R11), [v0.B16]; \
	VLD1.P (r1)(R11), [v1.B16]

// LOAD_SHORT is LOAD for windows of 8, 4, 2 or 1 bytes.
#define LOAD_SHORT(r0, r1, v0, v1) \
	TBZ    $3, R12, 4(PC);     \
	VLD1.P (r0)(R11), v0.D[0]; \
	VLD1.P (r1)(R11), v1.D[0]; \
	B      11(PC);             \
	TBZ    $2, R12, 4(PC);     \
	VLD1.P (r0)(R11), v0.S[0]; \
	VLD1.P (r1)(R11), v1.S[0]; \
	B      7(PC);              \
	TBZ    $1, R12, 4(PC);     \
	VLD1.P (r0)(R11), v0.H[0]; \
	VLD1.P (r1)(R11), v1.H[0]; \
	B      3(PC);              \
	VLD1.P (r0)(R11), v0.B[0]; \
	VLD1.P (r1)(R11), v1.B[0]

// PICK_A shuffles the windows in V0 and V1, and PICK_B adds those in V2 and V3.
#define PICK_A \
	VTBL V4.B16, [V0.B16], V0.B16; \
	VTBL V5.B16, [V1.B16], V1.B16

#define PICK_B \
	VTBL V6.B16, [V2.B16], V2.B16; \
	VTBL V7.B16, [V3.B16], V3.B16; \
	VORR V2.B16, V0.B16, V0.B16;   \
	VORR V3.B16, V1.B16, V1.B16

// LIMIT applies clamp and floor to the lane v, and keeps the largest value of each byte in most.
#define LIMIT(v, clamp, floor, most) \
	VUMAX v.B16, most.B16, most.B16; \
	VCMGT v.B16, floor.B16, V2.B16;  \
	VUMIN clamp.B16, v.B16, v.B16;   \
	VORR  V2.B16, v.B16, v.B16

#define STORE \
	VST1.P [V0.B16], (R19)(R10); \
	VST1.P [V1.B16], (R20)(R10)

#define STORE_SHORT(width) \
	VST1.P V0.width[0], (R19)(R10); \
	VST1.P V1.width[0], (R20)(R10)

// RANGE checks the fields of the lane v, and leaves value-low there.
#define RANGE(v, flip, low, high, tops) \
	VEOR flip.B16, v.B16, v.B16;   \
	VSUB v.D2, high.D2, V2.D2;     \
	VSUB low.D2, v.D2, v.D2;       \
	VORR v.B16, V2.B16, V2.B16;    \
	VAND tops.B16, V2.B16, V2.B16; \
	VORR V2.B16, V31.B16, V31.B16

// GAPS looks up each byte of v in the table of two registers. V28 holds sevens, and
// enums has ones in the bytes that count.
#define GAPS(v, table0, table1, enums) \
	VUSHR $4, v.B16, V2.B16;                      \
	VUSHR $7, v.B16, V3.B16;                      \
	VSLI  $4, V3.B16, v.B16;                      \
	VTBL  v.B16, [table0.B16, table1.B16], v.B16; \
	VAND  V28.B16, V2.B16, V2.B16;                \
	VUSHL V2.B16, enums.B16, V2.B16;              \
	VAND  v.B16, V2.B16, V2.B16;                  \
	VORR  V2.B16, V31.B16, V31.B16

// func shuffleVector(s *shuffler, dst, src Pointer, dstLast, srcLast int) bool
TEXT ·shuffleVector(SB), NOSPLIT, $0-41
	MOVD s+0(FP), R0
	MOVD dst+8(FP), R1
	MOVD src+16(FP), R2
	MOVD dstLast+24(FP), R15
	MOVD srcLast+32(FP), R3
	NEG  R15, R15
	NEG  R3, R3
	LDP  shuffler_steps(R0), (R8, R9)
	MOVD shuffler_dstStride(R0), R10
	MOVD shuffler_srcStride(R0), R11
	MOVD shuffler_loadSize(R0), R12
	VEOR V31.B16, V31.B16, V31.B16

step:
	MOVD  R3, R21
	MOVD  R15, R22
	POINTERS(step_srcA, R2, R4, R5)
	POINTERS(step_dst, R1, R19, R20)
	CONSTANT(step_pickA, F4, F5)
	MOVBU step_needs(R8), R13
	CBNZ  R13, twoWindows

plain:
	LOAD(R4, R5, V0, V1)
	PICK_A
	STORE
	NEXT(plain, nextStep)

twoWindows:
	POINTERS(step_srcB, R2, R6, R7)
	CONSTANT(step_pickB, F6, F7)
	CMP $const_needsWindowB, R13
	BNE limited

plainTwo:
	LOAD(R4, R5, V0, V1)
	LOAD(R6, R7, V2, V3)
	PICK_A
	PICK_B
	STORE
	NEXT(plainTwo, nextStep)

limited:
	CONSTANT(step_clamp, F16, F17)
	CONSTANT(step_floor, F18, F19)
	CONSTANT(step_legal, F20, F21)
	VMOV  V20.B16, V22.B16
	VMOV  V21.B16, V23.B16
	MOVBU step_storeSize(R8), R14
	CMP   $const_needsLimits, R13
	BNE   anyLength

limitedOne:
	LOAD(R4, R5, V0, V1)
	PICK_A
	LIMIT(V0, V16, V18, V22)
	LIMIT(V1, V17, V19, V23)
	STORE
	NEXT(limitedOne, checkLegal)

anyLength:
	TBZ $4, R12, shortStep
	LOAD(R4, R5, V0, V1)
	LOAD(R6, R7, V2, V3)

stepLoaded:
	PICK_A
	PICK_B
	LIMIT(V0, V16, V18, V22)
	LIMIT(V1, V17, V19, V23)
	TBZ $4, R14, store8
	STORE
	NEXT(anyLength, checkLegal)

store8:
	TBZ $3, R14, store4
	STORE_SHORT(D)
	NEXT(anyLength, checkLegal)

store4:
	TBZ $2, R14, store2
	STORE_SHORT(S)
	NEXT(anyLength, checkLegal)

store2:
	TBZ $1, R14, store1
	STORE_SHORT(H)
	NEXT(anyLength, checkLegal)

store1:
	STORE_SHORT(B)
	NEXT(anyLength, checkLegal)

shortStep:
	LOAD_SHORT(R4, R5, V0, V1)
	LOAD_SHORT(R6, R7, V2, V3)
	B stepLoaded

checkLegal:
	VEOR V20.B16, V22.B16, V22.B16
	VEOR V21.B16, V23.B16, V23.B16
	VORR V22.B16, V31.B16, V31.B16
	VORR V23.B16, V31.B16, V31.B16

nextStep:
	ADD  $step__size, R8
	SUBS $1, R9
	BNE  step

	LDP   shuffler_probes(R0), (R8, R9)
	CBZ   R9, done
	VMOVI $7, V28.B16

probe:
	MOVD  R3, R21
	POINTERS(probe_src, R2, R4, R5)
	CONSTANT(probe_pick, F4, F5)
	CONSTANT(probe_flip, F6, F7)
	CONSTANT(probe_low, F16, F17)
	CONSTANT(probe_high, F18, F19)
	CONSTANT(probe_tops, F20, F21)
	MOVBU probe_hasGaps(R8), R13
	CBZ   R13, probeBatch
	CONSTANT(probe_enums, F22, F23)
	CONSTANT(probe_gaps, F24, F26)
	CONSTANT((probe_gaps+32), F25, F27)
	VUSHR $7, V22.B16, V22.B16
	VUSHR $7, V23.B16, V23.B16

probeBatch:
	TBZ $4, R12, shortProbe
	LOAD(R4, R5, V0, V1)

probeLoaded:
	PICK_A
	RANGE(V0, V6, V16, V18, V20)
	RANGE(V1, V7, V17, V19, V21)
	CBNZ R13, gaps
	NEXT(probeBatch, nextProbe)

gaps:
	GAPS(V0, V24, V25, V22)
	GAPS(V1, V26, V27, V23)
	NEXT(probeBatch, nextProbe)

shortProbe:
	LOAD_SHORT(R4, R5, V0, V1)
	B probeLoaded

nextProbe:
	ADD  $probe__size, R8
	SUBS $1, R9
	BNE  probe

done:
	VMOV V31.D[0], R4
	VMOV V31.D[1], R5
	ORR  R5, R4
	CMP  $0, R4
	CSET EQ, R4
	MOVB R4, ret+40(FP)
	RET
