package prelude

import (
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/game"
)

// NewGameOn is NewGame for positions of any other type.
func NewGameOn[P any](rule func(p P, to func(P))) *GameOn[P] {
	needRule("game", rule != nil)
	return &GameOn[P]{upToDate(func() *game.Graph[P] { return game.NewGraph(rule) })}
}

func needRule(name string, hasRule bool) {
	if !hasRule {
		task.Failf("%s: the rule is nil", name)
	}
}

func needMade(name, maker string, made bool) {
	if !made {
		task.Failf("%s: this game has no rules; make one with %s", name, maker)
	}
}

// A GameOn is an impartial game whose positions are of type P, as game makes it.
//
// Positions are equal if they are ==, with slices compared by their elements.
// They are copied, slices too, as they pass in and out, so a rule may change its
// position and pass it to to again and again. A pointer is compared by address;
// a map or a func is an error.
//
//	> type Heap struct{ stones, most int } // Fibonacci Nim: take up to twice the last move
//	> g := game(func(p Heap, to func(Heap)) {
//	. 	for k := 1; k <= min(p.stones, p.most); k++ { to(Heap{p.stones - k, 2 * k}) }
//	. })
//	> g.Win(Heap{89, 88})
//	false
//	> g.Best(Heap{20, 19})
//	[{18 4}]
//
//help:group impartial
type GameOn[P any] struct{ rules func() *game.Graph[P] }

func (g *GameOn[P]) graph(name string) *game.Graph[P] {
	needMade(name, "game", g != nil && g.rules != nil)
	return g.rules()
}

// Win reports whether the player to move wins.
func (g *GameOn[P]) Win(p P) bool {
	win, err := g.graph("Win").Win(gameContext(), p)
	checkNamed("Win", err)
	return win
}

// Outcome is "win", "loss" or "draw". It is the one question that allows cycles.
func (g *GameOn[P]) Outcome(p P) Outcome {
	outcome, err := g.graph("Outcome").Outcome(gameContext(), p)
	checkNamed("Outcome", err)
	return outcome
}

// Grundy is the least number that is not the Grundy value of a position one move away.
func (g *GameOn[P]) Grundy(p P) int {
	value, err := g.graph("Grundy").Grundy(gameContext(), p)
	checkNamed("Grundy", err)
	return value
}

// Moves gives the positions one move away, each once, in the rule's order.
func (g *GameOn[P]) Moves(p P) []P {
	moves, err := g.graph("Moves").Moves(gameContext(), p)
	checkNamed("Moves", err)
	return moves
}

// Best gives the moves that win, or none if the position is lost.
func (g *GameOn[P]) Best(p P) []P {
	moves, err := g.graph("Best").Best(gameContext(), p)
	checkNamed("Best", err)
	return moves
}

// Misere is the game with the same moves in which whoever cannot move wins.
func (g *GameOn[P]) Misere() *GameOn[P] {
	g.graph("Misere")
	rules := g.rules
	return &GameOn[P]{func() *game.Graph[P] { return rules().Misere() }}
}

// String names the game.
func (g *GameOn[P]) String() string {
	if g == nil || g.rules == nil {
		return "a game with no rules"
	}
	return g.rules().String()
}
