package prelude

import (
	"context"
	"fmt"
	"math/big"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/solver"
)

// Euclid solves Euclid's game from piles of a and b.
//
// Stan and then Ollie take turns to subtract a positive multiple of the smaller
// pile from the larger. Whoever empties a pile wins.
//
// a and b must be positive, and may be of any size. The cost is that of a few
// multiplications.
//
//	> euclid(34, 12)
//	Stan wins: move to (10, 12); Grundy value 2
//	> fmt.Println(euclid(15, 24))
//	Ollie wins
//	> euclid(5, 0)
//	error: euclid: the game needs two positive numbers, got 5 and 0
//
//help:group games
func Euclid(a, b Int) Verdict { return solveGame("euclid", solver.Euclid, a, b) }

// Bezout solves Bézout's game from piles of a and b.
//
// A move takes c ≥ 0 and d ≥ 0 stones from them, where ad − bc = ±1. Whoever
// empties a pile wins. Piles with a common factor have no move, and their
// verdict is not Playable.
//
// a and b must be positive, and may be of any size. The cost is that of a gcd.
//
//	> bezout(3, 4)
//	Stan wins: move to (2, 3); Grundy value 2
//	> bezout(4, 6)
//	not playable: the piles have a common factor, so there is no move
//
//help:group games
func Bezout(a, b Int) Verdict { return solveGame("bezout", solver.Bezout, a, b) }

func solveGame(name string, solve func(context.Context, *big.Int, *big.Int) (solver.Verdict, error), a, b Int) Verdict {
	v, err := solve(task.Context(), a.Big(), b.Big())
	checkNamed(name, err)
	return Verdict{Win: v.Win, Grundy: exact.FromBig(v.Grundy), Move: intsOf(v.Move), Playable: v.Playable}
}

func intsOf(numbers []*big.Int) []Int {
	ints := make([]Int, len(numbers))
	for i, z := range numbers {
		ints[i] = exact.FromBig(z)
	}
	return ints
}

// A Verdict is what euclid or bezout makes of a position.
//
// It prints as "Stan wins", "Ollie wins" or "not playable". The prompt adds the
// move and the Grundy value.
//
//help:group games
type Verdict struct {
	Win      bool  // whether the player to move, Stan, wins
	Grundy   Int   // the Sprague–Grundy value
	Move     []Int // the piles after a winning move, in the order given; empty if there is none
	Playable bool  // false if there is no move at all
}

// String gives the verdict in the judges' words.
func (v Verdict) String() string { return solver.Verdict{Win: v.Win, Playable: v.Playable}.String() }

// Render adds the reasons to String.
func (v Verdict) Render() display.Data {
	move, grundy := "none", display.Format(v.Grundy)
	reason := "no move wins for Stan; Grundy value " + grundy
	if !v.Playable {
		reason, move = "the piles have a common factor, so there is no move", "none: the piles have a common factor"
	} else if len(v.Move) == 2 {
		move = fmt.Sprintf("to (%s, %s)", display.Format(v.Move[0]), display.Format(v.Move[1]))
		reason = "move " + move + "; Grundy value " + grundy
	}
	table := display.Table{Caption: v.String(), AlignLeft: true, RowNames: []string{"Winning move", "Grundy value"}, Rows: [][]string{{move}, {grundy}}}
	return display.Rich(v.String()+": "+reason, table.HTML())
}

// EuclidLine plays Euclid's game perfectly from piles of a and b, and gives
// each position in turn.
//
// The last has an empty pile. The loser never has a choice, so the line is the
// only one. There are up to five moves for each digit. The line may take 1 GiB,
// which is enough for any piles of 20,000 digits.
//
//	> euclidLine(25, 7)
//	[[25 7] [11 7] [4 7] [4 3] [1 3] [1 0]]
//
//help:group games
func EuclidLine(a, b Int) [][]Int {
	line, err := solver.EuclidLine(task.Context(), a.Big(), b.Big())
	checkNamed("euclidLine", err)
	positions := make([][]Int, len(line))
	for i := range line {
		task.ExitIfStopped()
		positions[i], line[i] = intsOf(line[i]), nil
	}
	return positions
}

// EuclidLosing gives the number of pairs 0 < x < y ≤ n that lose Euclid's game,
// and their sum of x + y.
//
// The sum is S(n) of Project Euler problem 325. It takes O(log n) steps, and n
// may have 5,000 digits.
//
//	> euclidLosing(10)
//	16 211
//
//help:group games
func EuclidLosing(n Int) (count, sum Int) {
	c, s, err := solver.EuclidLosing(task.Context(), n.Big())
	checkNamed("euclidLosing", err)
	return exact.FromBig(c), exact.FromBig(s)
}

// Beatty gives Σt, Σkt and Σt² over 1 ≤ k ≤ n, for t = ⌊kφ⌋ and the golden ratio φ.
//
// It uses no floating point. It takes O(log n) steps, and n may have 5,000 digits.
//
//	> beatty(3) // t is 1, 3, 4
//	8 19 26
//
//help:group games
func Beatty(n Int) (t, kt, tt Int) {
	x, y, z, err := solver.Beatty(task.Context(), n.Big())
	checkNamed("beatty", err)
	return exact.FromBig(x), exact.FromBig(y), exact.FromBig(z)
}
