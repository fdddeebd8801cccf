//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// One fused step gives x·r + 2^20 − origin, a float in [2^20, 2^21). Its upper
// 32 bits are EXPONENT plus the index in the window, so there is no conversion.
// The step rounds by 2^−33, which floatLimit's margin allows for n < 2^31.
#define EXPONENT 0x41300000

// SETUP takes a window or block in DI. It leaves there the entries' address less
// EXPONENT entries, and 2^20 − origin in each lane of Y1.
#define SETUP(origin, entries, size) \
	MOVQ         $(1<<20), AX         \
	SUBQ         origin(DI), AX       \
	VXORPD       X1, X1, X1           \
	VCVTSI2SDQ   AX, X1, X1           \
	VBROADCASTSD X1, Y1               \
	ADDQ         $entries, DI         \
	MOVQ         $(size*EXPONENT), AX \
	SUBQ         AX, DI

// INDICES multiplies the eight floats at SI by Y0. It leaves their indices in
// pairs: the first two in R8, then R9, R10 and R11. Going through the registers
// beats both a gather and a buffer on the stack.
#define INDICES \
	VMOVUPD      (SI), Y2          \
	VMOVUPD      32(SI), Y3        \
	VFMADD213PD  Y1, Y0, Y2        \
	VFMADD213PD  Y1, Y0, Y3        \
	VSHUFPS      $0xdd, Y3, Y2, Y2 \
	VEXTRACTI128 $1, Y2, X3        \
	VMOVQ        X2, R8            \
	VMOVQ        X3, R9            \
	VPEXTRQ      $1, X2, R10       \
	VPEXTRQ      $1, X3, R11

// ENTRIES loads the entries for a pair of indices into DX and the pair's register.
#define ENTRIES(pair) \
	MOVL    pair, DX         \
	SHRQ    $32, pair        \
	MOVWLZX (DI)(DX*2), DX   \
	MOVWLZX (DI)(pair*2), pair

// INDEX leaves the index for the one float at SI in DX, and ENTRY its entry.
#define INDEX \
	VMOVSD      (SI), X2   \
	VFMADD213SD X1, X0, X2 \
	VPEXTRD     $1, X2, DX

#define ENTRY \
	INDEX \
	MOVWLZX (DI)(DX*2), DX

#define SUM(pair) \
	ENTRIES(pair) \
	ADDQ DX, AX   \
	ADDQ pair, BX

// sumRowAVX2 is sumRowGo.
//
// func sumRowAVX2(w *window, x float64, inverse []float64) int64
TEXT ·sumRowAVX2(SB), NOSPLIT, $0-48
	MOVQ         w+0(FP), DI
	SETUP(window_origin, window_entries, 2)
	VBROADCASTSD x+8(FP), Y0
	MOVQ         inverse_base+16(FP), SI
	MOVQ         inverse_len+24(FP), CX
	XORL         AX, AX
	XORL         BX, BX
	SUBQ         $8, CX
	JLT          rest
	PCALIGN      $32

eight:
	INDICES
	SUM(R8)
	SUM(R9)
	SUM(R10)
	SUM(R11)
	ADDQ $64, SI
	SUBQ $8, CX
	JGE  eight

rest:
	ADDQ $8, CX
	JZ   done

one:
	ENTRY
	ADDQ DX, AX
	ADDQ $8, SI
	DECQ CX
	JNZ  one

done:
	ADDQ BX, AX
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET

#define SUMBLOCK(pair) \
	MOVL pair, DX       \
	SHRQ $32, pair      \
	ADDQ (DI)(DX*8), AX \
	ADDQ (DI)(pair*8), BX

// sumBlockRowAVX2 is a block's sumRowGo.
//
// func sumBlockRowAVX2(b *block, y float64, inverse []float64) int64
TEXT ·sumBlockRowAVX2(SB), NOSPLIT, $0-48
	MOVQ         b+0(FP), DI
	SETUP(block_origin, block_entries, 8)
	VBROADCASTSD y+8(FP), Y0
	MOVQ         inverse_base+16(FP), SI
	MOVQ         inverse_len+24(FP), CX
	XORL         AX, AX
	XORL         BX, BX
	SUBQ         $8, CX
	JLT          rest
	PCALIGN      $32

eight:
	INDICES
	SUMBLOCK(R8)
	SUMBLOCK(R9)
	SUMBLOCK(R10)
	SUMBLOCK(R11)
	ADDQ $64, SI
	SUBQ $8, CX
	JGE  eight

rest:
	ADDQ $8, CX
	JZ   done

one:
	INDEX
	ADDQ (DI)(DX*8), AX
	ADDQ $8, SI
	DECQ CX
	JNZ  one

done:
	ADDQ BX, AX
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET

#define ADD(pair, at) \
	ENTRIES(pair)      \
	ADDQ R12, DX       \
	ADDQ R12, pair     \
	ADDQ DX, at(BX)    \
	ADDQ pair, at+8(BX)

// addColumnAVX2 is addColumnGo.
//
// func addColumnAVX2(w *window, sums []int64, xs []float64, r float64)
TEXT ·addColumnAVX2(SB), NOSPLIT, $0-64
	MOVQ         w+0(FP), DI
	MOVQ         window_base(DI), R12
	SETUP(window_origin, window_entries, 2)
	VBROADCASTSD r+56(FP), Y0
	MOVQ         sums_base+8(FP), BX
	MOVQ         sums_len+16(FP), CX
	MOVQ         xs_base+32(FP), SI
	SUBQ         $8, CX
	JLT          rest
	PCALIGN      $32

eight:
	INDICES
	ADD(R8, 0)
	ADD(R9, 16)
	ADD(R10, 32)
	ADD(R11, 48)
	ADDQ $64, SI
	ADDQ $64, BX
	SUBQ $8, CX
	JGE  eight

rest:
	ADDQ $8, CX
	JZ   done

one:
	ENTRY
	ADDQ R12, DX
	ADDQ DX, (BX)
	ADDQ $8, SI
	ADDQ $8, BX
	DECQ CX
	JNZ  one

done:
	VZEROUPPER
	RET

// The byte of a turn's steps that each of the next 32 entries takes, from the
// turn's first number on; then the last byte in every lane.
DATA picks<>+0(SB)/8, $0x8000800080008000
DATA picks<>+8(SB)/8, $0x8001800180008000
DATA picks<>+16(SB)/8, $0x8002800280018001
DATA picks<>+24(SB)/8, $0x8003800380038003
DATA picks<>+32(SB)/8, $0x8005800580048004
DATA picks<>+40(SB)/8, $0x8006800680058005
DATA picks<>+48(SB)/8, $0x8006800680068006
DATA picks<>+56(SB)/8, $0x8007800780078007
DATA picks<>+64(SB)/8, $0x8007800780078007
DATA picks<>+72(SB)/8, $(const_stepBias*0x0001000100010001)
GLOBL picks<>(SB), RODATA|NOPTR, $80

// expandAVX2 is expandGo, for at least one turn.
//
// func expandAVX2(entries []uint16, turns []uint64)
TEXT ·expandAVX2(SB), NOSPLIT, $0-48
	MOVQ         entries_base+0(FP), DI
	MOVQ         turns_base+24(FP), SI
	MOVQ         turns_len+32(FP), CX
	VPBROADCASTW (DI), Y0
	VMOVDQU      picks<>+0(SB), Y1
	VMOVDQU      picks<>+32(SB), Y2
	VPBROADCASTQ picks<>+64(SB), Y3
	VPBROADCASTQ picks<>+72(SB), Y4

turn:
	VPBROADCASTQ (SI), Y5
	VPSUBW       Y4, Y0, Y0
	VPSHUFB      Y1, Y5, Y6
	VPSHUFB      Y2, Y5, Y7
	VPSHUFB      Y3, Y5, Y5
	VPADDW       Y0, Y6, Y6
	VPADDW       Y0, Y7, Y7
	VPADDW       Y5, Y0, Y0
	VMOVDQU      Y6, 2(DI)
	VMOVDQU      Y7, 34(DI)
	ADDQ         $8, SI
	ADDQ         $60, DI
	DECQ         CX
	JNZ          turn
	VZEROUPPER
	RET
