#include "textflag.h"
#include "entry.h"

// A stub is called with Go's register convention. It leaves the arguments
// alone, and puts the closure where a closure's code expects it.
#define STUB(i) MOVQ ·targets+(8*(i))(SB), DX; MOVQ (DX), R12; JMP R12; BYTE $0xCC; BYTE $0xCC; BYTE $0xCC

TEXT ·stubs(SB), NOSPLIT|NOFRAME, $0-0
	ROW

TEXT ·firstStub(SB), NOSPLIT, $0-8
	LEAQ ·stubs(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·goroutine(SB), NOSPLIT, $0-8
	MOVQ TLS, CX
	MOVQ 0(CX)(TLS*1), AX
	MOVQ AX, ret+0(FP)
	RET
