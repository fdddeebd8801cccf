//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// One fused step gives x·r + 2^20 − origin, a float in [2^20, 2^21). Its upper
// 32 bits are EXPONENT plus the index in the window, so there is no conversion.
// The step rounds by 2^−33, which floatLimit's margin allows for n < 2^31.
#define EXPONENT 0x41300000

// LOOKUP adds the entries whose indices are at DX+at.
// Plain loads beat a gather.
#define LOOKUP(at) \
	MOVL    at(DX), R8    \
	MOVL    at+4(DX), R9  \
	MOVL    at+8(DX), R10 \
	MOVL    at+12(DX), R11 \
	MOVWLZX (DI)(R8*2), R8   \
	MOVWLZX (DI)(R9*2), R9   \
	MOVWLZX (DI)(R10*2), R10 \
	MOVWLZX (DI)(R11*2), R11 \
	ADDQ    R8, AX  \
	ADDQ    R9, BX  \
	ADDQ    R10, AX \
	ADDQ    R11, BX

// INDICES stores the indices of the eight terms at SI.
#define INDICES \
	VMOVUPD     (SI), Y2       \
	VMOVUPD     32(SI), Y3     \
	VFMADD213PD Y1, Y0, Y2     \
	VFMADD213PD Y1, Y0, Y3     \
	VSHUFPS     $0xdd, Y3, Y2, Y2 \
	VMOVUPS     Y2, (DX)

// sumRowAVX2 is sumRowGo.
//
// func sumRowAVX2(w *window, x float64, inverse []float64) int64
TEXT ·sumRowAVX2(SB), NOSPLIT, $64-48
	MOVQ         w+0(FP), DI
	MOVQ         $(1<<20), AX
	SUBQ         window_origin(DI), AX
	VXORPD       X1, X1, X1
	VCVTSI2SDQ   AX, X1, X1
	VBROADCASTSD X1, Y1
	VBROADCASTSD x+8(FP), Y0
	ADDQ         $window_entries, DI
	MOVL         $(2*EXPONENT), AX
	SUBQ         AX, DI
	MOVQ         inverse_base+16(FP), SI
	MOVQ         inverse_len+24(FP), CX
	LEAQ         31(SP), DX
	ANDQ         $-32, DX
	XORL         AX, AX
	XORL         BX, BX
	SUBQ         $8, CX
	JLT          rest
	PCALIGN      $32

eight:
	INDICES
	LOOKUP(0)
	LOOKUP(16)
	ADDQ $64, SI
	SUBQ $8, CX
	JGE  eight

rest:
	ADDQ $8, CX
	JZ   done

one:
	VMOVSD      (SI), X2
	VFMADD213SD X1, X0, X2
	VPEXTRD     $1, X2, R8
	MOVWLZX     (DI)(R8*2), R8
	ADDQ        R8, AX
	ADDQ        $8, SI
	DECQ        CX
	JNZ         one

done:
	ADDQ BX, AX
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET
