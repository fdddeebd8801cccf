package stack

import (
	"encoding/binary"
	"sync"
	"unsafe"
)

// These are defined in standin.h.
var (
	standIns [14]struct {
		pointers int
		code     unsafe.Pointer
	}
	trampolineCode unsafe.Pointer
	forwarder      uintptr
)

const markMagic, markSize = 0x7E57AC4B, 8

// A mark is a place in the assembly, with the number that was left there.
type mark struct {
	address uintptr
	n       int
}

// marksIn returns a function's marks, up to the one with 0 in it.
func marksIn(code unsafe.Pointer) (marks []mark) {
	for ; ; code = unsafe.Add(code, 1) {
		bytes := unsafe.Slice((*byte)(code), markSize)
		if binary.LittleEndian.Uint32(bytes) != markMagic {
			continue
		}
		n := int(binary.LittleEndian.Uint32(bytes[4:]))
		if n == 0 {
			return marks
		}
		marks = append(marks, mark{uintptr(code), n})
	}
}

// ladders has the marks of each stand-in, with the frame's size at each.
var ladders = sync.OnceValue(func() (ladders [len(standIns)][]mark) {
	for i, standIn := range standIns {
		ladders[i] = marksIn(standIn.code)
		for j := 1; j < len(ladders[i]); j++ {
			ladders[i][j].n += ladders[i][j-1].n
		}
	}
	return ladders
})

var trampolines = sync.OnceValue(func() []mark { return marksIn(trampolineCode) })

// A StandIn describes a frame to the runtime.
type StandIn struct {
	// Size is what the runtime takes for the frame's size, in bytes. Its top Pointers words must be pointers.
	Size, Pointers int
	// Address stands for the frame, and Blank for one of the same size with no pointers.
	Address, Blank uintptr
}

// StandInFor returns the smallest stand-in with the given number of pointers or more, and other bytes too.
func StandInFor(pointers, otherBytes int) (StandIn, bool) {
	for i, standIn := range standIns {
		if standIn.pointers < pointers {
			continue
		}
		for j, rung := range ladders()[i] {
			if rung.n >= otherBytes+8*standIn.pointers {
				// The runtime looks up both a return address and the byte before it.
				return StandIn{rung.n, standIn.pointers, rung.address + markSize/2, ladders()[0][j].address + markSize/2}, true
			}
		}
	}
	return StandIn{}, false
}

// A Trampoline calls the func value in the closure register.
type Trampoline struct {
	Address uintptr
	// Room is how many bytes it has for the callee's arguments, results and spills.
	Room int
}

// TrampolineFor returns the smallest trampoline that has the given room.
func TrampolineFor(room int) (Trampoline, bool) {
	for _, m := range trampolines() {
		if m.n >= room {
			return Trampoline{m.address + markSize, m.n}, true
		}
	}
	return Trampoline{}, false
}

// EntryBit is set in the address of an entry to generated code, and in the code
// address of no other func value: Go aligns its functions to 16 bytes.
const EntryBit = 8

// IsEntry reports whether the code address of a func value is generated code's.
func IsEntry(code uintptr) bool { return code&EntryBit != 0 }

// Forwarder returns code for a func value that goes on to the func value in its second word.
func Forwarder() uintptr { return forwarder }
