//go:build !purego

#include "textflag.h"

// func stringMove(dst, src []byte)
TEXT ·stringMove(SB), NOSPLIT, $0-48
	MOVQ    dst_base+0(FP), DI
	MOVQ    src_base+24(FP), SI
	MOVQ    dst_len+8(FP), CX
	MOVQ    src_len+32(FP), AX
	CMPQ    AX, CX
	CMOVQLT AX, CX
	REP; MOVSB
	RET
