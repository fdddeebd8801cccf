// Each RUNG(n) makes the frame n bytes larger, and leaves a mark with n in it.
#define MAGIC 0x7E57AC4B
#define RUNGS(n) RUNG(n); RUNG(n); RUNG(n); RUNG(n); RUNG(n); RUNG(n); RUNG(n); RUNG(n)
#define LADDER RUNGS(ALIGN); RUNGS(ALIGN); RUNGS(16); RUNGS(32); RUNGS(64); RUNGS(128); RUNGS(256); RUNGS(1024); RUNGS(8192); MARK(0)

// A stack map is a count of bitmaps, their length in bits, and the bitmaps.
#define MAP(name, n, first) \
	DATA name+0(SB)/4, $1; DATA name+4(SB)/4, $n; DATA name+8(SB)/8, $first; \
	DATA name+16(SB)/8, $-1; DATA name+24(SB)/8, $-1; DATA name+32(SB)/8, $-1; DATA name+40(SB)/8, $-1; \
	DATA name+48(SB)/8, $-1; DATA name+56(SB)/8, $-1; DATA name+64(SB)/8, $-1; \
	GLOBL name(SB), RODATA|NOPTR, $72

// STAND_IN defines the stand-in for frames of n pointers, as entry i of standIns.
#define STAND_IN(i, name, map, n, first) \
	MAP(map, n, first); \
	DATA ·standIns+(16*i)(SB)/8, $n; DATA ·standIns+(16*i+8)(SB)/8, $name(SB); \
	BEGIN(name); FUNCDATA $FUNCDATA_LocalsPointerMaps, map(SB); LADDER; END_OF(name)

STAND_IN(0, ·pointers0<>, map0<>, 0, 0)
STAND_IN(1, ·pointers1<>, map1<>, 1, 0x1)
STAND_IN(2, ·pointers2<>, map2<>, 2, 0x3)
STAND_IN(3, ·pointers3<>, map3<>, 3, 0x7)
STAND_IN(4, ·pointers4<>, map4<>, 4, 0xF)
STAND_IN(5, ·pointers6<>, map6<>, 6, 0x3F)
STAND_IN(6, ·pointers8<>, map8<>, 8, 0xFF)
STAND_IN(7, ·pointers12<>, map12<>, 12, 0xFFF)
STAND_IN(8, ·pointers16<>, map16<>, 16, 0xFFFF)
STAND_IN(9, ·pointers24<>, map24<>, 24, 0xFFFFFF)
STAND_IN(10, ·pointers32<>, map32<>, 32, 0xFFFFFFFF)
STAND_IN(11, ·pointers64<>, map64<>, 64, -1)
STAND_IN(12, ·pointers128<>, map128<>, 128, -1)
STAND_IN(13, ·pointers512<>, map512<>, 512, -1)
GLOBL ·standIns(SB), RODATA|NOPTR, $(16*14)

// Each TRAMPOLINE(n) follows a mark with n in it, and has n bytes for its callee's
// arguments. Its one pointer is the saved frame pointer. It is entered after the
// function's prologue: its caller has checked the stack for it.
BEGIN(·trampolines<>)
	FUNCDATA $FUNCDATA_LocalsPointerMaps, map1<>(SB)
	MARK(96); TRAMPOLINE(96)
	MARK(512); TRAMPOLINE(512)
	MARK(16384); TRAMPOLINE(16384)
	MARK(0)
	END_OF(·trampolines<>)

TEXT ·forward<>(SB), NOSPLIT|NOFRAME, $0-0
	FORWARD

DATA ·forwarder+0(SB)/8, $·forward<>(SB)
GLOBL ·forwarder(SB), RODATA|NOPTR, $8
DATA ·trampolineCode+0(SB)/8, $·trampolines<>(SB)
GLOBL ·trampolineCode(SB), RODATA|NOPTR, $8
