package game_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bezout-lab/bezout/solver/game"
)

func ExampleNew() {
	// Take one or two stones from either pile.
	g := game.New(func(a, b int, to func(a, b int)) {
		for k := 1; k <= 2; k++ {
			if k <= a {
				to(a-k, b)
			}
			if k <= b {
				to(a, b-k)
			}
		}
	})
	ctx := context.Background()
	fmt.Println(g.Grundy(ctx, 7, 5))
	fmt.Println(g.Best(ctx, 7, 5))
	fmt.Println(g.Misere().Win(ctx, 1, 0))
	// Output:
	// 3 <nil>
	// [[5 5] [7 4]] <nil>
	// false <nil>
}

func ExampleOctal() {
	kayles, err := game.Octal("0.77")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(kayles.Period(context.Background(), 1000))
	// Output: period 12 from heap 71, proved <nil>
}

func ExampleGame_Losing() {
	fmt.Println(game.Wythoff().Losing(context.Background(), 7))
	// Output: [[0 0] [1 2] [2 1] [3 5] [4 7] [5 3] [7 4]] <nil>
}
