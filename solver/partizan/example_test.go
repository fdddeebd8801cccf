package partizan_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bezout-lab/bezout/solver/partizan"
)

func ExampleNew() {
	// In Cutcake, Left cuts a cake between two columns, and Right between two rows.
	type cake struct{ rows, columns int }
	cutcake := partizan.New(func(c cake, left, right func(parts ...cake)) {
		for k := 1; k < c.columns; k++ {
			left(cake{c.rows, k}, cake{c.rows, c.columns - k})
		}
		for k := 1; k < c.rows; k++ {
			right(cake{k, c.columns}, cake{c.rows - k, c.columns})
		}
	})
	fmt.Println(cutcake.Value(context.Background(), cake{2, 9}))
	// Output: 3 <nil>
}

func ExampleParse() {
	v, err := partizan.Parse(context.Background(), "{0|^} - ^")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v, v.Outcome())
	// Output: ^* the first player wins
}

func ExampleValue_Thermograph() {
	ctx := context.Background()
	v, err := partizan.Domineering(ctx, 2, 3)
	if err != nil {
		log.Fatal(err)
	}
	graph, err := v.Thermograph(ctx)
	fmt.Println(v, graph.Mean, graph.Temperature, err)
	// Output: {2|-1/2} 3/4 5/4 <nil>
}
