// Package arith takes exact sums from 1 to n in far fewer than n steps: it counts
// coprime things and primes, and sums multiplicative functions. It also has their tables.
//
// Mertens, TotientSum and CoprimeCount share one engine. Functions that take a
// context use up to GOMAXPROCS threads, return its error within about 100 ms of
// its end, and report to its progress reporter (package progress). All are safe
// for concurrent use.
//
// On amd64 the hot loops use AVX2 if the processor has it. The build tag purego
// selects the portable Go that other processors run.
package arith
