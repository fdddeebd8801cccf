package game

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// A Table holds the Grundy value of every position with no pile above some n.
type Table struct {
	piles, n int
	values   []int32 // the last pile varies fastest
}

// Table solves every position with no pile above n; for a heap game, every
// single heap. It takes four bytes a position.
func (g *Game) Table(ctx context.Context, n int) (*Table, error) {
	r := search.NewRun(ctx, "Table")
	defer r.Finish()
	return g.table(r, n)
}

func (g *Game) table(r *run, n int) (*Table, error) {
	if n < 0 {
		return nil, fmt.Errorf("n must not be negative, got %d", n)
	}
	t := &Table{piles: g.piles, n: n}
	err := g.each(r, n, 4, func(pos []int) error {
		if t.values == nil {
			t.values = make([]int32, 0, int(g.positionsUpTo(n)))
		}
		value, err := g.engine.grundy(r, pos)
		t.values = append(t.values, int32(value))
		return err
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (g *Game) positionsUpTo(n int) float64 { return math.Pow(float64(n)+1, float64(g.piles)) }

// each visits the positions up to n in order, if they fit at the given size.
func (g *Game) each(r *run, n int, bytesEach float64, visit func([]int) error) error {
	total := g.positionsUpTo(n)
	if !r.Fits(total * bytesEach) {
		return r.TooLarge("a table of %.3g positions", total)
	}
	if e, ok := g.engine.(preparer); ok {
		if err := e.prepare(r, n); err != nil {
			return err
		}
	}
	r.Counted = true
	pos := make([]int, g.piles)
	for done := 0.0; done < total; done++ {
		if err := visit(pos); err != nil {
			return err
		}
		if err := r.Advance(500, done/total); err != nil {
			return err
		}
		stepPosition(pos, n)
	}
	return nil
}

func stepPosition(pos []int, n int) {
	for i := len(pos) - 1; i >= 0; i-- {
		if pos[i]++; pos[i] <= n {
			return
		}
		pos[i] = 0
	}
}

// Piles is the number of piles in a position.
func (t *Table) Piles() int { return t.piles }

// N is the largest pile.
func (t *Table) N() int { return t.n }

// At returns the Grundy value of a position in the table.
func (t *Table) At(pos ...int) (int, error) {
	if len(pos) != t.piles {
		return 0, fmt.Errorf("the table has %s, got %d", plural(t.piles, "pile"), len(pos))
	}
	index := 0
	for _, pile := range pos {
		if pile < 0 || pile > t.n {
			return 0, fmt.Errorf("%s is outside the table, whose piles go from 0 to %d", describe(pos), t.n)
		}
		index = index*(t.n+1) + pile
	}
	return int(t.values[index]), nil
}

// Layer returns the two-pile table of a three-pile table's positions (a, b, c).
func (t *Table) Layer(c int) (*Table, error) {
	if t.piles != 3 {
		return nil, fmt.Errorf("only a table of three piles has layers, and this has %d", t.piles)
	}
	if c < 0 || c > t.n {
		return nil, fmt.Errorf("c = %d is outside the table, whose piles go from 0 to %d", c, t.n)
	}
	layer := &Table{piles: 2, n: t.n}
	for i := c; i < len(t.values); i += t.n + 1 {
		layer.values = append(layer.values, t.values[i])
	}
	return layer, nil
}

// WriteCSV writes a table of two piles as a grid, with a down the side and b
// along the top. Any other has a row for each position: its piles, then its value.
func (t *Table) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	line := []byte([]string{1: "n,grundy", 2: `a\b`, 3: "a,b,c,grundy"}[t.piles])
	cell := func(n int) { line = strconv.AppendInt(append(line, ','), int64(n), 10) }
	pos, perRow := make([]int, t.piles), 1
	if t.piles == 2 {
		pos, perRow = pos[:1], t.n+1
		for b := range perRow {
			cell(b)
		}
	}
	if _, err := out.Write(append(line, '\n')); err != nil {
		return err
	}
	for row := range slices.Chunk(t.values, perRow) {
		line = line[:0]
		for _, pile := range pos {
			cell(pile)
		}
		for _, value := range row {
			cell(int(value))
		}
		line = append(line, '\n')
		if _, err := out.Write(line[1:]); err != nil {
			return err
		}
		stepPosition(pos, t.n)
	}
	return out.Flush()
}
