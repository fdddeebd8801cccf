// Package rule finds the simplest condition that agrees with a table of truth values.
//
// A condition is a decision list over atoms (Rivest, "Learning decision lists",
// 1987), and an atom says one thing about quantities such as the smaller pile or
// the gcd. Each has a length in bits, and the search looks for the shortest
// condition, exceptions included (Rissanen, "Modeling by shortest data description", 1978).
package rule
