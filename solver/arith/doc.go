// Package arith counts coprime things exactly, in O(n^⅔) time, and has the
// number theory that goes with that.
//
// Mertens, TotientSum and CoprimeCount share one engine. Functions that take a
// context use up to GOMAXPROCS threads, return its error within about 100 ms of
// its end, and report to its progress reporter (package progress). All are safe
// for concurrent use.
//
// On amd64 the hot loops use AVX2 if the processor has it. The build tag purego
// selects the portable Go that other processors run.
package arith
