// Package generic embeds our implementations of the standard library's generic
// functions, which compiled code cannot instantiate for a cell's types.
//
// Each directory has the path of the package that it stands for, and each
// function the type parameters of its original.
// The code is interpreted, so it is plain, and all of it but sort.Search is generic.
package generic

import "embed"

// Sources holds the implementations.
//
//go:embed cmp crypto database errors hash iter maps math reflect runtime slices sort sync unique weak
var Sources embed.FS
