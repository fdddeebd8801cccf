//go:build !purego

#include "textflag.h"

// For each value of a nibble: its number of bits, and the sum of their residues
// if it is the low or the high half of a byte.
DATA bitCounts<>+0(SB)/8, $0x0302020102010100
DATA bitCounts<>+8(SB)/8, $0x0403030203020201
GLOBL bitCounts<>(SB), RODATA|NOPTR, $16
DATA lowResidues<>+0(SB)/8, $0x13120c0b08070100
DATA lowResidues<>+8(SB)/8, $0x201f191815140e0d
GLOBL lowResidues<>(SB), RODATA|NOPTR, $16
DATA highResidues<>+0(SB)/8, $0x3b2a281724131100
DATA highResidues<>+8(SB)/8, $0x5847453441302e1d
GLOBL highResidues<>(SB), RODATA|NOPTR, $16

DATA byteIndices<>+0(SB)/8, $0x0706050403020100
DATA byteIndices<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA byteIndices<>+16(SB)/8, $0x1716151413121110
DATA byteIndices<>+24(SB)/8, $0x1f1e1d1c1b1a1918
GLOBL byteIndices<>(SB), RODATA|NOPTR, $32

// NIBBLES splits 32 bytes into their low and high halves. Y15 holds 0x0f in each byte.
#define NIBBLES(source, low, high) \
	VMOVDQU source, low   \
	VPSRLW  $4, low, high \
	VPAND   Y15, low, low \
	VPAND   Y15, high, high

// COUNT adds the bit counts of 32 bytes to the bytes of sum. Y14 holds bitCounts.
#define COUNT(source, sum) \
	NIBBLES(source, Y1, Y2) \
	VPSHUFB Y1, Y14, Y1     \
	VPSHUFB Y2, Y14, Y2     \
	VPADDB  Y1, sum, sum    \
	VPADDB  Y2, sum, sum

// TOTAL adds up the four words of a register, whose low half is x.
#define TOTAL(y, x, result) \
	VEXTRACTI128 $1, y, X1   \
	VPADDQ       X1, x, x    \
	VPSRLDQ      $8, x, X1   \
	VPADDQ       X1, x, x    \
	VMOVQ        x, result

#define CONSTANTS \
	MOVQ           $0x0f, AX           \
	VMOVQ          AX, X15             \
	VPBROADCASTB   X15, Y15            \
	VBROADCASTI128 bitCounts<>(SB), Y14 \
	VPXOR          Y13, Y13, Y13

// func countBitsAVX2(cells []byte) int64
// The vector units count two thirds of the bytes while POPCNT counts the rest.
TEXT ·countBitsAVX2(SB), NOSPLIT, $0-32
	MOVQ cells_base+0(FP), SI
	MOVQ cells_len+8(FP), CX
	CONSTANTS
	VPXOR Y0, Y0, Y0
	XORL  AX, AX
	XORL  BX, BX
	SUBQ  $192, CX
	JB    tail

loop:
	VPXOR Y3, Y3, Y3
	VPXOR Y4, Y4, Y4
	COUNT(0(SI), Y3)
	COUNT(32(SI), Y4)
	COUNT(64(SI), Y3)
	COUNT(96(SI), Y4)
	VPADDB  Y3, Y4, Y3
	VPSADBW Y13, Y3, Y3
	VPADDQ  Y3, Y0, Y0
	POPCNTQ 128(SI), R8
	ADDQ    R8, AX
	POPCNTQ 136(SI), R9
	ADDQ    R9, BX
	POPCNTQ 144(SI), R10
	ADDQ    R10, AX
	POPCNTQ 152(SI), R11
	ADDQ    R11, BX
	POPCNTQ 160(SI), R12
	ADDQ    R12, AX
	POPCNTQ 168(SI), R13
	ADDQ    R13, BX
	POPCNTQ 176(SI), R8
	ADDQ    R8, AX
	POPCNTQ 184(SI), R9
	ADDQ    R9, BX
	ADDQ    $192, SI
	SUBQ    $192, CX
	JAE     loop

tail:
	ADDQ $192, CX
	JZ   done

cell:
	POPCNTQ (SI), R8
	ADDQ    R8, AX
	ADDQ    $8, SI
	SUBQ    $8, CX
	JNZ     cell

done:
	TOTAL(Y0, X0, CX)
	ADDQ BX, AX
	ADDQ CX, AX
	MOVQ AX, ret+24(FP)
	VZEROUPPER
	RET

// func momentsAVX2(runs []byte) (count, later, bytes, residues uint64)
TEXT ·momentsAVX2(SB), NOSPLIT, $0-56
	MOVQ runs_base+0(FP), SI
	MOVQ runs_len+8(FP), CX
	CONSTANTS
	VBROADCASTI128 lowResidues<>(SB), Y12
	VBROADCASTI128 highResidues<>(SB), Y11
	VMOVDQU        byteIndices<>(SB), Y10
	VPCMPEQW       Y9, Y9, Y9
	VPSRLW         $15, Y9, Y9             // ones
	VPXOR          Y5, Y5, Y5              // count
	VPXOR          Y6, Y6, Y6              // later
	VPXOR          Y7, Y7, Y7              // bytes, in 32 bits
	VPXOR          Y8, Y8, Y8              // residues

loop:
	NIBBLES((SI), Y1, Y2)
	VPSHUFB    Y1, Y14, Y3
	VPSHUFB    Y2, Y14, Y4
	VPADDB     Y3, Y4, Y3
	VPSHUFB    Y1, Y12, Y1
	VPSHUFB    Y2, Y11, Y2
	VPADDB     Y1, Y2, Y1
	VPSADBW    Y13, Y1, Y1
	VPADDQ     Y1, Y8, Y8
	VPADDQ     Y5, Y6, Y6
	VPSADBW    Y13, Y3, Y4
	VPADDQ     Y4, Y5, Y5
	VPMADDUBSW Y10, Y3, Y3
	VPMADDWD   Y9, Y3, Y3
	VPADDD     Y3, Y7, Y7
	ADDQ       $32, SI
	SUBQ       $32, CX
	JNZ        loop

	VPUNPCKLDQ Y13, Y7, Y1
	VPUNPCKHDQ Y13, Y7, Y7
	VPADDQ     Y1, Y7, Y7
	TOTAL(Y5, X5, AX)
	MOVQ       AX, count+24(FP)
	TOTAL(Y6, X6, AX)
	MOVQ       AX, later+32(FP)
	TOTAL(Y7, X7, AX)
	MOVQ       AX, bytes+40(FP)
	TOTAL(Y8, X8, AX)
	MOVQ       AX, residues+48(FP)
	VZEROUPPER
	RET

// func prefixCountsAMD64(before []uint32, block []byte) uint32
// The number of cells is a multiple of 4.
TEXT ·prefixCountsAMD64(SB), NOSPLIT, $0-52
	MOVQ before_base+0(FP), DI
	MOVQ before_len+8(FP), CX
	MOVQ block_base+24(FP), SI
	XORL AX, AX

loop:
	POPCNTQ 0(SI), R8
	MOVL    AX, 0(DI)
	ADDL    R8, AX
	POPCNTQ 8(SI), R9
	MOVL    AX, 4(DI)
	ADDL    R9, AX
	POPCNTQ 16(SI), R10
	MOVL    AX, 8(DI)
	ADDL    R10, AX
	POPCNTQ 24(SI), R11
	MOVL    AX, 12(DI)
	ADDL    R11, AX
	ADDQ    $32, SI
	ADDQ    $16, DI
	SUBQ    $4, CX
	JNZ     loop
	MOVL    AX, ret+48(FP)
	RET

#define MASK(at) \
	VMOVDQU at(SI)(AX*1), Y0 \
	VPAND   at(DI), Y0, Y0   \
	VMOVDQU Y0, at(DI)

// func maskAVX2(part []byte, pattern *byte, phase, step, period uint64)
TEXT ·maskAVX2(SB), NOSPLIT, $0-56
	MOVQ part_base+0(FP), DI
	MOVQ part_len+8(FP), CX
	MOVQ pattern+24(FP), SI
	MOVQ phase+32(FP), AX
	MOVQ step+40(FP), R8
	MOVQ period+48(FP), R9

loop:
	MASK(0)
	MASK(32)
	MASK(64)
	MASK(96)
	MASK(128)
	MASK(160)
	MASK(192)
	MASK(224)
	ADDQ    R8, AX
	MOVQ    AX, BX
	SUBQ    R9, BX
	CMOVQCC BX, AX
	ADDQ    $256, DI
	SUBQ    $256, CX
	JNZ     loop
	VZEROUPPER
	RET
