// Package search solves games from their rules, for packages game and partizan.
//
// A table of [Positions] gives each position a number, and asks the rule for
// its options: [PileTable] for piles of stones, [Table] for any Go value. All
// else works on those numbers. [Solve] is the depth-first search, [Impartial]
// finds outcomes and Grundy values with it, and a [Run] holds one question to
// its context and memory limit.
package search
