package symbols_test

import (
	"fmt"
	"log"

	"github.com/traefik/yaegi/interp"
	"github.com/traefik/yaegi/stdlib"

	"github.com/bezout-lab/bezout/stdlib/symbols"
)

func ExamplePreload() {
	i := interp.New(interp.Options{})
	if err := symbols.Preload(i); err != nil {
		log.Fatal(err)
	}
	for _, code := range []string{"H(1e9)", "euclid(34, 12)", "euclid(15, 24).Win"} {
		fmt.Println(i.Eval(code))
	}
	// Output:
	// 202642367520564145 <nil>
	// Stan wins <nil>
	// false <nil>
}

// Interpreted code imports the solver as compiled code does.
func Example() {
	i := interp.New(interp.Options{})
	for _, table := range []interp.Exports{stdlib.Symbols, symbols.Symbols} {
		if err := i.Use(table); err != nil {
			log.Fatal(err)
		}
	}
	_, err := i.Eval(`package main

import (
	"context"
	"fmt"
	"math/big"

	"github.com/bezout-lab/bezout/solver"
)

func main() {
	count, err := solver.H(context.Background(), big.NewInt(100))
	fmt.Println(count, err)
}`)
	if err != nil {
		log.Fatal(err)
	}
	// Output: 2043 <nil>
}
