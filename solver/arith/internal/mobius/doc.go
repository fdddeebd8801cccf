// Package mobius sums the Möbius function against weights in O(N^⅔) time.
//
// It works on the rough numbers of package sieve: μ′ is μ on them, M′ is the
// running sum of μ′, and C counts them. All divisions round down. The sieve runs
// to u ≈ N^⅔, which leaves the K = N/u largest quotients x = N/k. For those,
// with v = √x and n rough,
//
//	M′(x) = 1 + M′(v)·C(v) − Σ_{1<n≤v} M′(x/n) − Σ_{n≤v} μ′(n)·C(x/n).
//
// The pair (k, n) is a term. Its quotient N/(kn) is below u unless kn ≤ K, and
// those few terms are put in last. Each of the others is added up when the sieve
// passes its quotient: from a table indexed by the quotient while that is near
// (up to about √N), and from one indexed by kn once it is far. Where k is so
// large that the quotient hardly moves with it, a Stream sums by parts: see pairs.go.
//
// No table outlives the sieve's passing, so memory is O(N^⅓). A job sums μ′ over
// one range alone, and its result is linear in those values: jobs are independent,
// and their results add up.
//
// docs/counting.md has the derivation.
package mobius
