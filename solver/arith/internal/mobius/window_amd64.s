//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// One fused step gives x·r + shift, a float in [2^20, 2^21). Its upper 32 bits are
// EXPONENT plus the index of the entry, so there is no conversion. The step rounds
// by 2^−33, which floatLimit's margin allows for n < 2^30, with x or r halved.
#define EXPONENT 0x41300000

// Rows and columns are too short for the processor to see what comes next.
#define AHEAD 1024

// SETUP takes a window or block in DI, and leaves there the entries' address less EXPONENT entries.
#define SETUP(entries, size) \
	ADDQ $entries, DI         \
	MOVQ $(size*EXPONENT), AX \
	SUBQ AX, DI

// INDICES multiplies the eight floats at SI by Y0, and adds Y1. It leaves their indices in
// pairs: the first two in R8, then R9, R10 and R11. Going through the registers
// beats both a gather and a buffer on the stack.
#define INDICES \
	PRODUCTS \
	EXTRACT

#define PRODUCTS \
	VMOVUPD      (SI), Y2          \
	VMOVUPD      32(SI), Y3        \
	VFMADD213PD  Y1, Y0, Y2        \
	VFMADD213PD  Y1, Y0, Y3

#define EXTRACT \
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
// func sumRowAVX2(w *window, x float64, inverse []float64, shift float64) int64
TEXT ·sumRowAVX2(SB), NOSPLIT, $0-56
	MOVQ         w+0(FP), DI
	SETUP(window_entries, 2)
	VBROADCASTSD shift+40(FP), Y1
	VBROADCASTSD x+8(FP), Y0
	MOVQ         inverse_base+16(FP), SI
	MOVQ         inverse_len+24(FP), CX
	XORL         AX, AX
	XORL         BX, BX
	SUBQ         $8, CX
	JLT          rest
	PCALIGN      $32

eight:
	PREFETCHT0 AHEAD(SI)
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
	MOVQ AX, ret+48(FP)
	VZEROUPPER
	RET

// guessRowAVX2 is sumRowAVX2, and also finds the least fraction of any index, in units of 2^−32.
//
// func guessRowAVX2(w *window, x float64, inverse []float64, shift float64) (sum int64, least uint32)
TEXT ·guessRowAVX2(SB), NOSPLIT, $0-60
	MOVQ         w+0(FP), DI
	SETUP(window_entries, 2)
	VBROADCASTSD shift+40(FP), Y1
	VBROADCASTSD x+8(FP), Y0
	MOVQ         inverse_base+16(FP), SI
	MOVQ         inverse_len+24(FP), CX
	XORL         AX, AX
	XORL         BX, BX
	VPCMPEQD     Y4, Y4, Y4
	SUBQ         $8, CX
	JLT          rest
	PCALIGN      $32

eight:
	PREFETCHT0 AHEAD(SI)
	PRODUCTS
	VPMINUD Y2, Y4, Y4
	VPMINUD Y3, Y4, Y4
	EXTRACT
	SUM(R8)
	SUM(R9)
	SUM(R10)
	SUM(R11)
	ADDQ    $64, SI
	SUBQ    $8, CX
	JGE     eight

rest:
	VEXTRACTI128 $1, Y4, X5
	VPMINUD      X5, X4, X4
	VPSHUFD      $2, X4, X5
	VPMINUD      X5, X4, X4
	ADDQ         $8, CX
	JZ           done

one:
	ENTRY
	VPMINUD X2, X4, X4
	ADDQ    DX, AX
	ADDQ    $8, SI
	DECQ    CX
	JNZ     one

done:
	ADDQ  BX, AX
	MOVQ  AX, sum+48(FP)
	VMOVD X4, AX
	MOVL  AX, least+56(FP)
	VZEROUPPER
	RET

#define SUMBLOCK(pair) \
	MOVL pair, DX       \
	SHRQ $32, pair      \
	ADDQ (DI)(DX*8), AX \
	ADDQ (DI)(pair*8), BX

// sumBlockRowAVX2 is a block's sumRowGo.
//
// func sumBlockRowAVX2(b *block, y float64, inverse []float64, shift float64) int64
TEXT ·sumBlockRowAVX2(SB), NOSPLIT, $0-56
	MOVQ         b+0(FP), DI
	SETUP(block_entries, 8)
	VBROADCASTSD shift+40(FP), Y1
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
	MOVQ AX, ret+48(FP)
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
// func addColumnAVX2(w *window, sums []int64, xs []float64, r, shift float64)
TEXT ·addColumnAVX2(SB), NOSPLIT, $0-72
	MOVQ         w+0(FP), DI
	MOVQ         window_base(DI), R12
	SETUP(window_entries, 2)
	VBROADCASTSD shift+64(FP), Y1
	VBROADCASTSD r+56(FP), Y0
	MOVQ         sums_base+8(FP), BX
	MOVQ         sums_len+16(FP), CX
	MOVQ         xs_base+32(FP), SI
	SUBQ         $8, CX
	JLT          rest
	PCALIGN      $32

eight:
	PREFETCHT0 AHEAD(SI)
	PREFETCHT0 AHEAD(BX)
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

// The byte of a turn's steps that each of the next 16 entries takes, from the
// turn's first number on; then the last byte in every lane.
DATA picks<>+0(SB)/8, $0x8001800080008000
DATA picks<>+8(SB)/8, $0x8003800380028001
DATA picks<>+16(SB)/8, $0x8006800580058004
DATA picks<>+24(SB)/8, $0x8007800780068006
DATA picks<>+32(SB)/8, $0x8007800780078007
DATA picks<>+40(SB)/8, $(const_stepBias*0x0001000100010001)
GLOBL picks<>(SB), RODATA|NOPTR, $48

// expandAVX2 is expandGo, for at least one turn.
//
// func expandAVX2(entries []uint16, turns []uint64)
TEXT ·expandAVX2(SB), NOSPLIT, $0-48
	MOVQ         entries_base+0(FP), DI
	MOVQ         turns_base+24(FP), SI
	MOVQ         turns_len+32(FP), CX
	VPBROADCASTW (DI), Y0
	VMOVDQU      picks<>+0(SB), Y1
	VPBROADCASTQ picks<>+32(SB), Y3
	VPBROADCASTQ picks<>+40(SB), Y4

turn:
	VPBROADCASTQ (SI), Y5
	VPSUBW       Y4, Y0, Y0
	VPSHUFB      Y1, Y5, Y6
	VPSHUFB      Y3, Y5, Y5
	VPADDW       Y0, Y6, Y6
	VPADDW       Y5, Y0, Y0
	VMOVDQU      Y6, 2(DI)
	ADDQ         $8, SI
	ADDQ         $30, DI
	DECQ         CX
	JNZ          turn
	VZEROUPPER
	RET
