package game

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
)

// A point is a position or a direction of a game of rays. One of fewer than
// three piles has zeros in front.
type point [3]int

func toPoint(pos []int) (p point) {
	copy(p[3-len(pos):], pos)
	return p
}

// within reports whether no pile of p is above that of corner.
func (p point) within(corner point) bool {
	return p[0] <= corner[0] && p[1] <= corner[1] && p[2] <= corner[2]
}

// Rays returns the game on one, two or three piles in which a move takes any
// positive multiple of one of the directions. Nim on two piles is {1, 0} and
// {0, 1}; adding {1, 1} makes Wythoff's game.
//
// A question solves the whole box of positions below the one asked for. For
// outcomes, that costs a machine word for each 64 positions and direction, and on
// two piles usually just time linear in the piles. Grundy values take four bytes
// a position.
func Rays(directions ...[]int) (*Game, error) {
	if len(directions) == 0 {
		return nil, errors.New("the game needs at least one direction")
	}
	piles := len(directions[0])
	if piles < 1 || piles > 3 {
		return nil, fmt.Errorf("a direction must have one, two or three piles, got %d", piles)
	}
	var names []string
	for _, d := range directions {
		switch {
		case len(d) != piles:
			return nil, fmt.Errorf("directions %s and %s differ in their number of piles", describe(directions[0]), describe(d))
		case slices.ContainsFunc(d, isNegative):
			return nil, fmt.Errorf("direction %s is negative; a direction is what a move takes away", describe(d))
		case slices.Max(d) == 0:
			return nil, fmt.Errorf("direction %s takes nothing, so the game would not end", describe(d))
		}
		names = append(names, describe(d))
	}
	return newGame(Game{name: "rays " + strings.Join(names, ", "), piles: piles}, func(misere bool) engine {
		return newRayGame(misere, directions...)
	}), nil
}

type rayGame struct {
	piles      int
	directions []point
	misere     bool
	outcomes   boxCache[*losingBox]
	values     boxCache[*valueBox]
}

func newRayGame(misere bool, directions ...[]int) *rayGame {
	g := &rayGame{piles: len(directions[0]), misere: misere}
	for _, d := range directions {
		g.directions = append(g.directions, toPoint(d))
	}
	return g
}

// A boxCache keeps the last box of positions that was solved.
type boxCache[B any] struct{ last atomic.Pointer[solvedBox[B]] }

type solvedBox[B any] struct {
	corner point
	box    B
}

// covering returns a box that holds p. Boxes grow by half at least, so that a
// loop over rising positions costs little more than its last.
func (c *boxCache[B]) covering(r *run, p point, solve func(*run, point) (B, error)) (B, error) {
	corner := p
	if last := c.last.Load(); last != nil {
		if p.within(last.corner) {
			return last.box, nil
		}
		for i, old := range last.corner {
			if corner[i] = old; p[i] > old {
				corner[i] = max(p[i], old+old/2+1)
			}
		}
		// A long thin box and one across it would make a huge one.
		if corner.volume() > max(1<<20, 8*(p.volume()+last.corner.volume())) {
			corner = p
		}
	}
	box, err := solve(r, corner)
	if errors.Is(err, ErrMemory) && corner != p {
		corner = p
		box, err = solve(r, corner)
	}
	if err == nil {
		c.last.Store(&solvedBox[B]{corner, box})
	}
	return box, err
}

func (p point) volume() float64 {
	return (float64(p[0]) + 1) * (float64(p[1]) + 1) * (float64(p[2]) + 1)
}

func (g *rayGame) cube(n int) point { return toPoint(slices.Repeat([]int{n}, g.piles)) }

func (g *rayGame) tooLarge(r *run, corner point) error {
	return r.TooLarge("a table of the positions up to %s", describe(corner[3-g.piles:]))
}

func (g *rayGame) moves(r *run, pos []int, yield func([]int) error) error {
	count := 0.0
	for _, d := range g.directions {
		count += float64(toPoint(pos).multiples(d))
	}
	if !r.Fits(56 * count) {
		return r.TooLarge("the list of %.3g moves", count)
	}
	return g.shortlist(r, pos, yield)
}

// multiples is how many times d can be taken from p.
func (p point) multiples(d point) int {
	most := math.MaxInt
	for i, step := range d {
		if step > 0 {
			most = min(most, p[i]/step)
		}
	}
	return most
}

// shortlist is every move, however many, since only those that win are kept.
func (g *rayGame) shortlist(_ *run, pos []int, yield func([]int) error) error {
	for _, d := range g.directions {
		for p := toPoint(pos); d.within(p); {
			p = point{p[0] - d[0], p[1] - d[1], p[2] - d[2]}
			if err := yield(p[3-g.piles:]); err != nil {
				return err
			}
		}
	}
	return nil
}
