package sieve

import "sync"

// The smallest primes strike too often to go one multiple at a time. Their
// weights repeat, so they are added from patterns, many bytes at once.
var patternPrimes = [...][]uint64{{17, 19, 23}, {29, 31}, {37, 41}, {43, 47}, {53, 59}, {61, lastPatternPrime}}

const lastPatternPrime = 67

// A patternSet has the weights of each group of primes for a block or more.
type patternSet [len(patternPrimes)][]byte

// patterns each hold one period and then a block.
var patterns = sync.OnceValue(func() (set patternSet) {
	for i, primes := range patternPrimes {
		size := uint64(8)
		for _, p := range primes {
			size *= p
		}
		pattern := make([]byte, size+blockCells*cellBytes)
		for _, p := range primes {
			w := weight(p)
			for _, r := range residues {
				for j := index(p * r); j < uint64(len(pattern)); j += 8 * p {
					pattern[j] += w
				}
			}
		}
		set[i] = pattern
	}
	return set
})

// patternsAt returns the patterns from the given cell on.
func patternsAt(cell uint64) patternSet {
	set := patterns()
	for i, pattern := range set {
		set[i] = pattern[cell*cellBytes%uint64(len(pattern)-blockCells*cellBytes):]
	}
	return set
}
