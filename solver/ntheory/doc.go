// Package ntheory has the everyday functions of number theory that math/big
// lacks, for integers of any size: primes and factors, modular equations,
// binomials and partitions. Package arith has sums and tables over 1 to n.
//
// No function changes its arguments, or returns memory that they share. An error
// for bad input names the argument. A function that takes a context reports to
// its progress reporter (package progress), and returns its error soon after it
// ends: within one operation of math/big, which for millions of digits is a
// second or so. All are safe for concurrent use.
package ntheory
