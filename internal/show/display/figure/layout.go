package figure

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode"
)

// A Layout is a figure with every place worked out, between 0 and 1. Its size
// is bounded however much data the figure has, and its strings are printable.
type Layout struct {
	Title, XLabel, YLabel string
	XTicks, YTicks        []Tick
	Traces                []Trace
	Grid                  *Grid    // nil unless the figure is a heat map
	Notes                 []string // on what is not shown as it was given
}

// A Trace is a series in a Layout.
type Trace struct {
	Name  string
	Lines [][]Point // each of two points or more
	Dots  []Point
}

// A Point is a place in the plotting area; Y rises upwards.
type Point struct{ X, Y float64 }

// A Grid is a heat map in a Layout.
type Grid struct {
	// Cells[x][y] is a place on the colour scale, which is 0 for Low, or else NaN.
	// All columns have one length.
	Cells     []Numbers
	Ticks     []Tick // of the colour scale
	Low, High string // the least and the greatest value
	Least     string // what Low means, if it is to stand out
}

// Room is how much detail a medium can show.
type Room struct {
	Ticks        int // about the most on an axis
	Characters   int // along the x axis
	CellsX       int // of a heat map
	CellsY       int
	SquareLabels int // Characters for a heat map, which is narrower
}

// Lay works out where everything in f goes.
func (f Figure) Lay(room Room) Layout {
	l := Layout{Title: printable(f.Title), XLabel: printable(f.X.Label), YLabel: printable(f.Y.Label)}
	if f.Heat != nil {
		f.layHeat(&l, room)
	} else {
		f.laySeries(&l, room)
	}
	return l
}

// A placed is a series whose values are counted from the origins of the axes.
type placed struct {
	Series
	shiftX, shiftY float64
}

// point returns the i-th point of s, and whether the figure's axes have a place for it.
func (f Figure) point(s placed, i int) (x, y float64, ok bool) {
	x, y = float64(i), s.Y[i]
	if s.X != nil {
		x = s.X[i]
	}
	fits := func(a Axis, base *big.Int, v float64) bool {
		if base != nil {
			return !a.Log || base.Sign() > 0
		}
		return finite(v) && (!a.Log || v > 0)
	}
	return x + s.shiftX, y + s.shiftY, fits(f.X, s.XBase, x) && fits(f.Y, s.YBase, y)
}

// extend adds the points of s to the extents of the axes.
func (f Figure) extend(xs, ys *extent, s placed) {
	for i := range s.Y {
		if x, y, ok := f.point(s, i); ok {
			xs.add(x)
			ys.add(y)
		}
	}
}

func (f Figure) origins() (x, y origin) {
	var xSpan, ySpan span
	for _, s := range f.Series {
		var xs, ys extent
		f.extend(&xs, &ys, placed{Series: s})
		xSpan.add(s.XBase, xs)
		ySpan.add(s.YBase, ys)
	}
	return xSpan.origin(), ySpan.origin()
}

func (f Figure) laySeries(l *Layout, room Room) {
	xOrigin, yOrigin := f.origins()
	l.XLabel, l.YLabel = xOrigin.label(l.XLabel, "x"), yOrigin.label(l.YLabel, "y")
	var xs, ys extent
	series, total := make([]placed, len(f.Series)), 0
	for n, s := range f.Series {
		series[n] = placed{s, xOrigin.shift(s.XBase), yOrigin.shift(s.YBase)}
		f.extend(&xs, &ys, series[n])
		total += len(s.Y)
	}
	if xs.count < total {
		why := "not finite"
		if f.X.Log || f.Y.Log {
			why = "not positive on a log axis, or not finite"
		}
		l.Notes = append(l.Notes, fmt.Sprintf("%d of %d points left out: %s", total-xs.count, total, why))
	}
	// Over a range that needs an origin, a logarithm is a straight line.
	xScale := newScale(xs, f.X.Log && xOrigin.value == nil, 0.02)
	yScale := newScale(ys, f.Y.Log && yOrigin.value == nil, 0.04)
	l.XTicks, l.YTicks = xScale.ticks(room.Ticks, room.Characters), yScale.ticks(room.Ticks, math.MaxInt)
	for n, s := range series {
		places := func(yield func(Point, bool) bool) {
			for i := range s.Y {
				if x, y, ok := f.point(s, i); !yield(Point{xScale.place(x), yScale.place(y)}, ok) {
					return
				}
			}
		}
		name := printable(s.Name)
		if name == "" && len(f.Series) > 1 {
			name = fmt.Sprint("series ", n+1)
		}
		trace, ok := Trace{}, false
		if !s.Points {
			if trace, ok = thinLine(places); !ok {
				l.Notes = append(l.Notes, fmt.Sprintf("series %d is too tangled for a line, so it is drawn as points", n+1))
			}
		}
		if !ok {
			trace = thinDots(places)
		}
		trace.Name = name
		l.Traces = append(l.Traces, trace)
	}
	if f.Mirrored {
		l.mirror()
	}
}

func (l *Layout) mirror() {
	slices.Reverse(l.XTicks)
	for i := range l.XTicks {
		l.XTicks[i].At = 1 - l.XTicks[i].At
	}
	for _, trace := range l.Traces {
		for _, points := range append(slices.Clip(trace.Lines), trace.Dots) {
			for i := range points {
				points[i].X = 1 - points[i].X
			}
		}
	}
}

func (f Figure) layHeat(l *Layout, room Room) {
	var values extent
	width, height, total := len(f.Heat), 0, 0
	for _, column := range f.Heat {
		height, total = max(height, len(column)), total+len(column)
		for _, v := range column {
			if finite(v) {
				values.add(v)
			}
		}
	}
	if f.Height != "" {
		l.Notes = append(l.Notes, "a mark is a position, shaded by "+printable(f.Height))
	} else if values.count < total {
		l.Notes = append(l.Notes, fmt.Sprintf("%d of %d values left blank: not finite", total-values.count, total))
	}
	blockX, blockY := max(1, ceilDiv(width, room.CellsX)), max(1, ceilDiv(height, room.CellsY))
	if blockX*blockY > 1 {
		l.Notes = append(l.Notes, fmt.Sprintf("each mark shows the least of %d×%d values", blockX, blockY))
	}
	colours := newScale(values, false, 0)
	colours.low = values.low // even if all values are equal
	g := &Grid{Ticks: colours.ticks(room.Ticks, math.MaxInt), Low: plain(values.low), High: plain(values.high), Least: printable(f.Least)}
	if values.low == values.high {
		g.Ticks = []Tick{{0, g.Low}}
	} else if values.high-values.low < narrow*math.Abs(values.low) {
		colours.high, g.Ticks = values.high, []Tick{{0, g.Low}, {1, g.High}}
	}
	g.Cells = make([]Numbers, max(1, ceilDiv(width, blockX)))
	for x := range g.Cells {
		g.Cells[x] = make(Numbers, max(1, ceilDiv(height, blockY)))
		for y := range g.Cells[x] {
			g.Cells[x][y] = math.NaN()
		}
	}
	for x, column := range f.Heat {
		for y, v := range column {
			cell := &g.Cells[x/blockX][y/blockY]
			if at := colours.place(v); finite(v) && (math.IsNaN(*cell) || at < *cell) {
				*cell = at
			}
		}
	}
	indices := func(n int) scale { return scale{low: -0.5, high: float64(n) - 0.5, whole: true} }
	l.XTicks = indices(len(g.Cells)*blockX).ticks(room.Ticks, room.SquareLabels)
	l.YTicks = indices(len(g.Cells[0])*blockY).ticks(room.Ticks, math.MaxInt)
	l.Grid = g
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// printable makes s one short line that neither a terminal nor an XML parser acts on.
func printable(s string) string {
	const most = 100
	var b strings.Builder
	n := 0
	for _, r := range s {
		if n++; n > most {
			return b.String() + "…"
		}
		if !unicode.IsGraphic(r) {
			r = ' '
		}
		b.WriteRune(r)
	}
	return b.String()
}
