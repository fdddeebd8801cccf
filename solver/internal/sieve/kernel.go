package sieve

import (
	"encoding/binary"
	"unsafe"
)

// strikeGo runs each striker's turns that start before end. logs must reach a
// step past end, which is not checked: this is the sieve's hottest loop.
func strikeGo(logs []byte, strikers []striker, end uint64) {
	base := unsafe.Pointer(unsafe.SliceData(logs))
	for i := range strikers {
		k := &strikers[i]
		next, step, w, o := uint64(k.next), uint64(k.step), k.weight, &k.offsets
		for ; next < end; next += step {
			turn := unsafe.Add(base, next)
			*(*uint8)(unsafe.Add(turn, o[0])) += w
			*(*uint8)(unsafe.Add(turn, o[1])) += w
			*(*uint8)(unsafe.Add(turn, o[2])) += w
			*(*uint8)(unsafe.Add(turn, o[3])) += w
			*(*uint8)(unsafe.Add(turn, o[4])) += w
			*(*uint8)(unsafe.Add(turn, o[5])) += w
			*(*uint8)(unsafe.Add(turn, o[6])) += w
			*(*uint8)(unsafe.Add(turn, o[7])) += w
		}
		k.next = uint32(next)
	}
}

// word loads one turn of a cell.
func word(cell *[cellBytes]byte, turn int) uint64 {
	i := turn & 7 * 8
	return binary.LittleEndian.Uint64(cell[i : i+8 : i+8])
}

// classifyGo sets Plus and Minus from the bytes of logs plus the patterns, and
// clears logs. A flagged byte gives neither. Another gives Minus if it is odd or
// below threshold, but not both, and else Plus. Without its flag, no total
// passes 127.
func classifyGo(cells []Cell, logs []byte, p patternSet, threshold uint8) {
	const (
		ones   = 0x0101010101010101
		highs  = 0x80 * ones
		top    = 0xff << 56
		gather = 0x0002040810204081 // moves each byte's high bit to the top byte
	)
	reach := uint64(0x80-threshold) * ones // sets the high bit at the threshold
	for i := range cells {
		at := func(b []byte) *[cellBytes]byte { return (*[cellBytes]byte)(b[i*cellBytes:]) }
		own, p0, p1, p2, p3, p4, p5 := at(logs), at(p[0]), at(p[1]), at(p[2]), at(p[3]), at(p[4]), at(p[5])
		var flagged, plus uint64
		for j := range 8 {
			t := word(own, j) + word(p0, j) + word(p1, j) + word(p2, j) + word(p3, j) + word(p4, j) + word(p5, j)
			flagged = flagged>>8 | t&highs*gather&top
			plus = plus>>8 | ((t&^highs+reach)^t<<7)&highs*gather&top
		}
		cells[i].Plus, cells[i].Minus = plus&^flagged, ^(plus | flagged)
	}
	clear(logs)
}
