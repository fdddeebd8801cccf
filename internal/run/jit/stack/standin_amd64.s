#include "textflag.h"
#include "funcdata.h"

#define ALIGN 8
#define MARK(n) LONG $MAGIC; LONG $n
#define RUNG(n) ADJSP $n; MARK(n)

// The call keeps the function from being a leaf, which could not have so large a frame.
#define BEGIN(name) TEXT name(SB), NOFRAME, $0-0
#define END_OF(name) CALL name(SB); INT $3

// The runtime must count the real return address as part of the frame, so the assembler
// is told of 8 bytes more than are taken. It does not read these two instructions.
#define ADD_8_TO_SP LONG $0x08C48348
#define SUB_8_FROM_SP LONG $0x08EC8348

#define TRAMPOLINE(n) \
	ADJSP $(n+16); ADD_8_TO_SP; \
	MOVQ BP, n(SP); LEAQ n(SP), BP; \
	MOVQ (DX), R12; CALL R12; \
	MOVQ n(SP), BP; \
	SUB_8_FROM_SP; ADJSP $-(n+16); BYTE $0xC3

#define FORWARD MOVQ 8(DX), DX; MOVQ (DX), R12; JMP R12

#include "standin.h"

TEXT ·framePointer(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ BP, ret+0(FP)
	RET
