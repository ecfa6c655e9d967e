//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each step, and then each probe, has a loop of its own over the batches.
//
// Offsets count from the last batch, so that they rise to zero.
//
//	R13      the step or probe            R15      how many are left
//	SI       the last batch of src        AX       the offset in src
//	DX       where the first lane goes    R12      from there to the second
//	BX, R14  the strides of src and dst   DI, CX   dst and -srcLast
//	R8, R9   window A of each lane, in the last batch; R10 and R11 are B
//	Y7       not zero once anything was invalid

// NEXT_SRC goes to the next batch or to done, but falls through if the next is the last
// and overlaps this one. NEXT does the rest.
#define NEXT_SRC(loop, done) \
	ADDQ BX, AX; \
	JLE  loop;   \
	CMPQ AX, BX; \
	JEQ  done;   \
	XORL AX, AX

#define NEXT(loop, done) NEXT_WITH(step_dst, loop, done)

#define NEXT_WITH(field, loop, done) \
	ADDQ R14, DX;            \
	NEXT_SRC(loop, done);    \
	MOVQ dstLast+24(FP), DX; \
	ADDQ field(R13), DX;     \
	ADDQ DI, DX;             \
	JMP  loop

#define STORE \
	VMOVDQU      X0, (DX); \
	VEXTRACTI128 $1, Y0, (DX)(R12*1)

// PICK_A fills Y0 from window A, and PICK_B adds window B.
#define PICK_A \
	VMOVDQU     (R8)(AX*1), X0;         \
	VINSERTI128 $1, (R9)(AX*1), Y0, Y0; \
	VPSHUFB     Y2, Y0, Y0

#define PICK_B \
	VMOVDQU     (R10)(AX*1), X1;         \
	VINSERTI128 $1, (R11)(AX*1), Y1, Y1; \
	VPSHUFB     Y3, Y1, Y1;              \
	VPOR        Y1, Y0, Y0

#define PREPARE_B \
	MOVQ    step_srcB(R13), R10;   \
	MOVQ    step_srcB+8(R13), R11; \
	ADDQ    SI, R10;               \
	ADDQ    SI, R11;               \
	VMOVDQU step_pickB(R13), Y3

// LIMIT applies clamp and floor to Y0. Y6 keeps the largest value of each byte.
#define LIMIT \
	VPMAXUB  Y0, Y6, Y6; \
	VPCMPGTB Y0, Y5, Y1; \
	VPMINUB  Y4, Y0, Y0; \
	VPOR     Y1, Y0, Y0

#define PREPARE_LIMIT \
	VMOVDQU step_clamp(R13), Y4; \
	VMOVDQU step_floor(R13), Y5; \
	VPXOR   X6, X6, X6

// LOAD_SHORT fills the lanes of y from two windows of 8, 4, 2 or 1 bytes. x is its first lane.
#define LOAD_SHORT(size, first, second, x, y) \
	CMPB         size, $4;            \
	JLE          4(PC);               \
	VMOVQ        (first)(AX*1), x;    \
	VMOVQ        (second)(AX*1), X14; \
	JMP          12(PC);              \
	JLT          4(PC);               \
	VMOVD        (first)(AX*1), x;    \
	VMOVD        (second)(AX*1), X14; \
	JMP          8(PC);               \
	CMPB         size, $2;            \
	JLT          4(PC);               \
	VPBROADCASTW (first)(AX*1), x;    \
	VPBROADCASTW (second)(AX*1), X14; \
	JMP          3(PC);               \
	VPBROADCASTB (first)(AX*1), x;    \
	VPBROADCASTB (second)(AX*1), X14; \
	VINSERTI128  $1, X14, y, y

// RANGE leaves value-low in Y1, for the fields in Y0. Y6 keeps the bits of both differences.
#define RANGE \
	VPXOR  Y3, Y0, Y0; \
	VPSUBQ Y4, Y0, Y1; \
	VPSUBQ Y0, Y5, Y0; \
	VPOR   Y1, Y0, Y0; \
	VPOR   Y0, Y6, Y6

// func shuffleVector(s *shuffler, dst, src Pointer, dstLast, srcLast int) bool
TEXT ·shuffleVector(SB), NOSPLIT, $0-41
	MOVQ  s+0(FP), R12
	MOVQ  dst+8(FP), DI
	MOVQ  src+16(FP), SI
	MOVQ  srcLast+32(FP), CX
	MOVQ  shuffler_steps(R12), R13
	MOVQ  shuffler_steps+8(R12), R15
	MOVQ  shuffler_dstStride(R12), R14
	MOVQ  shuffler_srcStride(R12), BX
	ADDQ  CX, SI
	NEGQ  CX
	TESTQ R15, R15
	JZ    permutes
	VPXOR X7, X7, X7

step:
	MOVQ    CX, AX
	MOVQ    step_srcA(R13), R8
	MOVQ    step_srcA+8(R13), R9
	MOVQ    step_dst(R13), DX
	MOVQ    step_dst+8(R13), R12
	SUBQ    DX, R12
	ADDQ    SI, R8
	ADDQ    SI, R9
	ADDQ    DI, DX
	VMOVDQU step_pickA(R13), Y2
	CMPB    step_needs(R13), $const_needsWindowB
	JA      limited
	JEQ     twoWindows
	CMPB    step_isWhole(R13), $0
	JEQ     plain

whole:
	VMOVDQU (R8)(AX*1), Y0
	VPSHUFB Y2, Y0, Y0
	VMOVDQU Y0, (DX)
	NEXT(whole, nextStep)

plain:
	PICK_A
	STORE
	NEXT(plain, nextStep)

twoWindows:
	PREPARE_B

plainTwo:
	PICK_A
	PICK_B
	STORE
	NEXT(plainTwo, nextStep)

limited:
	PREPARE_LIMIT
	CMPB step_needs(R13), $const_needsLimits
	JNE  limitedTwoWindows

limitedOne:
	PICK_A
	LIMIT
	STORE
	NEXT(limitedOne, checkLegal)

limitedTwoWindows:
	PREPARE_B
	CMPB step_needs(R13), $const_needsAnyLength
	JAE  anyLength

limitedTwo:
	PICK_A
	PICK_B
	LIMIT
	STORE
	NEXT(limitedTwo, checkLegal)

anyLength:
	CMPB  step_loadSize(R13), $const_vectorSize
	JNE   shortStep
	PICK_A
	TESTB $const_needsWindowB, step_needs(R13)
	JNZ   anyWindowB

picked:
	LIMIT
	VEXTRACTI128 $1, Y0, X1
	CMPB         step_storeSize(R13), $4
	JBE          store4
	CMPB         step_storeSize(R13), $8
	JNE          store16
	VMOVQ        X0, (DX)
	VMOVQ        X1, (DX)(R12*1)
	NEXT(anyLength, checkLegal)

store16:
	STORE
	NEXT(anyLength, checkLegal)

store4:
	JB    store2
	VMOVD X0, (DX)
	VMOVD X1, (DX)(R12*1)
	NEXT(anyLength, checkLegal)

store2:
	CMPB    step_storeSize(R13), $2
	JB      store1
	VPEXTRW $0, X0, (DX)
	VPEXTRW $0, X1, (DX)(R12*1)
	NEXT(anyLength, checkLegal)

store1:
	VPEXTRB $0, X0, (DX)
	VPEXTRB $0, X1, (DX)(R12*1)
	NEXT(anyLength, checkLegal)

anyWindowB:
	PICK_B
	JMP picked

shortStep:
	LOAD_SHORT(step_loadSize(R13), R8, R9, X0, Y0)
	LOAD_SHORT(step_loadSize(R13), R10, R11, X1, Y1)
	VPSHUFB Y2, Y0, Y0
	VPSHUFB Y3, Y1, Y1
	VPOR    Y1, Y0, Y0
	JMP     picked

checkLegal:
	VPSUBUSB step_legal(R13), Y6, Y6
	VPOR     Y6, Y7, Y7

nextStep:
	ADDQ $step__size, R13
	DECQ R15
	JNZ  step

	MOVQ  s+0(FP), R12
	MOVQ  shuffler_probes+8(R12), R15
	TESTQ R15, R15
	JNZ   probes

done:
	VPTEST Y7, Y7
	SETEQ  ret+40(FP)
	VZEROUPPER
	RET

probes:
	MOVQ shuffler_probes(R12), R13

probe:
	MOVQ    CX, AX
	MOVQ    probe_src(R13), R8
	MOVQ    probe_src+8(R13), R9
	ADDQ    SI, R8
	ADDQ    SI, R9
	VMOVDQU probe_pick(R13), Y2
	VMOVDQU probe_flip(R13), Y3
	VMOVDQU probe_low(R13), Y4
	VMOVDQU probe_high(R13), Y5
	VPXOR   X6, X6, X6
	CMPB    probe_hasGaps(R13), $0
	JNE     anyProbe
	CMPB    probe_loadSize(R13), $const_vectorSize
	JNE     anyProbe

rangeOnly:
	PICK_A
	RANGE
	NEXT_SRC(rangeOnly, nextProbe)
	JMP rangeOnly

anyProbe:
	VMOVDQU      probe_gaps(R13), Y8
	VMOVDQU      probe_gaps+32(R13), Y9
	VPBROADCASTQ bitOfIndex<>(SB), Y10
	VPBROADCASTQ topBits<>(SB), Y11
	VPXOR        X12, X12, X12          // not zero in a byte that was in a gap

rangeAndGaps:
	CMPB        probe_loadSize(R13), $const_vectorSize
	JNE         shortProbe
	VMOVDQU     (R8)(AX*1), X0
	VINSERTI128 $1, (R9)(AX*1), Y0, Y0

probeLoaded:
	VPSHUFB Y2, Y0, Y0
	RANGE

	// A shuffle takes the low four bits of an index, and gives zero if its top bit is set.
	VPXOR   Y11, Y1, Y0
	VPSHUFB Y1, Y8, Y13
	VPSHUFB Y0, Y9, Y0
	VPOR    Y13, Y0, Y0
	VPSRLW  $4, Y1, Y1
	VPANDN  Y1, Y11, Y1
	VPSHUFB Y1, Y10, Y1
	VPAND   Y1, Y0, Y0
	VPOR    Y0, Y12, Y12
	NEXT_SRC(rangeAndGaps, checkGaps)
	JMP rangeAndGaps

shortProbe:
	LOAD_SHORT(probe_loadSize(R13), R8, R9, X0, Y0)
	JMP probeLoaded

checkGaps:
	VPAND probe_enums(R13), Y12, Y12
	VPOR  Y12, Y7, Y7

nextProbe:
	VPAND probe_tops(R13), Y6, Y6
	VPOR  Y6, Y7, Y7
	ADDQ  $probe__size, R13
	DECQ  R15
	JNZ   probe
	JMP   done

	// Masked bytes are never touched, and cannot fault. Registers from Z16 up need no VZEROUPPER.
permutes:
	MOVQ shuffler_permutes(R12), R13
	MOVQ shuffler_permutes+8(R12), R15
	XORL R12, R12                      // not zero once any byte was illegal

permute:
	MOVQ      CX, AX
	MOVQ      permute_src(R13), R8
	MOVQ      permute_dst(R13), DX
	ADDQ      SI, R8
	ADDQ      DI, DX
	KMOVQ     permute_load(R13), K1
	KMOVQ     permute_store(R13), K2
	VMOVDQU64 permute_pick(R13), Z17
	VMOVDQU64 permute_clamp(R13), Z18
	VPXORQ    Z19, Z19, Z19           // the largest value of each byte

permuteBatch:
	VMOVDQU8.Z (R8)(AX*1), K1, Z16
	VPERMB     Z16, Z17, Z16
	VPMAXUB    Z16, Z19, Z19
	VPMINUB    Z18, Z16, Z16
	VMOVDQU8   Z16, K2, (DX)
	NEXT_WITH(permute_dst, permuteBatch, nextPermute)

nextPermute:
	VPCMPUB $6, permute_legal(R13), Z19, K1 // greater than
	KMOVQ   K1, AX
	ORQ     AX, R12
	ADDQ    $permute__size, R13
	DECQ    R15
	JNZ     permute
	TESTQ   R12, R12
	SETEQ   ret+40(FP)
	RET

DATA  bitOfIndex<>(SB)/8, $0x8040201008040201
GLOBL bitOfIndex<>(SB), RODATA|NOPTR, $8

DATA  topBits<>(SB)/8, $0x8080808080808080
GLOBL topBits<>(SB), RODATA|NOPTR, $8
