package prelude

// H counts the winning positions of Bézout's game with a + b ≤ n.
//
// A position is two coprime piles a, b > 0, and (a, b) and (b, a) both count.
// This is the function of Project Euler problem 787.
//
// n may be from 0 to 1e21. The time grows as n^(2/3), and the work is shared
// among all threads. A long call saves its progress each minute, and the same call
// resumes it; repl sum spreads one over machines.
//
//	> H(100)
//	2043
//	> H(1e9)
//	202642367520564145
//
//help:group games
func H(n Int) Int {
	return longSum("H", n)
}
