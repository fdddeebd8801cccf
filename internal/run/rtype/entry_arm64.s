#include "textflag.h"
#include "entry.h"

// A stub is called with Go's register convention. It leaves the arguments
// alone, and puts the closure where a closure's code expects it.
#define STUB(i) MOVD $(i), R16; JMP dispatch; WORD $0; WORD $0

TEXT ·stubs(SB), NOSPLIT|NOFRAME, $0-0
	ROW

dispatch:
	MOVD $·targets(SB), R17
	MOVD (R17)(R16<<3), R26
	MOVD (R26), R16
	JMP  (R16)

TEXT ·firstStub(SB), NOSPLIT, $0-8
	MOVD $·stubs(SB), R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·goroutine(SB), NOSPLIT, $0-8
	MOVD g, ret+0(FP)
	RET
