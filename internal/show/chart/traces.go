package chart

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bezout-lab/bezout/internal/show/display/figure"
)

// palette is Masataka Okabe and Kei Ito's, for any colour vision, without its faint yellow.
var palette = []color.NRGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x00, 0x00, 0x00, 0xff},
}

// Dashes and shapes change with each series too, for print without colour.
var (
	dashes = [][]vg.Length{nil, {6, 3}, {1.5, 2}}
	shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}
)

func traceStyles(n int, trace figure.Trace) (draw.LineStyle, draw.GlyphStyle) {
	colour := palette[n%len(palette)]
	line := draw.LineStyle{Color: colour, Width: 1.4, Dashes: dashes[n%len(dashes)]}
	if travel(trace) > 30 { // dashes would hide the shape of a busy line
		line.Width, line.Dashes = 0.7, nil
	}
	dot := draw.GlyphStyle{Color: colour, Radius: 2.4, Shape: shapes[n%len(shapes)]}
	if len(trace.Dots) > 2000 {
		dot.Radius = 0.9
	} else if len(trace.Dots) > 200 {
		dot.Radius = 1.5
	}
	return line, dot
}

// travel is how far a trace's lines go up and down, in heights of the plot.
func travel(trace figure.Trace) (total float64) {
	for _, line := range trace.Lines {
		for i, p := range line[1:] {
			total += max(p.Y-line[i].Y, line[i].Y-p.Y)
		}
	}
	return total
}

func drawTraces(c draw.Canvas, p *plot.Plot, l figure.Layout) {
	c.Max.Y -= drawLegend(c, l.Traces)
	p.Add(painter(func(c draw.Canvas) {
		rule := draw.LineStyle{Color: color.Gray{Y: 0xe4}, Width: 0.5}
		for _, t := range l.XTicks {
			c.StrokeLine2(rule, c.X(t.At), c.Min.Y+1, c.X(t.At), c.Max.Y)
		}
		for _, t := range l.YTicks {
			c.StrokeLine2(rule, c.Min.X+1, c.Y(t.At), c.Max.X, c.Y(t.At))
		}
		for n, trace := range l.Traces {
			drawTrace(c, n, trace)
		}
	}))
	p.Draw(c)
}

func drawTrace(c draw.Canvas, n int, trace figure.Trace) {
	lineStyle, dotStyle := traceStyles(n, trace)
	place := func(p figure.Point) vg.Point { return vg.Point{X: c.X(p.X), Y: c.Y(p.Y)} }
	for _, line := range trace.Lines {
		points := make([]vg.Point, len(line))
		for i, p := range line {
			points[i] = place(p)
		}
		// The rasterizer's time grows with the square of a busy path's length.
		const piece = 32
		for ; lineStyle.Dashes == nil && len(points) > piece; points = points[piece-2:] {
			c.StrokeLines(lineStyle, points[:piece])
		}
		c.StrokeLines(lineStyle, points)
	}
	for _, p := range trace.Dots {
		c.DrawGlyph(dotStyle, place(p))
	}
}

// drawLegend names the traces in centred columns at the top of c, where they hide
// no data, and returns the height used.
func drawLegend(c draw.Canvas, traces []figure.Trace) (used vg.Length) {
	const sample, gap, rowHeight, mostRows = 24, 14, 14, 7
	if len(traces) == 0 || traces[0].Name == "" {
		return 0
	}
	names := make([]label, len(traces))
	for n, trace := range traces {
		names[n] = newLabel(trace.Name, nameSize, text.XLeft, text.YBottom).shrunkTo(c.Size().X/vg.Length(ceilDiv(len(traces), mostRows)) - sample - gap)
	}
	var starts []vg.Length // of each column, and of one more
	rows := 0
	for rows < mostRows && (rows == 0 || starts[len(starts)-1] > c.Size().X) {
		rows, starts = rows+1, []vg.Length{0}
		for column := range slices.Chunk(names, rows) {
			widest := slices.MaxFunc(column, func(a, b label) int { return cmp.Compare(a.width(), b.width()) })
			starts = append(starts, starts[len(starts)-1]+sample+widest.width()+gap)
		}
	}
	left := c.Center().X - (starts[len(starts)-1]-gap)/2
	for n, trace := range traces {
		x, y := left+starts[n/rows], c.Max.Y-vg.Length(n%rows)*rowHeight-5
		line, dot := traceStyles(n, trace)
		if dot.Radius = 2.4; len(trace.Lines) > 0 {
			c.StrokeLine2(line, x, y, x+sample-4, y)
		} else {
			c.DrawGlyph(dot, vg.Point{X: x + sample - 9, Y: y})
		}
		names[n].draw(c, x+sample, y-4)
	}
	return vg.Length(rows)*rowHeight + 4
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
