// Package symbols gives the compiled solver to a program that embeds the
// interpreter yaegi (github.com/traefik/yaegi). It does not bring in the
// evaluator of the repl command, so the language is yaegi's own.
//
// [Symbols] has the packages under solver, for interpreted code to import.
// [Preload] also declares the prelude's functions and variables, such as H and
// euclid, under the names that a cell has for them.
//
// # The prelude in yaegi
//
// An integer parameter takes a Go integer, a whole float below 2^53 such as 1e9,
// a *big.Int, a string of digits or an Int. yaegi rounds a larger float constant,
// so that is refused: write 1000000000000000000 for 1e18.
//
// An Int, a Rat and a Mod have no operators here. They print, and can be passed
// on, and x.Big() gives an Int as a *big.Int. The names Int, Rat and Mod are
// functions that make them, as in wythoff.Table(Int(8)): methods convert nothing.
// A function whose result depends on the types of its arguments, as that of gcd
// does, returns an interface value. Generic functions and types are left out.
//
// Bad input is a panic, which Eval returns as an error. The prelude prints to
// os.Stdout, and cannot be interrupted; the solver's packages take a context.
package symbols

import (
	"fmt"
	"reflect"

	"github.com/traefik/yaegi/interp"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

// Symbols is for [interp.Interpreter.Use]. As in yaegi's own tables, a key is an
// import path, a slash and the package's name.
var Symbols = map[string]map[string]reflect.Value{catalog.Prelude + "/prelude": preludeSymbols()}

// Preload lets i import the solver's packages, and declares the prelude's names
// in its package main. It does not load the standard library.
func Preload(i *interp.Interpreter) error {
	if err := i.Use(Symbols); err != nil {
		return err
	}
	_, err := i.Eval(fmt.Sprintf("import . %q", catalog.Prelude))
	return err
}
