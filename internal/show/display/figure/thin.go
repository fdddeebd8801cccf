package figure

import (
	"iter"
	"math"
	"slices"
)

const (
	// lineColumns is finer than the pixels of an image.
	lineColumns = 1200
	// maxInk bounds the length of a line in heights of the plot, and so the time to draw it.
	maxInk = 3 * lineColumns
	// maxVertices bounds the size of its SVG.
	maxVertices = 50_000
	// dotColumns and dotRows make cells smaller than a dot.
	dotColumns, dotRows = 360, 240
)

// thinLine joins places, which are a point and whether it exists. Of each run
// of points in one column it keeps the first, lowest, highest and last, which
// look the same as all. It fails if the line is still too long to draw.
func thinLine(places iter.Seq2[Point, bool]) (trace Trace, ok bool) {
	var line, run []Point
	ink, vertices := 0.0, 0
	endRun := func() {
		for _, p := range slices.Compact(run) {
			if len(line) > 0 {
				ink += math.Hypot(p.X-line[len(line)-1].X, p.Y-line[len(line)-1].Y)
			}
			line = append(line, p)
			vertices++
		}
		run = run[:0]
	}
	endLine := func() {
		if endRun(); len(line) == 1 {
			trace.Dots = append(trace.Dots, line[0])
		} else if len(line) > 1 {
			trace.Lines = append(trace.Lines, line)
		}
		line = nil
	}
	for p, exists := range places {
		if ink > maxInk || vertices > maxVertices {
			return Trace{}, false
		}
		if !exists {
			endLine()
			continue
		}
		if len(run) > 0 && int(p.X*lineColumns) != int(run[0].X*lineColumns) {
			endRun()
		}
		if run = append(run, p); len(run) > 4 {
			// The three inner points hold the two extremes so far; drop the other.
			a, b, c := run[1].Y, run[2].Y, run[3].Y
			median := 3
			if min(b, c) <= a && a <= max(b, c) {
				median = 1
			} else if min(a, c) <= b && b <= max(a, c) {
				median = 2
			}
			run = slices.Delete(run, median, median+1)
		}
	}
	endLine()
	return trace, true
}

// thinDots keeps one point of those that fall in each cell of a fine grid.
func thinDots(places iter.Seq2[Point, bool]) (trace Trace) {
	var taken [dotColumns + 1][dotRows + 1]bool
	for p, exists := range places {
		if !exists {
			continue
		}
		if cell := &taken[int(p.X*dotColumns)][int(p.Y*dotRows)]; !*cell {
			*cell = true
			trace.Dots = append(trace.Dots, p)
		}
	}
	return trace
}
