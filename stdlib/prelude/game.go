package prelude

import (
	"reflect"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/game"
)

// NewGame makes a game from a function that lists its moves.
//
// The rule is a func(a, b int, to func(a, b int)), or the like for one or three
// piles, or a func(p P, to func(P)) for any other position: a struct, array,
// string or slice. It calls to with each position that a move may leave.
// Whoever cannot move loses.
//
// The game remembers its positions, so the rule must always give the same moves.
// They take about three bytes each on piles, some 60 otherwise, and up to 1 GiB in
// all; an interrupted question goes on where it stopped when it is asked again.
// A move may make a pile larger, but not negative. Only Outcome allows cycles.
// rays, octal and subtraction are much faster where they fit.
//
//	> g := game(func(a int, to func(a int)) {
//	. 	for k := 1; k*k <= a; k++ { to(a - k*k) }
//	. })
//	> g.Losing(20)
//	[[0] [2] [5] [7] [10] [12] [15] [17] [20]]
//	> kayles := game(func(row string, to func(string)) {
//	. 	for i := range row {
//	. 		if row[i] == 'I' { to(row[:i] + "." + row[i+1:]) }
//	. 		if strings.HasPrefix(row[i:], "II") { to(row[:i] + ".." + row[i+2:]) }
//	. 	}
//	. })
//	> kayles.Best("IIII")
//	[I..I]
//
//help:group impartial
//prelude:overloads NewGame NewGameOnPile NewGameOn
func NewGame(rule any) *Game {
	if f, ok := asRule[func(int, func(int))](rule); ok {
		return ruledGame(func() *game.Game { return game.New(f) })
	}
	if f, ok := asRule[func(int, int, func(int, int))](rule); ok {
		return ruledGame(func() *game.Game { return game.New(f) })
	}
	if f, ok := asRule[func(int, int, int, func(int, int, int))](rule); ok {
		return ruledGame(func() *game.Game { return game.New(f) })
	}
	if _, ok := asRule[func(int, func(...int))](rule); ok {
		task.Failf("game: a rule whose heaps may split is for heapGame")
	}
	task.Failf("game: want a rule such as func(a, b int, to func(a, b int)), on one, two or three int piles, "+
		"or func(p P, to func(P)) for a struct, array or slice P; got %s", typeName(rule))
	return nil
}

// NewGameOnPile is NewGame for one pile, which would fit NewGameOn too.
func NewGameOnPile(rule func(a int, to func(a int))) *Game { return NewGame(rule) }

// asRule also takes a value of a named function type.
func asRule[F any](rule any) (f F, ok bool) {
	v := reflect.ValueOf(rule)
	if !v.IsValid() || !v.CanConvert(reflect.TypeFor[F]()) {
		return f, false
	}
	if v.IsNil() {
		task.Failf("game: the rule is nil")
	}
	return v.Convert(reflect.TypeFor[F]()).Interface().(F), true
}

// HeapGame makes a game in which a move replaces one heap by any number of heaps.
//
// The rule calls to with the heaps that each move from a heap of n leaves; to()
// leaves none. It is asked once for each heap, and is bound as the rule of game is.
//
//	> g := heapGame(func(n int, to func(parts ...int)) {
//	. 	for a := 1; 2*a < n; a++ { to(a, n-a) }
//	. })
//	> g.Best(5, 7)
//	[[1 4 7] [5 2 5]]
//
//help:group impartial
func HeapGame(rule func(n int, to func(parts ...int))) *Game {
	if rule == nil {
		task.Failf("heapGame: the rule is nil")
	}
	return ruledGame(func() *game.Game { return game.NewHeap(rule) })
}

// Octal makes the heap game with a code such as "0.77", ".77", "4.3" or "4".
//
// Digit k after the point is for moves that take k stones from a heap. It is the
// sum of 1 if they may leave nothing, 2 if one heap, and 4 if two. A 4 before the
// point lets a heap split with no stone taken.
//
// A code may have 1,000 digits, and Grundy values may reach 65,535. Heaps up to
// n take O(n²) time at worst and nearly O(n) in many games. Once a period is
// proved, a heap of any size is free.
//
//	> octal("0.77").Grundy(1e18)
//	1
//	> octal("0.78")
//	error: octal: bad octal code "0.78": '8' is not a digit from 0 to 7
//
//help:group impartial
func Octal(code string) *Game {
	g, err := game.Octal(code)
	checkNamed("octal", err)
	return wrapGame(g)
}

// Subtraction makes the heap game in which a move takes one of the given
// numbers of stones from a heap.
//
// Heaps up to n take O(n) time for each number. The values always become
// periodic, and once that is proved a heap of any size is free.
//
//	> subtraction(1, 3, 4).Best(10, 4)
//	[[6 4] [10 1] [10 3]]
//
//help:group impartial
func Subtraction(stones ...int) *Game {
	g, err := game.Subtraction(stones...)
	checkNamed("subtraction", err)
	return wrapGame(g)
}

// Rays makes the game in which a move takes any positive multiple of one
// direction from one, two or three piles.
//
// A question solves every position below the one asked for. Win, Best and Losing
// usually take linear time on two piles, and reach 10^7 in a few seconds; on three
// they reach 1,000 in about a second. Grundy and Table take four bytes a position.
//
//	> rays([]int{1, 0}, []int{0, 1}, []int{1, 1}).Losing(5)
//	[[0 0] [1 2] [2 1] [3 5] [5 3]]
//
//help:group impartial
func Rays(directions ...[]int) *Game {
	g, err := game.Rays(directions...)
	checkNamed("rays", err)
	return wrapGame(g)
}

// EuclidGame is Euclid's game as a Game: a move takes a multiple of one pile from the other.
//
// There is no move once a pile is empty. It is solved in closed form, so piles
// may be of any size.
//
//	> euclidGame.Moves(25, 7)
//	[[4 7] [11 7] [18 7]]
//
//help:group impartial
var EuclidGame = wrapGame(game.Euclid())

// BezoutGame is Bézout's game as a Game: a move takes c and d with ad − bc = ±1.
//
// There is no move once a pile is empty, or if the piles have a common factor.
// It is solved in closed form, so piles may be of any size.
//
//	> bezoutGame.Moves(34, 21)
//	[[13 8] [21 13]]
//
//help:group impartial
var BezoutGame = wrapGame(game.Bezout())

// Wythoff is Wythoff's game: a move takes any number from one pile, or the same number from both.
//
// Win, Best and Losing are in closed form, so piles may be of any size. Grundy and
// Table cost what they do for rays.
//
//	> wythoff.Best(10, 15)
//	[[8 13] [9 15] [10 6]]
//
//help:group impartial
var Wythoff = wrapGame(game.Wythoff())

// GrundysGame is Grundy's game: a move splits a heap into two of different sizes.
//
// No period is known. Heaps up to n take nearly O(n) time.
//
//	> grundysGame.Losing(30)
//	[[0] [1] [2] [4] [7] [10] [20] [23] [26]]
//
//help:group impartial
var GrundysGame = wrapGame(game.Grundys())
