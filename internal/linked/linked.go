// Package linked holds the compiled symbols that generic code needs and that no
// other package can name: unexported ones, and those of solver/internal.
//
// A generic function is instantiated for a cell's types from its source, outside
// its package. So each package that has such symbols hands them over, in a
// generated file.
package linked

// Symbols is by import path and then by name, in the forms of provider.Provider's
// Symbol. It is written only while packages are initialised.
var Symbols = map[string]map[string]any{}
