package prelude

import (
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver"
)

// H counts the winning positions of Bézout's game with a + b ≤ n.
//
// A position is two coprime piles a, b > 0, and (a, b) and (b, a) both count.
// This is the function of Project Euler problem 787.
//
// n may be from 0 to 1e18. The time grows as n^(2/3), and the work is shared
// among all threads.
//
//	> H(100)
//	2043
//	> H(1e9)
//	202642367520564145
//
//help:group games
func H(n Int) Int {
	return exact.FromBig(task.Must(solver.H(task.Context(), n.Big())))
}
