package arith

import "github.com/bezout-lab/bezout/solver/internal/factor"

// IsPrime reports whether n is prime. The answer is certain: no composite below
// 2^64 passes the Miller–Rabin test to the first twelve prime bases.
// Package ntheory takes larger numbers.
func IsPrime(n uint64) bool { return factor.IsPrimeWord(n) }

// Factor returns the prime factors of n in order, each as often as it divides n.
// There are none for 0 and 1. It takes about n^¼ steps at worst.
// Package ntheory takes larger numbers.
func Factor(n uint64) []uint64 { return factor.Word(n) }
