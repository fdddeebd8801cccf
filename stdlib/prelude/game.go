package prelude

import (
	"context"
	"reflect"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/game"
)

// NewGame makes a game on one, two or three piles from a function that lists its moves.
//
// The rule is a func(a, b int, to func(a, b int)), or the like for one or three
// piles. It calls to with each position that a move from (a, b) may leave.
// Whoever cannot move loses.
//
// The rule is asked once for each position that a search reaches, so it must
// always give the same moves. A move may make a pile larger, but a negative
// pile or a cycle is an error. The game keeps its values, in about three bytes
// a position and up to 1 GiB, so an interrupted question goes on where it
// stopped when it is asked again. rays, octal and subtraction are much faster
// where they fit.
//
//	> g := game(func(a int, to func(a int)) {
//	. 	for k := 1; k*k <= a; k++ { to(a - k*k) }
//	. })
//	> g.Losing(20)
//	[[0] [2] [5] [7] [10] [12] [15] [17] [20]]
//
//help:group impartial
func NewGame(rule any) *Game {
	if f, ok := asRule[func(int, func(int))](rule); ok {
		return wrapGame(game.New(f))
	}
	if f, ok := asRule[func(int, int, func(int, int))](rule); ok {
		return wrapGame(game.New(f))
	}
	if f, ok := asRule[func(int, int, int, func(int, int, int))](rule); ok {
		return wrapGame(game.New(f))
	}
	if _, ok := asRule[func(int, func(...int))](rule); ok {
		task.Failf("game: a rule whose heaps may split is for heapGame")
	}
	task.Failf("game: want a rule such as func(a, b int, to func(a, b int)), on one, two or three piles, got %s", typeName(rule))
	return nil
}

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
	return wrapGame(game.NewHeap(rule))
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
// handle 64 positions at a step, and reach 1,000 on three piles in about a
// second. Grundy and Table take four bytes a position.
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
// may be any int.
//
//	> euclidGame.Moves(25, 7)
//	[[4 7] [11 7] [18 7]]
//
//help:group impartial
var EuclidGame = wrapGame(game.Euclid())

// BezoutGame is Bézout's game as a Game: a move takes c and d with ad − bc = ±1.
//
// There is no move once a pile is empty, or if the piles have a common factor.
// It is solved in closed form, so piles may be any int.
//
//	> bezoutGame.Moves(34, 21)
//	[[13 8] [21 13]]
//
//help:group impartial
var BezoutGame = wrapGame(game.Bezout())

// Wythoff is Wythoff's game: a move takes any number from one pile, or the same number from both.
//
// Win, Best and Losing are in closed form, so piles may be any int. Grundy and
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

// A Game is the rules of an impartial game, with what is known of its positions.
//
// A position is one argument for each pile. For a heap game it is any number of
// heaps, of which a move changes one. A game's tables, and each answer, may take
// 1 GiB, or half of the session's memory limit if that is less.
//
//help:group impartial
type Game struct{ rules *game.Game }

func wrapGame(g *game.Game) *Game { return &Game{g} }

// askGame puts a question to the game, under the session's memory limit.
func askGame[A, T any](g *Game, name string, question func(*game.Game, context.Context, A) (T, error), argument A) T {
	t := task.Current()
	ctx := t.Context()
	if t.MemoryLimit/2 < game.DefaultMemoryLimit {
		ctx = game.WithMemoryLimit(ctx, t.MemoryLimit/2)
	}
	answer, err := question(g.made(name), ctx, argument)
	checkNamed(name, err)
	return answer
}

// atPosition lets a variadic method be asked as the others are.
func atPosition[T any](method func(*game.Game, context.Context, ...int) (T, error)) func(*game.Game, context.Context, []int) (T, error) {
	return func(g *game.Game, ctx context.Context, pos []int) (T, error) { return method(g, ctx, pos...) }
}

func (g *Game) made(name string) *game.Game {
	if g == nil || g.rules == nil {
		task.Failf("%s: this Game has no rules; make one with game, heapGame, octal, subtraction or rays", name)
	}
	return g.rules
}

// Win reports whether the player to move wins.
//
//	> wythoff.Win(3, 5)
//	false
func (g *Game) Win(pos ...int) bool { return askGame(g, "Win", atPosition((*game.Game).Win), pos) }

// Grundy is the Sprague–Grundy value: the least number that is not the value of
// a position one move away.
//
// It is 0 exactly where the player to move loses.
//
//	> octal(".77").Grundy(4, 7)
//	3
func (g *Game) Grundy(pos ...int) int {
	return askGame(g, "Grundy", atPosition((*game.Game).Grundy), pos)
}

// Moves gives the positions one move away, sorted and each once.
//
// In a heap game, what a move leaves stands in the place of its heap. The
// built-in families write an emptied heap as 0.
//
//	> octal(".77").Moves(3)
//	[[1] [1 1] [2]]
func (g *Game) Moves(pos ...int) [][]int {
	return askGame(g, "Moves", atPosition((*game.Game).Moves), pos)
}

// Best gives the moves that win, or none if the position is lost.
//
//	> euclidGame.Best(34, 12)
//	[[10 12]]
func (g *Game) Best(pos ...int) [][]int {
	return askGame(g, "Best", atPosition((*game.Game).Best), pos)
}

// Misere is the game with the same moves in which whoever cannot move wins.
//
// Its Grundy value is 1 where there is no move, and the usual mex elsewhere.
// Such values do not add, so several heaps are searched as one position. If
// heaps split, that is feasible only for a few dozen stones.
//
//	> subtraction(1, 2, 3).Misere().Losing(10)
//	[[1] [5] [9]]
func (g *Game) Misere() *Game { return wrapGame(g.made("Misere").Misere()) }

// Table gives the Grundy value of every position with no pile above n.
//
// For a heap game these are single heaps. It takes four bytes a position.
//
//	> wythoff.Table(3)
//	Grundy values of Wythoff's game
//	a\b │ 0 1 2 3
//	────┼────────
//	  0 │ 0 1 2 3
//	  1 │ 1 2 0 4
//	  2 │ 2 0 1 5
//	  3 │ 3 4 5 6
func (g *Game) Table(n Int) *Table {
	return &Table{askGame(g, "Table", (*game.Game).Table, intArgument("Table", n)), "Grundy values of " + g.String()}
}

// Losing gives every losing position with no pile above n, in each order of its piles.
//
// They are sorted. For a heap game they are single heaps.
//
//	> wythoff.Losing(5)
//	[[0 0] [1 2] [2 1] [3 5] [5 3]]
func (g *Game) Losing(n Int) [][]int {
	return askGame(g, "Losing", (*game.Game).Losing, intArgument("Losing", n))
}

// Period looks for a period in the Grundy values of heaps 0 to limit.
//
// It needs a heap game or a game on one pile. For octal it is proved, by Guy and
// Smith's theorem, once limit reaches 2·(Start + Length) + the number of digits;
// for subtraction, once it reaches Start + Length + the largest move. Any other
// period is only observed, and must then show three times over and cover at
// least the last half of the heaps.
//
//	> octal("0.77").Period(1000)
//	period 12 from heap 71, proved
//	> grundysGame.Period(1000)
//	no period seen up to heap 1000
func (g *Game) Period(limit Int) Period {
	return askGame(g, "Period", (*game.Game).Period, intArgument("Period", limit))
}

func intArgument(name string, n Int) int {
	small, fits := exact.Int64(n)
	if !fits {
		task.Failf("%s: %s does not fit in int", name, exact.Brief(n))
	}
	return int(small)
}

// String names the game.
func (g *Game) String() string {
	if g == nil || g.rules == nil {
		return "a game with no rules"
	}
	return g.rules.String()
}

// A Period is the result of a Game's method Period.
//
//help:group impartial
type Period = game.Period
