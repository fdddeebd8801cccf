//go:build !purego

package sieve

import "github.com/bezout-lab/bezout/solver/internal/cpu"

func strike(logs []byte, strikers []striker, end uint64) {
	if cpu.AVX2 {
		strikeAMD64(logs, strikers, end)
	} else {
		strikeGo(logs, strikers, end)
	}
}

func classify(cells []Cell, logs []byte, p patternSet, threshold uint8) {
	if cpu.AVX2 {
		classifyAVX2(cells, logs, &p, threshold)
	} else {
		classifyGo(cells, logs, p, threshold)
	}
}

//go:noescape
func strikeAMD64(logs []byte, strikers []striker, end uint64)

//go:noescape
func classifyAVX2(cells []Cell, logs []byte, p *patternSet, threshold uint8)
