// Package game stands for this module's solver/game.
package game

import (
	"github.com/bezout-lab/bezout/solver/game"
	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

func New[R game.Rule](rule R) *game.Game { return support.NewGame(rule) }
