package support

import "github.com/bezout-lab/bezout/solver/game"

// NewGame is game.New for a rule of any type in game.Rule.
func NewGame(rule any) *game.Game {
	switch rule := rule.(type) {
	case func(int, func(int)):
		return game.New(rule)
	case func(int, int, func(int, int)):
		return game.New(rule)
	}
	return game.New(rule.(func(int, int, int, func(int, int, int))))
}
