package search

import (
	"context"
	"reflect"
	"slices"
)

// A Game is an impartial game on the positions of a Table. It is game.Graph
// without the type parameter: positions are passed by pointer.
type Game struct {
	table        *Table
	solved, twin *Impartial
}

// NewGame returns the game in normal play.
func NewGame(t *Table) Game {
	return Game{t, &Impartial{Positions: t}, &Impartial{Positions: t, Misere: true}}
}

// Misere returns the game under the other convention.
func (g Game) Misere() Game { return Game{g.table, g.twin, g.solved} }

func (g Game) String() string {
	name := "a game on " + g.table.blank.String()
	if g.solved.Misere {
		name += ", misère play"
	}
	return name
}

func (g Game) ask(ctx context.Context, label string, position any, question func(r *Run, p int) error) error {
	p, err := g.table.Number(position)
	if err != nil {
		return err
	}
	r := NewRun(ctx, label)
	defer r.Finish()
	return question(r, p)
}

// Win reports whether the player to move wins.
func (g Game) Win(ctx context.Context, position any) (win bool, err error) {
	err = g.ask(ctx, "Win", position, func(r *Run, p int) error {
		win, err = g.solved.Win(r, p)
		return err
	})
	return win, err
}

// Grundy returns the Sprague–Grundy value.
func (g Game) Grundy(ctx context.Context, position any) (value int, err error) {
	err = g.ask(ctx, "Grundy", position, func(r *Run, p int) error {
		value, err = g.solved.Grundy(r, p)
		return err
	})
	return value, err
}

// Outcome allows cycles.
func (g Game) Outcome(ctx context.Context, position any) (win, draw bool, err error) {
	err = g.ask(ctx, "Outcome", position, func(r *Run, p int) error {
		win, draw, err = g.solved.Outcome(r, p)
		return err
	})
	return win, draw, err
}

// Moves sets the slice *moves to the positions one move away.
func (g Game) Moves(ctx context.Context, position, moves any) error {
	return g.ask(ctx, "Moves", position, func(r *Run, p int) error {
		return g.list(r, p, moves, func(int) (bool, error) { return false, nil })
	})
}

// Best sets the slice *moves to those that win.
func (g Game) Best(ctx context.Context, position, moves any) error {
	return g.ask(ctx, "Best", position, func(r *Run, p int) error {
		return g.list(r, p, moves, func(option int) (bool, error) { return g.solved.Win(r, option) })
	})
}

func (g Game) list(r *Run, p int, moves any, omit func(option int) (bool, error)) error {
	options, err := g.table.Options(r, p, nil, nil)
	met := map[int]bool{}
	options = slices.DeleteFunc(options, func(option int) (omitted bool) {
		if err != nil || met[option] {
			return true
		}
		met[option] = true
		omitted, err = omit(option)
		return omitted
	})
	if err != nil || len(options) == 0 {
		return err
	}
	if !r.Fits(float64(len(options)) * float64(g.table.blank.Size())) {
		return r.TooLarge("the list of moves from %s", g.table.Describe(p))
	}
	list := reflect.MakeSlice(reflect.TypeOf(moves).Elem(), len(options), len(options))
	for i, option := range options {
		g.table.Load(option, list.Index(i).Addr().Interface())
	}
	reflect.ValueOf(moves).Elem().Set(list)
	return nil
}
