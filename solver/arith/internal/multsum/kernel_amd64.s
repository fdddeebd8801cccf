//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SCALER loads the scaler at AX into R8, R9 and R10.
#define SCALER \
	MOVQ scaler_w(AX), R8        \
	MOVQ scaler_quotient(AX), R9 \
	MOVQ scaler_m(AX), R10

// TIMES multiplies DX by the scaler, and leaves it below 2m.
#define TIMES \
	MULXQ R9, BX, AX \
	IMULQ R8, DX     \
	IMULQ R10, AX    \
	SUBQ  AX, DX

// TRIM reduces a register that is below 2m.
#define TRIM(r) \
	MOVQ    r, AX   \
	SUBQ    R10, AX \
	CMOVQCC AX, r

// ADD adds DX to a residue in memory.
#define ADD(residue) \
	MOVQ residue, BX \
	ADDQ DX, BX      \
	TRIM(BX)         \
	MOVQ BX, residue

// LEAF looks up the quotient in lane i, and leaves its product in DX.
#define LEAF(i) \
	MOVL (4*i)(SP), AX    \
	MOVQ (R11)(AX*8), DX  \
	ADDQ R12, DX          \
	TIMES

// VTRIM is TRIM for four lanes. Y15 holds m, so the sign of a difference shows a borrow.
#define VTRIM(y) \
	VPSUBQ    Y15, y, Y3 \
	VBLENDVPD Y3, y, Y3, y

// func nearLeavesAVX2(row []uint64, inverses *float64, table *uint64, x float64, before uint64, weight *scaler)
TEXT ·nearLeavesAVX2(SB), NOSPLIT, $16-64
	MOVQ         row_base+0(FP), DI
	MOVQ         row_len+8(FP), CX
	MOVQ         inverses+24(FP), SI
	MOVQ         table+32(FP), R11
	VBROADCASTSD x+40(FP), Y14
	MOVQ         before+48(FP), R12
	MOVQ         weight+56(FP), AX
	SCALER
	VPBROADCASTQ scaler_m(AX), Y15
	VPCMPEQD     X13, X13, X13         // −1

loop:
	VMULPD      (SI), Y14, Y0
	VCVTTPD2DQY Y0, X0
	VPSUBD      X13, X0, X0
	VPSRLD      $1, X0, X0
	VMOVDQU     X0, (SP)
	LEAF(0)
	VMOVQ       DX, X1
	LEAF(1)
	VPINSRQ     $1, DX, X1, X1
	LEAF(2)
	VMOVQ       DX, X2
	LEAF(3)
	VPINSRQ     $1, DX, X2, X2
	VINSERTI128 $1, X2, Y1, Y1
	VTRIM(Y1)
	VPADDQ      (DI), Y1, Y1
	VTRIM(Y1)
	VMOVDQU     Y1, (DI)
	ADDQ        $32, SI
	ADDQ        $32, DI
	SUBQ        $4, CX
	JNZ         loop
	VZEROUPPER
	RET

// PRODUCT adds the product in lane i to its cell and block.
#define PRODUCT(i) \
	MOVQ (8*i)(R11), DX \
	TIMES               \
	TRIM(DX)            \
	MOVL (4*i)(SP), R13 \
	ADD((DI)(R13*8))    \
	SHRL $const_blockBits, R13        \
	ADD((R12)(R13*8))

// func addProductsAVX2(sums, blocks *uint64, primes []uint32, values *uint64, x float64, mirror uint64, weight *scaler)
TEXT ·addProductsAVX2(SB), NOSPLIT, $16-72
	MOVQ         sums+0(FP), DI
	MOVQ         blocks+8(FP), R12
	MOVQ         primes_base+16(FP), SI
	MOVQ         primes_len+24(FP), CX
	MOVQ         values+40(FP), R11
	VBROADCASTSD x+48(FP), Y14
	MOVQ         mirror+56(FP), AX
	VMOVQ        AX, X13
	VPBROADCASTD X13, X13
	MOVQ         weight+64(FP), AX
	SCALER

loop:
	VCVTDQ2PD   (SI), Y0
	VDIVPD      Y0, Y14, Y0
	VCVTTPD2DQY Y0, X0
	VPSUBD      X0, X13, X0
	VMOVDQU     X0, (SP)
	PRODUCT(0)
	PRODUCT(1)
	PRODUCT(2)
	PRODUCT(3)
	ADDQ        $16, SI
	ADDQ        $32, R11
	SUBQ        $4, CX
	JNZ         loop
	VZEROUPPER
	RET
