// Package multsum sums a multiplicative function f from 1 to n, given only its
// values at prime powers. docs/primes.md derives the two methods.
//
// It first infers the polynomial that f is at primes, and checks it (infer.go, samples.go). If
// that matches a function g with an easy sum, then f = g * h where h lives on the
// powerful numbers, and the sum takes about √n steps (walk.go). Otherwise it
// takes O(n^⅔/log n) to sum the completely multiplicative g that agrees with f at
// primes (general.go). One procedure turns sums over primes into sums over all
// numbers at every quotient n/k (extend.go), and is solved backwards to get the sums
// over primes in the first place (primesums.go).
//
// All of it is modular. An exact sum is taken modulo as many primes as a bound on it requires.
package multsum
