package partizan

import (
	"fmt"
	"math/bits"
)

// A grid is the shape of a board whose squares are the bits of a word, row by row.
type grid struct {
	rows, columns           int
	all                     uint64
	firstRow                uint64
	firstColumn, lastColumn uint64
	rowStart                [maxSquares]int // for each square
}

const maxSquares = 64

func newGrid(rows, columns int) (*grid, error) {
	if rows < 0 || columns < 0 {
		return nil, fmt.Errorf("a side of the board must not be negative, got %d×%d", rows, columns)
	} else if rows == 0 || columns == 0 {
		return new(grid), nil
	} else if rows > maxSquares/columns {
		return nil, fmt.Errorf("a board may have %d squares, got %d×%d", maxSquares, rows, columns)
	}
	g := &grid{rows: rows, columns: columns, all: 1<<(rows*columns) - 1, firstRow: 1<<columns - 1}
	for row := range rows {
		g.firstColumn |= 1 << (row * columns)
	}
	for square := range g.rowStart {
		g.rowStart[square] = square - square%columns
	}
	g.lastColumn = g.firstColumn << (columns - 1)
	return g, nil
}

// neighbours may include squares below the board.
func (g *grid) neighbours(squares uint64) uint64 {
	return squares<<g.columns | squares>>g.columns | squares&^g.lastColumn<<1 | squares&^g.firstColumn>>1
}

// region returns those of the squares that are connected to start.
func (g *grid) region(squares, start uint64) uint64 {
	for region := start; ; {
		grown := region | g.neighbours(region)&squares
		if grown == region {
			return region
		}
		region = grown
	}
}

// reflections returns the squares as they are, and flipped in either axis and both.
func (g *grid) reflections(squares uint64) [4]uint64 {
	var flipped uint64
	for row := range g.rows {
		flipped = flipped<<g.columns | squares>>(row*g.columns)&g.firstRow
	}
	spare := 64 - g.rows*g.columns
	return [4]uint64{squares, flipped, bits.Reverse64(squares) >> spare, bits.Reverse64(flipped) >> spare}
}

// margin is the shift that takes some squares into the first row and column.
func (g *grid) margin(squares uint64) int {
	var columns uint64
	for rest := squares; rest != 0; rest >>= g.columns {
		columns |= rest
	}
	return g.rowStart[bits.TrailingZeros64(squares)] + bits.TrailingZeros64(columns)
}
