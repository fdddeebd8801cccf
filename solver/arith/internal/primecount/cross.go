package primecount

import (
	"unsafe"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
)

// A padded is part of a sieve, with a byte for each 30 integers. Around it there is
// room for a turn of the largest prime, so that crossing off needs no checks.
type padded struct{ bytes []byte }

func newPadded(size, margin uint64) padded {
	margin = (margin + 63) &^ 63
	return padded{make([]byte, size+2*margin)[margin:][:size]}
}

func (p padded) prefix(size uint64) padded { return padded{p.bytes[:size]} }

// A crosser crosses off the multiples of a prime p, and p itself. A turn of p bytes
// has eight of them, one for each bit.
type crosser struct {
	prime   uint32
	offsets [8]uint32 // in a turn, by bit
	pattern []byte    // for a small prime: a turn, and patternStep bytes more
}

const (
	// Below maskBelow it is quicker to mask every byte than to visit the multiples.
	maskBelow   = 200
	patternStep = 256
)

func newCrosser(p uint64) crosser {
	c := crosser{prime: uint32(p)}
	for bit := range 8 {
		multiple := p * sieve.Lowest(0, 1<<bit)
		c.offsets[multiple%30*8/30] = uint32(multiple / 30)
	}
	if p < maskBelow {
		pattern := newPadded(p+patternStep, p)
		for i := range pattern.bytes {
			pattern.bytes[i] = 0xff
		}
		c.visit(pattern, 0)
		c.pattern = pattern.bytes
	}
	return c
}

// cross works on the part of the sieve that starts at the given byte.
func (c *crosser) cross(part padded, origin uint64) {
	phase := origin % uint64(c.prime)
	if c.pattern == nil || !mask(part.bytes, c.pattern, phase) {
		c.visit(part, phase)
	}
}

// visit runs each turn that overlaps the part, of which the first began phase bytes before it.
func (c *crosser) visit(part padded, phase uint64) {
	o := &c.offsets
	o0, o1, o2, o3, o4, o5, o6, o7 := uintptr(o[0]), uintptr(o[1]), uintptr(o[2]), uintptr(o[3]), uintptr(o[4]), uintptr(o[5]), uintptr(o[6]), uintptr(o[7])
	turn, step := unsafe.Add(unsafe.Pointer(unsafe.SliceData(part.bytes)), -int(phase)), int(c.prime)
	for left := len(part.bytes) + int(phase); left > 0; left, turn = left-step, unsafe.Add(turn, step) {
		*(*byte)(unsafe.Add(turn, o0)) &^= 1 << 0
		*(*byte)(unsafe.Add(turn, o1)) &^= 1 << 1
		*(*byte)(unsafe.Add(turn, o2)) &^= 1 << 2
		*(*byte)(unsafe.Add(turn, o3)) &^= 1 << 3
		*(*byte)(unsafe.Add(turn, o4)) &^= 1 << 4
		*(*byte)(unsafe.Add(turn, o5)) &^= 1 << 5
		*(*byte)(unsafe.Add(turn, o6)) &^= 1 << 6
		*(*byte)(unsafe.Add(turn, o7)) &^= 1 << 7
	}
}
