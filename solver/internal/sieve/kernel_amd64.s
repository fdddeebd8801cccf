//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// strikeAMD64 is strikeGo with the eight offsets held in registers.
//
// func strikeAMD64(logs []byte, strikers []striker, end uint64)
TEXT ·strikeAMD64(SB), NOSPLIT, $8-56
	MOVQ  strikers_base+24(FP), SI
	MOVQ  strikers_len+32(FP), AX
	IMULQ $striker__size, AX
	TESTQ AX, AX
	JZ    done
	ADDQ  SI, AX
	MOVQ  AX, last-8(SP)
	MOVQ  logs_base+0(FP), BX
	ADDQ  end+48(FP), BX

prime:
	MOVL    striker_next(SI), DI
	ADDQ    logs_base+0(FP), DI
	CMPQ    DI, BX
	JAE     skip
	MOVL    striker_step(SI), CX
	MOVBLZX striker_weight(SI), AX
	MOVL    striker_offsets+0(SI), DX
	MOVL    striker_offsets+4(SI), R8
	MOVL    striker_offsets+8(SI), R9
	MOVL    striker_offsets+12(SI), R10
	MOVL    striker_offsets+16(SI), R11
	MOVL    striker_offsets+20(SI), R12
	MOVL    striker_offsets+24(SI), R13
	MOVL    striker_offsets+28(SI), R14
	PCALIGN $32

turn:
	ADDB AX, (DI)(DX*1)
	ADDB AX, (DI)(R8*1)
	ADDB AX, (DI)(R9*1)
	ADDB AX, (DI)(R10*1)
	ADDB AX, (DI)(R11*1)
	ADDB AX, (DI)(R12*1)
	ADDB AX, (DI)(R13*1)
	ADDB AX, (DI)(R14*1)
	ADDQ CX, DI
	CMPQ DI, BX
	JB   turn
	SUBQ logs_base+0(FP), DI
	MOVL DI, striker_next(SI)

skip:
	ADDQ $striker__size, SI
	CMPQ SI, last-8(SP)
	JB   prime

done:
	RET

// HALF classifies the 32 bytes at AX+at into the 32 bits at bit of the cell at DI.
#define HALF(at, bit) \
	VMOVDQU   at(SI)(AX*1), Y2      \
	VMOVDQU   Y1, at(SI)(AX*1)      \
	VPADDB    at(R8)(AX*1), Y2, Y2  \
	VPADDB    at(R9)(AX*1), Y2, Y2  \
	VPADDB    at(R10)(AX*1), Y2, Y2 \
	VPADDB    at(R11)(AX*1), Y2, Y2 \
	VPADDB    at(R12)(AX*1), Y2, Y2 \
	VPADDB    at(R13)(AX*1), Y2, Y2 \
	VPCMPGTB  Y2, Y0, Y3            \
	VPSLLW    $7, Y2, Y4            \
	VPXOR     Y3, Y4, Y3            \
	VPMOVMSKB Y2, BX                \
	VPMOVMSKB Y3, DX                \
	NOTL      BX                    \
	ANDL      BX, DX                \
	XORL      DX, BX                \
	MOVL      BX, Cell_Plus+bit/8(DI) \
	MOVL      DX, Cell_Minus+bit/8(DI)

// classifyAVX2 is classifyGo, for at least one cell.
//
// func classifyAVX2(cells []Cell, logs []byte, p *patternSet, threshold uint8)
TEXT ·classifyAVX2(SB), NOSPLIT, $0-57
	MOVQ         cells_base+0(FP), DI
	MOVQ         cells_len+8(FP), CX
	MOVQ         logs_base+24(FP), SI
	MOVQ         p+48(FP), AX
	MOVQ         0(AX), R8
	MOVQ         24(AX), R9
	MOVQ         48(AX), R10
	MOVQ         72(AX), R11
	MOVQ         96(AX), R12
	MOVQ         120(AX), R13
	MOVBLZX      threshold+56(FP), AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	VPXOR        Y1, Y1, Y1
	XORL         AX, AX

cell:
	HALF(0, 0)
	HALF(32, 32)
	ADDQ $const_cellBytes, AX
	ADDQ $Cell__size, DI
	DECQ CX
	JNZ  cell
	VZEROUPPER
	RET
