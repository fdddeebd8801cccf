// Package multsum sums a multiplicative function f from 1 to n, given only its
// values at prime powers. docs/primes.md derives the methods.
//
// It first infers the polynomial that f is at primes, and checks it (infer.go, samples.go).
// Then it takes a simpler g that agrees with f at nearly all primes. So f = h * g, where h
// lives on the powerful numbers, and f's sum needs g's at only a few quotients of n (walk.go).
//
// If the polynomial allows, g is the convolution of two easy functions, and its sums
// take about √n steps (powerful.go, hyperbola.go). Otherwise g is completely multiplicative,
// and they take O(n^⅔/log n) (general.go). There one procedure turns sums over primes into
// sums over all numbers (extend.go), and is solved backwards to get the sums over primes
// in the first place, which are also PrimeSums.
//
// All of it is modular. An exact sum is taken modulo as many primes as a bound on it
// requires: eight at a time for g (package lanes), and a word at a time for f.
package multsum
