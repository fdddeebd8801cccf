// Package stdlib is all that a cell can name: Go's standard library, this
// module's solver packages, and the prelude.
//
// A [Library] gives the checker their types and the interpreter their values,
// from data embedded in the binary, so running cells needs no Go installation.
// Whatever would touch the whole process (standard streams, os.Exit, flags, the
// default loggers) is replaced by a version that belongs to the Library or to
// the running cell. Generic functions are given as source, to be instantiated.
package stdlib
