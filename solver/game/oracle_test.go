package game

import (
	"fmt"
	"slices"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// An oracle solves a game by plain recursion over whole positions.
type oracle struct {
	moves  func(pos []int) [][]int
	misere bool
	known  map[string]int
}

func (o oracle) grundy(pos []int) int {
	key := fmt.Sprint(pos)
	if value, ok := o.known[key]; ok {
		return value
	}
	var options []int
	for _, next := range o.moves(pos) {
		options = append(options, o.grundy(next))
	}
	value := 0
	for slices.Contains(options, value) || o.misere && options == nil && value == 0 {
		value++
	}
	o.known[key] = value
	return value
}

// agree asks g everything about each position, under both conventions.
func agree(t *testing.T, g *Game, moves func([]int) [][]int, positions [][]int) {
	t.Helper()
	for _, g := range []*Game{g, g.Misere()} {
		o := oracle{moves, g.misere, map[string]int{}}
		for _, pos := range positions {
			all := sortedSet(moves(pos))
			best := slices.DeleteFunc(slices.Clone(all), func(next []int) bool { return o.grundy(next) != 0 })
			ctx := t.Context()
			got := fmt.Sprint(must(g.Win(ctx, pos...)), must(g.Grundy(ctx, pos...)), must(g.Moves(ctx, pos...)), must(g.Best(ctx, pos...)))
			if outcome := must(g.Outcome(ctx, pos...)); outcome != map[bool]Outcome{true: Win, false: Loss}[o.grundy(pos) != 0] {
				t.Fatalf("%v at %v: the outcome is %s", g, pos, outcome)
			}
			if want := fmt.Sprint(o.grundy(pos) != 0, o.grundy(pos), all, best); got != want {
				t.Fatalf("%v at %v:\n got %s\nwant %s", g, pos, got, want)
			}
		}
		n := []int{1: 7, 2: 9, 3: 4}[g.piles]
		table := must(g.Table(t.Context(), n))
		var losing [][]int
		for _, pos := range cube(g.piles, n) {
			if got := must(table.At(pos...)); got != o.grundy(pos) {
				t.Fatalf("%v: the table has %d at %v, want %d", g, got, pos, o.grundy(pos))
			} else if got == 0 {
				losing = append(losing, pos)
			}
		}
		if got := must(g.Losing(t.Context(), n)); !slices.EqualFunc(got, losing, slices.Equal) {
			t.Fatalf("%v: Losing = %v, want %v", g, got, losing)
		}
	}
}

func cube(piles, n int) [][]int {
	if piles == 0 {
		return [][]int{nil}
	}
	var all [][]int
	for _, front := range cube(piles-1, n) {
		for last := range n + 1 {
			all = append(all, append(slices.Clone(front), last))
		}
	}
	return all
}

// fromMoves makes a game that is searched through its rule.
func fromMoves(piles int, moves func([]int) [][]int) *Game {
	switch piles {
	case 1:
		return New(func(a int, to func(int)) {
			for _, m := range moves([]int{a}) {
				to(m[0])
			}
		})
	case 2:
		return New(func(a, b int, to func(a, b int)) {
			for _, m := range moves([]int{a, b}) {
				to(m[0], m[1])
			}
		})
	}
	return New(func(a, b, c int, to func(a, b, c int)) {
		for _, m := range moves([]int{a, b, c}) {
			to(m[0], m[1], m[2])
		}
	})
}

type heapRule = func(n int, to func(parts ...int))

func sumMoves(rule heapRule) func([]int) [][]int {
	return func(pos []int) (moves [][]int) {
		for i, n := range pos {
			rule(n, func(parts ...int) { moves = append(moves, slices.Concat(pos[:i], parts, pos[i+1:])) })
		}
		return moves
	}
}

// octalRule reads digits[k] as the digit for taking k stones.
func octalRule(digits []int) heapRule {
	return func(n int, to func(...int)) {
		for k, digit := range digits {
			if digit&1 != 0 && n == k || digit&2 != 0 && n > k {
				to(n - k)
			}
			for a := 1; digit&4 != 0 && 2*a <= n-k; a++ {
				to(a, n-k-a)
			}
		}
	}
}

func grundysRule(n int, to func(...int)) {
	for a := 1; 2*a < n; a++ {
		to(a, n-a)
	}
}

func rayMoves(directions ...[]int) func([]int) [][]int {
	return func(pos []int) (moves [][]int) {
		for _, d := range directions {
			for next := slices.Clone(pos); ; moves = append(moves, slices.Clone(next)) {
				for i := range next {
					next[i] -= d[i]
				}
				if slices.Min(next) < 0 {
					break
				}
			}
		}
		return moves
	}
}

func euclidRule(a, b int, to func(a, b int)) {
	for rest := a - b; b > 0 && rest >= 0; rest -= b {
		to(rest, b)
	}
	for rest := b - a; a > 0 && rest >= 0; rest -= a {
		to(a, rest)
	}
}

// bezoutRule solves ad − bc = ±1 by the extended Euclidean algorithm.
func bezoutRule(a, b int, to func(a, b int)) {
	gcd, rest, d, nextD := a, b, 1, 0
	for rest > 0 {
		gcd, rest, d, nextD = rest, gcd%rest, nextD, d-gcd/rest*nextD
	}
	for _, sign := range []int{1, -1} {
		for k := -1; k <= 1 && gcd == 1 && a*b > 0; k++ {
			d := sign*d + k*b
			if c := (a*d - sign) / b; 0 <= c && c <= a && 0 <= d && d <= b {
				to(a-c, b-d)
			}
		}
	}
}

func pairMoves(rule func(a, b int, to func(a, b int))) func([]int) [][]int {
	return func(pos []int) (moves [][]int) {
		rule(pos[0], pos[1], func(a, b int) { moves = append(moves, []int{a, b}) })
		return moves
	}
}
