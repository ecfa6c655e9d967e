//go:build !purego

#include "textflag.h"

// func swapVector(dst, src Pointer, size, width int)
//
// The last vector may overlap the one before it. It is loaded first, so that
// dst may equal src.
TEXT ·swapVector(SB), NOSPLIT, $0-32
	MOVD dst+0(FP), R0
	MOVD src+8(FP), R1
	MOVD size+16(FP), R2
	MOVD width+24(FP), R3

	// Byte i of a reversed vector comes from byte i xor (width-1).
	VMOVQ $0x0706050403020100, $0x0f0e0d0c0b0a0908, V0
	SUB   $1, R3
	VDUP  R3, V1.B16
	VEOR  V1.B16, V0.B16, V0.B16

	SUB  $16, R2    // bytes before the last vector
	ADD  R2, R0, R4
	ADD  R2, R1, R5
	VLD1 (R5), [V5.B16]
	VTBL V0.B16, [V5.B16], V5.B16
	B    test64

loop64:
	VLD1.P 64(R1), [V1.B16, V2.B16, V3.B16, V4.B16]
	VTBL   V0.B16, [V1.B16], V1.B16
	VTBL   V0.B16, [V2.B16], V2.B16
	VTBL   V0.B16, [V3.B16], V3.B16
	VTBL   V0.B16, [V4.B16], V4.B16
	VST1.P [V1.B16, V2.B16, V3.B16, V4.B16], 64(R0)
	SUB    $64, R2

test64:
	CMP $64, R2
	BGE loop64
	B   test16

loop16:
	VLD1.P 16(R1), [V1.B16]
	VTBL   V0.B16, [V1.B16], V1.B16
	VST1.P [V1.B16], 16(R0)
	SUB    $16, R2

test16:
	CMP  $0, R2
	BGT  loop16
	VST1 [V5.B16], (R4)
	RET
