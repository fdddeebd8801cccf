//go:build !purego

package primecount

import "github.com/bezout-lab/bezout/solver/internal/cpu"

// countBits is the number of bits in whole cells.
func countBits(cells []byte) int64 {
	if cpu.AVX2 {
		return countBitsAVX2(cells)
	}
	return countBitsGo(cells)
}

// momentsOf is the moments of whole cells, as if they began a block.
func momentsOf(cells []byte) moments {
	if !cpu.AVX2 || len(cells) < 32 {
		return momentsGo(cells)
	}
	whole := len(cells) &^ 31
	count, later, bytes, residues := momentsAVX2(cells[:whole])
	bytes += 32 * (uint64(whole/32-1)*count - later)
	return moments(count<<countShift+30*bytes+residues) + momentsGo(cells[whole:]).shifted(uint64(whole/8))
}

// prefixCounts sets the number of bits before each cell, and returns their total.
func prefixCounts(before []uint32, block []byte) uint32 {
	if cpu.AVX2 {
		return prefixCountsAMD64(before, block)
	}
	return prefixCountsGo(before, block)
}

// mask applies a crosser's pattern from the given phase, and reports whether it could.
func mask(part, pattern []byte, phase uint64) bool {
	if !cpu.AVX2 || len(part)%patternStep != 0 {
		return false
	}
	period := uint64(len(pattern) - patternStep)
	maskAVX2(part, &pattern[0], phase, patternStep%period, period)
	return true
}

//go:noescape
func countBitsAVX2(cells []byte) int64

// momentsAVX2 takes runs of 32 bytes. For each bit it adds up 1, the number of runs
// after its own, the index of its byte in the run, and its residue modulo 30.
//
//go:noescape
func momentsAVX2(runs []byte) (count, later, bytes, residues uint64)

//go:noescape
func prefixCountsAMD64(before []uint32, block []byte) uint32

//go:noescape
func maskAVX2(part []byte, pattern *byte, phase, step, period uint64)
