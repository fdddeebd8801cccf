// Who wins some positions of Kayles? Run it with: repl run examples/kayles
package main

import (
	_ "embed"
	"fmt"
	"log"

	"example.com/kayles/heaps"
)

//go:embed positions.txt
var input string

func main() {
	positions, err := heaps.Parse(input)
	if err != nil {
		log.Fatal(err)
	}
	kayles := octal("0.77")
	for _, p := range positions {
		fmt.Printf("%v: the first player wins: %t; orders to take the pins singly: %v\n", p, kayles.Win(p...), p.Orders())
	}
}
