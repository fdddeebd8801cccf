// Package sequence finds formulas for package guess. Each kind of formula has a
// file, with its search, its evaluation and its notation.
//
// A search proposes candidates, which have been checked exactly against every term.
// [Find] takes the one with the shortest description, if it has enough evidence.
package sequence
