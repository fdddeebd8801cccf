// Package vm is the first tier: it runs the functions of package ir on yaegi.
//
// The operations that yaegi gets right (operators, assignment, indexing,
// branches) are written out as Go statements, which yaegi compiles into a graph of
// closures. The others (calls, closures, interfaces, defer, maps, channels) are
// empty statements there, whose closures this package supplies. It also makes the
// frames and steps through the graph itself. That is what lets it stop at any
// loop or call, give the position of a panic, and unwind in linear time.
//
// It counts calls and turns of loops, and hands hot code to a [Compiler].
// Compiled code calls the exported functions of this package for what both
// tiers must do alike.
package vm
