// Package primecount counts and sums the primes up to x in O(x^⅔/log² x) time and
// about x^⅓ memory, by the method of Deléglise and Rivat (1996), with Gourdon's
// reflection of the easy leaves (2001). docs/primes.md derives it.
//
// Each number n has a weight w(n): 1 to count, and n to sum. Π(t) is the weight of
// the primes up to t, and φ(t, p) that of the numbers up to t with no prime below p.
// For any y from x^⅓ to √x,
//
//	Π(x) = Π(y) − 1 + Σ μ(m)·w(m)·φ(x/m, 17)    over rough m ≤ y
//	     − Σ μ(m)·w(pm)·φ(x/pm, p)              over p ≥ 17 and m ≤ y < pm, m's primes above p
//	     − Σ w(q)·(Π(x/q) − Π(q − 1))           over primes y < q ≤ √x.
//
// A term of the second sum is a leaf. It is easy where t = x/pm is below p², for
// then φ(t, p) is 1 and the primes from p to t. The hard leaves, and the third
// sum, are read from one sieve up to x/y as it crosses off one prime after another.
package primecount
