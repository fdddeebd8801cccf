package stdlib_test

import (
	"fmt"

	"github.com/bezout-lab/bezout/stdlib"
)

func ExampleLibrary_Value() {
	library := stdlib.New(nil)
	path, _ := stdlib.PathOf("bits")
	pkg, err := library.Import(path)
	if err != nil {
		panic(err)
	}
	object := pkg.Scope().Lookup("OnesCount")
	value, _ := library.Value(object)
	fmt.Println(object)
	fmt.Println(value.Interface().(func(uint) int)(255))
	// Output:
	// func math/bits.OnesCount(x uint) int
	// 8
}

func ExampleHelp() {
	doc, _ := stdlib.Help("gcd")
	fmt.Println(doc.Signature)
	fmt.Println(doc.Summary)
	// Output:
	// gcd(a, b Int) Int
	// gcd is the greatest common divisor of a and b.
}
