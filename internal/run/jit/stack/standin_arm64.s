#include "textflag.h"
#include "funcdata.h"

#define ALIGN 16
#define MARK(n) WORD $MAGIC; WORD $n
#define RUNG(n) SUB $n, RSP; MARK(n)

// A frame and a call keep the function from being a leaf, which could not grow so
// large. The frame takes 32 bytes, which the assembler is then told to forget.
#define BEGIN(name) TEXT name(SB), 0, $16-0; ADD $32, RSP
#define END_OF(name) CALL name(SB); UNDEF

// The word above the caller's link is the address of the link's stand-in. The last word is RET.
#define TRAMPOLINE(n) \
	MOVD 16(RSP), R17; \
	MOVD RSP, R16; SUB $(n+32), RSP; \
	MOVD R17, (RSP); \
	STP (R29, R30), -16(R16); SUB $16, R16, R29; \
	MOVD (R26), R16; CALL (R16); \
	MOVD (n+16)(RSP), R29; MOVD (n+24)(RSP), R30; \
	ADD $(n+32), RSP; WORD $0xD65F03C0

#define FORWARD MOVD 8(R26), R26; MOVD (R26), R16; JMP (R16)

#include "standin.h"

TEXT ·framePointer(SB), NOSPLIT|NOFRAME, $0-8
	MOVD R29, ret+0(FP)
	RET

// func flushInstructions(start, end uintptr)
TEXT ·flushInstructions(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1

line:
	WORD $0xD50B7B20 // DC CVAU, R0
	DSB  $11
	WORD $0xD50B7520 // IC IVAU, R0
	ADD  $16, R0     // no cache line is shorter
	CMP  R1, R0
	BLO  line
	DSB  $11
	ISB  $15
	RET
