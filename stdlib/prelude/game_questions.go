package prelude

import (
	"context"
	"math/big"
	"sync/atomic"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/game"
)

// A Game is the rules of an impartial game, with what is known of its positions.
//
// A position is one argument for each pile. For a heap game it is any number of
// heaps, of which a move changes one. Piles may be beyond an int where there is a
// closed form or a proved period. A game's tables, and each answer, may take
// 1 GiB, or half of the session's memory limit if that is less.
//
//help:group impartial
type Game struct{ rules func() *game.Game }

func wrapGame(g *game.Game) *Game { return &Game{func() *game.Game { return g }} }

func ruledGame(build func() *game.Game) *Game { return &Game{upToDate(build)} }

// upToDate returns a function that gives what build made, and builds it again once
// something that a user's rule may use has been declared again.
func upToDate[T any](build func() T) func() T {
	var last atomic.Pointer[revised[T]]
	return func() T {
		made := last.Load()
		if now := task.Revision(); made == nil || made.revision != now {
			made = &revised[T]{build(), now}
			last.Store(made)
		}
		return made.value
	}
}

type revised[T any] struct {
	value    T
	revision int64
}

// gameContext is the cell's context, with a memory limit that suits the session's.
func gameContext() context.Context {
	t := task.Current()
	if t.MemoryLimit/2 < game.DefaultMemoryLimit {
		return game.WithMemoryLimit(t.Context(), t.MemoryLimit/2)
	}
	return t.Context()
}

// askGame puts a question to the game.
func askGame[A, T any](g *Game, name string, question func(*game.Game, context.Context, A) (T, error), argument A) T {
	answer, err := question(g.made(name), gameContext(), argument)
	checkNamed(name, err)
	return answer
}

// askBig is askGame for piles of any size.
func askBig[T any](g *Game, name string, question func(game.Big, context.Context, ...*big.Int) (T, error), pos []Int) T {
	answer, err := question(g.made(name).Big(), gameContext(), toBigs(pos)...)
	checkNamed(name, err)
	return answer
}

func toBigs(numbers []Int) []*big.Int { return converted(numbers, Int.Big) }

func fromBigs(numbers []*big.Int) []Int { return converted(numbers, exact.FromBig) }

// atPosition lets a variadic method be asked as the others are.
func atPosition[T any](method func(*game.Game, context.Context, ...int) (T, error)) func(*game.Game, context.Context, []int) (T, error) {
	return func(g *game.Game, ctx context.Context, pos []int) (T, error) { return method(g, ctx, pos...) }
}

func (g *Game) made(name string) *game.Game {
	if g == nil || g.rules == nil {
		task.Failf("%s: this Game has no rules; make one with game, heapGame, octal, subtraction or rays", name)
	}
	return g.rules()
}

// Win reports whether the player to move wins.
//
// A search for it looks no further at a position once a move wins, so it often
// costs far less than Grundy.
//
//	> wythoff.Win(3, 5)
//	false
//	> wythoff.Win(pow(10, 40), 5)
//	true
//
//prelude:overloads Win WinBig
func (g *Game) Win(pos ...int) bool { return askGame(g, "Win", atPosition((*game.Game).Win), pos) }

// WinBig is Win for piles of any size.
func (g *Game) WinBig(pos ...Int) bool { return askBig(g, "Win", game.Big.Win, pos) }

// Outcome is "win", "loss" or "draw", for the player to move.
//
// It is the one question that allows cycles; in a draw, neither player can force
// a win. If it meets a cycle, it solves every position that can be reached, so
// they must be finite in number. That takes about 150 bytes each, and 25 a move.
//
//	> moves := [][]int{{1}, {0, 2}, {3}, {}}
//	> g := game(func(p int, to func(int)) { for _, q := range moves[p] { to(q) } })
//	> g.Outcome(0)
//	draw
//	> g.Outcome(2) == "win"
//	true
//
//prelude:overloads Outcome OutcomeBig
func (g *Game) Outcome(pos ...int) Outcome {
	return askGame(g, "Outcome", atPosition((*game.Game).Outcome), pos)
}

// OutcomeBig is Outcome for piles of any size.
func (g *Game) OutcomeBig(pos ...Int) Outcome { return askBig(g, "Outcome", game.Big.Outcome, pos) }

// Grundy is the Sprague–Grundy value: the least number that is not the value of
// a position one move away.
//
// It is 0 exactly where the player to move loses.
//
//	> octal(".77").Grundy(4, 7)
//	3
//
//prelude:overloads Grundy GrundyBig
func (g *Game) Grundy(pos ...int) int {
	return askGame(g, "Grundy", atPosition((*game.Game).Grundy), pos)
}

// GrundyBig is Grundy for piles of any size.
func (g *Game) GrundyBig(pos ...Int) Int {
	return exact.FromBig(askBig(g, "Grundy", game.Big.Grundy, pos))
}

// Moves gives the positions one move away, sorted and each once.
//
// In a heap game, what a move leaves stands in the place of its heap. The
// built-in families write an emptied heap as 0.
//
//	> octal(".77").Moves(3)
//	[[1] [1 1] [2]]
//
//prelude:overloads Moves MovesBig
func (g *Game) Moves(pos ...int) [][]int {
	return askGame(g, "Moves", atPosition((*game.Game).Moves), pos)
}

// MovesBig is Moves for piles of any size.
func (g *Game) MovesBig(pos ...Int) [][]Int {
	return converted(askBig(g, "Moves", game.Big.Moves, pos), fromBigs)
}

// Best gives the moves that win, or none if the position is lost.
//
//	> euclidGame.Best(34, 12)
//	[[10 12]]
//
//prelude:overloads Best BestBig
func (g *Game) Best(pos ...int) [][]int {
	return askGame(g, "Best", atPosition((*game.Game).Best), pos)
}

// BestBig is Best for piles of any size.
func (g *Game) BestBig(pos ...Int) [][]Int {
	return converted(askBig(g, "Best", game.Big.Best, pos), fromBigs)
}

// Misere is the game with the same moves in which whoever cannot move wins.
//
// Its Grundy value is 1 where there is no move, and the usual mex elsewhere.
// Such values do not add, so several heaps are searched as one position. If
// heaps split, that is feasible only for a few dozen stones.
//
//	> subtraction(1, 2, 3).Misere().Losing(10)
//	[[1] [5] [9]]
func (g *Game) Misere() *Game {
	g.made("Misere")
	rules := g.rules
	return &Game{func() *game.Game { return rules().Misere() }}
}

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

// CountLosing counts the ordered tuples of that many heaps, each from 1 to n, that lose.
//
// It needs a heap game or a game on one pile, in normal play. With m, the count
// is modulo m, and there may be any number of heaps; without, it may have 2^24
// bits. The cost is that of the Grundy values up to n, and a proved period
// reaches any n.
//
//	> octal("0.77").CountLosing(1e18, 2)
//	208333333333333329833333333333333420
//	> subtraction(1, 3, 4).CountLosing(1e18, 1e18, 1e9+7)
//	688693725
//
//prelude:overloads CountLosing CountLosingMod
func (g *Game) CountLosing(n, heaps Int) Int { return g.countLosing(n, heaps, nil) }

// CountLosingMod is CountLosing modulo m.
func (g *Game) CountLosingMod(n, heaps, m Int) Int { return g.countLosing(n, heaps, m.Big()) }

func (g *Game) countLosing(n, heaps Int, m *big.Int) Int {
	return result("CountLosing")(g.made("CountLosing").CountLosing(gameContext(), n.Big(), heaps.Big(), m))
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
	return g.rules().String()
}

// A Period is the result of a Game's method Period.
//
//help:group impartial
type Period = game.Period

// An Outcome is "win", "loss" or "draw": the result of a game's method Outcome.
//
//help:group impartial
type Outcome = game.Outcome
