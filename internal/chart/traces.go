package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bezout-lab/bezout/internal/display/figure"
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

// drawLegend names the traces in centred rows at the top of c, where they hide
// no data, and returns the height used.
func drawLegend(c draw.Canvas, traces []figure.Trace) (used vg.Length) {
	const sample, gap, rowHeight = 20, 14, 14
	if len(traces) == 0 || traces[0].Name == "" {
		return 0
	}
	widest := c.Size().X/vg.Length(ceilDiv(len(traces), 7)) - sample - 4 - gap - 1 // so, at most 7 rows
	style := func(t figure.Trace) text.Style {
		return shrinkToFit(textStyle(10, text.XLeft, text.YBottom), t.Name, widest)
	}
	size := func(t figure.Trace) vg.Length { return sample + 4 + style(t).Width(t.Name) + gap }
	for n := 0; n < len(traces); used += rowHeight {
		end, total := n+1, size(traces[n])
		for ; end < len(traces) && total+size(traces[end]) <= c.Size().X; end++ {
			total += size(traces[end])
		}
		x, y := c.Center().X-(total-gap)/2, c.Max.Y-used-5
		for ; n < end; n++ {
			line, dot := traceStyles(n, traces[n])
			if dot.Radius = 2.4; len(traces[n].Lines) > 0 {
				c.StrokeLine2(line, x, y, x+sample, y)
			} else {
				c.DrawGlyph(dot, vg.Point{X: x + sample*0.75, Y: y})
			}
			c.FillText(style(traces[n]), vg.Point{X: x + sample + 4, Y: y - 4}, traces[n].Name)
			x += size(traces[n])
		}
	}
	return used + 4
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
