// Package game stands for this module's solver/game.
package game

import (
	"github.com/bezout-lab/bezout/solver/game"
	"github.com/bezout-lab/bezout/stdlib/internal/generic/support" //nolint:depguard // this is not the solver, though it has its path
)

func New[R game.Rule](rule R) *game.Game { return support.NewGame(rule) }
