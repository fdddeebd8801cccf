//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A product takes two registers of 64-bit words: one for the even lanes, and one for the odd.

// RING loads the ring at AX: the moduli into Y15, their inverses into Y13, and the odd lanes of each into Y14 and Y12.
#define RING \
	VMOVDQU   Ring_m(AX), Y15       \
	VMOVSHDUP Y15, Y14              \
	VMOVDQU   Ring_inverse(AX), Y13 \
	VMOVSHDUP Y13, Y12

// TRIM reduces residues that are below twice the moduli in m. It uses Y2.
#define TRIM(m, y) \
	VPSUBD  m, y, Y2 \
	VPMINUD Y2, y, y

// REDUCE does reduce on the even lanes in Y0 and the odd lanes in Y1, into Y0. It uses Y2 and Y3.
#define REDUCE \
	VPMULUDQ  Y13, Y0, Y2       \
	VPMULUDQ  Y12, Y1, Y3       \
	VPMULUDQ  Y15, Y2, Y2       \
	VPMULUDQ  Y14, Y3, Y3       \
	VPSUBD    Y2, Y0, Y0        \
	VPSUBD    Y3, Y1, Y1        \
	VMOVSHDUP Y0, Y0            \
	VPBLENDD  $0xaa, Y1, Y0, Y0 \
	VPADDD    Y15, Y0, Y2       \
	VPMINUD   Y2, Y0, Y0

// TIMES sets Y0 to x times the weight, whose even lanes are in Y11 and odd lanes in Y10.
#define TIMES(x) \
	VMOVSHDUP x, Y1       \
	VPMULUDQ  x, Y11, Y0  \
	VPMULUDQ  Y1, Y10, Y1 \
	REDUCE

// ADD adds Y0 to residues in memory.
#define ADD(x) \
	VPADDD  x, Y0, Y1 \
	TRIM(Y15, Y1)     \
	VMOVDQU Y1, x

// func addAVX2(r *Ring, out, xs []Vec, stride int)
TEXT ·addAVX2(SB), NOSPLIT, $0-64
	MOVQ    r+0(FP), AX
	VMOVDQU Ring_m(AX), Y15
	MOVQ    out_base+8(FP), DI
	MOVQ    out_len+16(FP), CX
	MOVQ    xs_base+32(FP), SI
	MOVQ    stride+56(FP), DX
	SHLQ    $5, DX
	JMP     test

loop:
	VMOVDQU (SI), Y0
	ADD((DI))
	ADDQ    DX, SI
	ADDQ    $32, DI

test:
	DECQ CX
	JGE  loop
	VZEROUPPER
	RET

// func accumulateAVX2(r *Ring, xs []Vec)
TEXT ·accumulateAVX2(SB), NOSPLIT, $0-32
	MOVQ    r+0(FP), AX
	VMOVDQU Ring_m(AX), Y15
	MOVQ    xs_base+8(FP), DI
	MOVQ    xs_len+16(FP), CX
	VPXOR   Y0, Y0, Y0

loop:
	VPADDD  (DI), Y0, Y0
	TRIM(Y15, Y0)
	VMOVDQU Y0, (DI)
	ADDQ    $32, DI
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

// func addScaledAVX2(r *Ring, out, xs []Vec, stride int, w *Vec)
TEXT ·addScaledAVX2(SB), NOSPLIT, $0-72
	MOVQ      r+0(FP), AX
	RING
	MOVQ      out_base+8(FP), DI
	MOVQ      out_len+16(FP), CX
	MOVQ      xs_base+32(FP), SI
	MOVQ      stride+56(FP), DX
	SHLQ      $5, DX
	MOVQ      w+64(FP), AX
	VMOVDQU   (AX), Y11
	VMOVSHDUP Y11, Y10

loop:
	TIMES((SI))
	ADD((DI))
	ADDQ DX, SI
	ADDQ $32, DI
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET

// START begins a sum of products in Y0 and Y1. Y11 and Y10 get m·2^32, which FOLD keeps it below.
#define START \
	RING                 \
	VPSLLQ $32, Y15, Y11 \
	VPSLLQ $32, Y14, Y10 \
	VPXOR  Y0, Y0, Y0    \
	VPXOR  Y1, Y1, Y1

// TERM sets two registers to the product of weight i at SI and its entry of the table at DI.
#define TERM(i, even, odd) \
	MOVL      (4*i)(BX), AX          \
	MOVL      (DX)(AX*4), AX         \
	SHLQ      $5, AX                 \
	VMOVDQU   (DI)(AX*1), even       \
	VMOVSHDUP (32*i)(SI), Y3         \
	VPSRLQ    $32, even, odd         \
	VPMULUDQ  (32*i)(SI), even, even \
	VPMULUDQ  Y3, odd, odd

// JOIN adds one pair of registers to another.
#define JOIN(even, odd, toEven, toOdd) \
	VPADDQ even, toEven, toEven \
	VPADDQ odd, toOdd, toOdd

// FOLD follows up to four terms.
#define FOLD \
	TRIM(Y11, Y0) \
	TRIM(Y10, Y1)

// Four terms are added up apart from the sum, so that they need not wait for it.
// func dotAVX2(r *Ring, sum *Vec, weights, table []Vec, rank, at []uint32)
TEXT ·dotAVX2(SB), NOSPLIT, $0-112
	MOVQ r+0(FP), AX
	START
	MOVQ weights_base+16(FP), SI
	MOVQ table_base+40(FP), DI
	MOVQ rank_base+64(FP), DX
	MOVQ at_base+88(FP), BX
	MOVQ at_len+96(FP), CX
	JMP  testFour

four:
	TERM(0, Y4, Y5)
	TERM(1, Y6, Y7)
	JOIN(Y6, Y7, Y4, Y5)
	TERM(2, Y6, Y7)
	TERM(3, Y8, Y9)
	JOIN(Y8, Y9, Y6, Y7)
	JOIN(Y6, Y7, Y4, Y5)
	JOIN(Y4, Y5, Y0, Y1)
	FOLD
	ADDQ $128, SI
	ADDQ $16, BX

testFour:
	SUBQ $4, CX
	JGE  four
	ADDQ $4, CX
	JMP  testOne

one:
	TERM(0, Y4, Y5)
	JOIN(Y4, Y5, Y0, Y1)
	ADDQ $32, SI
	ADDQ $4, BX

testOne:
	DECQ    CX
	JGE     one
	FOLD
	REDUCE
	MOVQ    sum+8(FP), AX
	ADD((AX))
	VZEROUPPER
	RET

// func quotientsAVX2(out []uint32, x float64, inverses []float64)
TEXT ·quotientsAVX2(SB), NOSPLIT, $0-56
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	VBROADCASTSD x+24(FP), Y1
	MOVQ         inverses_base+32(FP), SI
	XORL         AX, AX
	JMP          test

loop:
	VMULPD      (SI)(AX*8), Y1, Y0
	VCVTTPD2DQY Y0, X0
	VMOVDQU     X0, (DI)(AX*4)
	ADDQ        $4, AX

test:
	CMPQ AX, CX
	JB   loop
	VZEROUPPER
	RET

// PRODUCT adds one value to its cell and its block.
#define PRODUCT(index, value) \
	TIMES(value)              \
	MOVL index, AX            \
	MOVL AX, DX               \
	SHLQ $5, AX               \
	SHRQ $const_blockBits, DX \
	SHLQ $5, DX               \
	ADD((DI)(AX*1))           \
	ADD((R8)(DX*1))

// Neighbours often share a block, and would wait for each other's stores, so the two halves of the list take turns.
// func addProductsAVX2(r *Ring, cells, blocks []Vec, at []uint32, values []Vec, w *Vec)
TEXT ·addProductsAVX2(SB), NOSPLIT, $0-112
	MOVQ      r+0(FP), AX
	RING
	MOVQ      cells_base+8(FP), DI
	MOVQ      blocks_base+32(FP), R8
	MOVQ      at_base+56(FP), BX
	MOVQ      at_len+64(FP), CX
	MOVQ      values_base+80(FP), SI
	MOVQ      w+104(FP), AX
	VMOVDQU   (AX), Y11
	VMOVSHDUP Y11, Y10
	MOVQ      CX, R9
	SHRQ      $1, R9
	MOVQ      R9, R10
	SHLQ      $5, R10
	JMP       test

two:
	PRODUCT((BX), (SI))
	PRODUCT((BX)(R9*4), (SI)(R10*1))
	ADDQ $4, BX
	ADDQ $32, SI

test:
	SUBQ $2, CX
	JGE  two
	INCQ CX
	JNZ  done
	PRODUCT((BX)(R9*4), (SI)(R10*1))

done:
	VZEROUPPER
	RET

// SUM adds up residues from one address to another. It adds them as 64-bit words to
// one register, and their odd lanes alone to the other, which parts the lanes afterwards.
#define SUM(loop, test, from, to, words, odd) \
	JMP     test             \
loop:                        \
	VMOVDQU (from), Y2       \
	VPSRLQ  $32, Y2, Y3      \
	VPADDQ  Y2, words, words \
	VPADDQ  Y3, odd, odd     \
	ADDQ    $32, from        \
test:                        \
	CMPQ    from, to         \
	JB      loop

// func runningSumsAVX2(r *Ring, out, cells, blocks []Vec, ends []uint32)
TEXT ·runningSumsAVX2(SB), NOSPLIT, $0-104
	MOVQ      r+0(FP), AX
	RING
	VMOVDQU   Ring_radix(AX), Y11
	VMOVSHDUP Y11, Y10
	MOVQ      out_base+8(FP), DI
	MOVQ      cells_base+32(FP), R8
	MOVQ      blocks_base+56(FP), R9
	MOVQ      ends_base+80(FP), BX
	MOVQ      ends_len+88(FP), CX
	MOVQ      R9, SI
	VPXOR     Y8, Y8, Y8
	VPXOR     Y9, Y9, Y9
	JMP       test

loop:
	MOVL      (BX)(CX*4), AX
	MOVQ      AX, DX
	SHRQ      $const_blockBits, DX
	SHLQ      $5, DX
	LEAQ      (R9)(DX*1), R10
	SUM(block, testBlock, SI, R10, Y8, Y9)
	SHLQ      $const_blockBits, DX
	ADDQ      R8, DX
	SHLQ      $5, AX
	ADDQ      R8, AX
	VMOVDQU   Y8, Y0
	VMOVDQU   Y9, Y1
	SUM(cell, testCell, DX, AX, Y0, Y1)
	VPSLLQ    $32, Y1, Y2
	VPSUBQ    Y2, Y0, Y0
	REDUCE
	TIMES(Y0)
	MOVQ      CX, AX
	SHLQ      $5, AX
	VMOVDQU   Y0, (DI)(AX*1)

test:
	DECQ CX
	JGE  loop
	VZEROUPPER
	RET

// func hornerAVX2(r *Ring, out, coefficients []Vec, stride int, which []uint32, xs []uint64)
TEXT ·hornerAVX2(SB), NOSPLIT, $0-112
	MOVQ    r+0(FP), AX
	RING
	VMOVDQU Ring_One(AX), Y8
	VMOVDQU Ring_radix(AX), Y9
	MOVQ    out_base+8(FP), DI
	MOVQ    coefficients_base+32(FP), R8
	MOVQ    stride+56(FP), R9
	SHLQ    $5, R9
	MOVQ    which_base+64(FP), BX
	MOVQ    xs_base+88(FP), SI
	MOVQ    xs_len+96(FP), CX
	JMP     test

loop:
	VPBROADCASTD (SI), Y11
	VMOVDQU      Y11, Y10
	CMPL         4(SI), $0
	JNE          long

step:
	TIMES((DI))
	MOVL    (BX), AX
	IMULQ   R9, AX
	VPADDD  (R8)(AX*1), Y0, Y0
	TRIM(Y15, Y0)
	VMOVDQU Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $4, BX
	ADDQ    $8, SI

test:
	DECQ CX
	JGE  loop
	VZEROUPPER
	RET

// An x of two halves is first reduced, as (low·2^32 + high·2^64)/2^32.
long:
	VPBROADCASTD 4(SI), Y4
	VMOVSHDUP    Y8, Y1
	VMOVSHDUP    Y9, Y3
	VPMULUDQ     Y8, Y11, Y0
	VPMULUDQ     Y1, Y11, Y1
	VPMULUDQ     Y9, Y4, Y2
	VPMULUDQ     Y3, Y4, Y3
	VPADDQ       Y2, Y0, Y0
	VPADDQ       Y3, Y1, Y1
	REDUCE
	VMOVDQU      Y0, Y11
	VMOVSHDUP    Y0, Y10
	JMP          step
