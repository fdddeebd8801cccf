//go:build !amd64 || purego

package sieve

func strike(logs []byte, strikers []striker, end uint64) { strikeGo(logs, strikers, end) }

func classify(cells []Cell, logs []byte, p patternSet, threshold uint8) {
	classifyGo(cells, logs, p, threshold)
}
