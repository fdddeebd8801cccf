package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	pageColumns           = 80
	textColumns, textRows = 64, 16
	textCells             = 34 // of a heat map, each way
	// marks tell several series apart, since text has no colour.
	marks = "*o+x#@%&=ABCDEFGHIJKL"
	// A key of more than keyRows names has several on a line.
	keyRows, keyGap = 6, "   "
	// shades run from the least value of a heat map, which alone gets the first, to the greatest.
	shades = "█▓▒░·"
)

// Text draws f in about 80 columns.
func (f Figure) Text() string {
	l := f.Lay(Room{Ticks: 6, Characters: textColumns, CellsX: textCells, CellsY: textCells, SquareLabels: textColumns})
	margin := 0
	for _, t := range l.YTicks {
		margin = max(margin, len(t.Label))
	}
	var rows [][]rune
	var key []string
	if l.Grid != nil {
		rows, key = gridText(l.Grid)
	} else {
		rows, key = tracesText(l.Traces, min(textColumns, pageColumns-margin-4))
	}

	labels := make([]string, len(rows))
	for _, t := range l.YTicks {
		labels[len(rows)-1-cellAt(t.At, len(rows))] = t.Label
	}
	indent, width := strings.Repeat(" ", margin+1), len(rows[0])
	centred := func(s string) string {
		return indent + strings.Repeat(" ", 1+max(0, width-utf8.RuneCountInString(s))/2) + s
	}
	lines := []string{centred(l.Title), l.YLabel}
	for i, row := range rows {
		edge := "│"
		if labels[i] != "" {
			edge = "┤"
		}
		lines = append(lines, fmt.Sprintf("%*s %s%s", margin, labels[i], edge, string(row)))
	}
	axis, numbers := slices.Repeat([]rune{'─'}, width), ""
	for _, t := range l.XTicks {
		column := cellAt(t.At, width)
		if gap := max(0, margin+2+column-len(t.Label)/2) - len(numbers); gap > 0 || numbers == "" {
			axis[column] = '┬'
			numbers += strings.Repeat(" ", gap) + t.Label
		}
	}
	lines = append(lines, indent+"└"+string(axis), numbers, centred(l.XLabel))
	for _, line := range append(key, l.Notes...) {
		lines = append(lines, indent+" "+line)
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(slices.DeleteFunc(lines, func(s string) bool { return s == "" }), "\n")
}

// cellAt returns which of n equal parts of an axis holds a place.
func cellAt(place float64, n int) int { return max(0, min(n-1, int(place*float64(n)))) }

func blankRows(columns, rows int) [][]rune {
	blank := make([][]rune, rows)
	for i := range blank {
		blank[i] = slices.Repeat([]rune{' '}, columns)
	}
	return blank
}

// brailleDots are the bits of the 2×4 dots in a Braille character, top row first.
var brailleDots = [4][2]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

func tracesText(traces []Trace, columns int) (rows [][]rune, key []string) {
	across, down := 2*columns, 4*textRows
	rows = blankRows(columns, textRows)
	for n, trace := range traces {
		mark := rune(marks[n%len(marks)])
		set := func(p Point) {
			x, y := cellAt(p.X, across), down-1-cellAt(p.Y, down)
			if cell := &rows[y/4][x/2]; len(traces) > 1 {
				*cell = mark
			} else {
				*cell = max(*cell, '\u2800') | brailleDots[y%4][x%2]
			}
		}
		for _, line := range trace.Lines {
			for i, q := range line[1:] {
				p := line[i]
				steps := math.Ceil(max(1, math.Abs(q.X-p.X)*float64(across), math.Abs(q.Y-p.Y)*float64(down)))
				for k := range int(steps) + 1 {
					set(Point{p.X + (q.X-p.X)*float64(k)/steps, p.Y + (q.Y-p.Y)*float64(k)/steps})
				}
			}
		}
		for _, p := range trace.Dots {
			set(p)
		}
		entry := trace.Name
		if len(traces) > 1 {
			entry = string(mark) + " " + entry
		}
		if last := len(key) - 1; last >= 0 && len(traces) > keyRows && utf8.RuneCountInString(key[last]+keyGap+entry) <= columns {
			key[last] += keyGap + entry
		} else {
			key = append(key, entry)
		}
	}
	return rows, key
}

func gridText(g *Grid) (rows [][]rune, key []string) {
	levels := []rune(shades)
	height := len(g.Cells[0])
	rows = blankRows(2*len(g.Cells), height) // two characters are about square
	for x, column := range g.Cells {
		for y, at := range column {
			if math.IsNaN(at) {
				continue
			}
			shade := levels[0]
			if at > 0 {
				shade = levels[1+cellAt(at, len(levels)-1)]
			}
			rows[height-1-y][2*x], rows[height-1-y][2*x+1] = shade, shade
		}
	}
	legend := fmt.Sprintf("%c %v", levels[0], g.Low)
	if g.Least != "" {
		legend += " (" + g.Least + ")"
	}
	if g.Low != g.High {
		legend += fmt.Sprintf("%s%s rising to %v", keyGap, string(levels[1:]), g.High)
	}
	return rows, []string{legend}
}
