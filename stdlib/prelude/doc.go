// Package prelude holds the names that every cell can use with no import.
//
// Each exported function, variable and type is one name, with the signature
// that users see. The first letter is lowered, except for types, H and Display:
// EuclidLine is typed euclidLine. A leading New is dropped, so that NewGame, typed
// game, can stand beside the type Game.
//
// This package is not an API for compiled programs; they use package solver.
//
// # Overloads
//
// A directive at the end of the doc comment of a function or method lists all
// its forms, itself among them:
//
//	//prelude:overloads GcdInt Gcd
//
// A call gets the form that its arguments fit with the cheapest conversions, and
// the first on a tie. The others are no names of their own. They may be generic,
// and differ in their number of parameters. On a type, the directive lists the
// functions that construct it, as in Rat(1, 2).
//
// # Generic code
//
// Generic functions, types and methods, here and under solver, are instantiated
// for a cell's types from their own source. All that they call and that is not
// generic stays compiled. They see an exact type as cells do, so Int{} and its
// fields are for a helper that is not generic.
//
// # Help
//
// A name's doc comment is its help. Begin with the Go name, which is shown as
// users type it; elsewhere write names as users do. The first sentence is the
// summary in lists. Plain paragraphs give the meaning, the limits and the cost.
// Indented lines, the first starting with "> ", are the example: cells after
// "> " (and ". " for each further line of a cell), each followed by exactly
// what it prints and shows. A failure is written "error: " and its message,
// and a line "..." stands for any lines. Tests replay it in a new session.
// A directive at the end names the group:
//
//	// Isqrt is the integer part of the square root of n.
//	//
//	// n must not be negative. The cost is that of a few divisions.
//	//
//	//	> isqrt(99)
//	//	9
//	//	> isqrt(-1)
//	//	error: isqrt: n must not be negative, got -1
//	//
//	//help:group arithmetic
//
// The groups are games (Euclid's and Bézout's), counting, arithmetic, factors, impartial,
// formulas and display. Within one, names keep the order of their files and
// declarations. Functions and variables need an example; for types it is
// optional. Exported methods are documented in the same way, with no group,
// and so are those of a type that is an alias of one elsewhere in this module.
// Comments on exported fields are shown with their type.
//
// After any change, run go generate in this directory. It writes the bindings,
// outlines and help in package stdlib, and docs/prelude.md.
package prelude

//go:generate go run ../internal/generate
