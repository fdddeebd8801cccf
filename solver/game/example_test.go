package game_test

import (
	"context"
	"fmt"
	"log"
	"slices"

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

func ExampleNewGraph() {
	// In Chomp, a move eats a square and all to the right of it and below. The corner is poisoned.
	chomp := game.NewGraph(func(rows []int, to func([]int)) {
		for r := range rows {
			for c := range rows[r] {
				next := slices.Clone(rows)
				for i := r; i < len(next); i++ {
					next[i] = min(next[i], c)
				}
				if next[0] > 0 {
					to(next)
				}
			}
		}
	})
	fmt.Println(chomp.Best(context.Background(), []int{4, 4, 4}))
	// Output: [[4 2 2]] <nil>
}

func ExampleGraph_Outcome() {
	roads := map[string][]string{"a": {"b"}, "b": {"a", "c"}, "c": {"d"}}
	g := game.NewGraph(func(town string, to func(string)) {
		for _, next := range roads[town] {
			to(next)
		}
	})
	fmt.Println(g.Outcome(context.Background(), "a"))
	fmt.Println(g.Outcome(context.Background(), "c"))
	// Output:
	// draw <nil>
	// win <nil>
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
