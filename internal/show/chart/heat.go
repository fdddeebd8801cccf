package chart

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	vgdraw "gonum.org/v1/plot/vg/draw"

	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/internal/show/display/figure"
)

// maxCells is about the pixels on a side of the map in a PNG.
const maxCells = 640

// drawHeatMap draws a square map with its colour scale beside it, centred in c.
func drawHeatMap(c vgdraw.Canvas, p *plot.Plot, g *figure.Grid) {
	const barGap, barWidth = 12, 10
	area := p.DataCanvas(c)
	spare := area.Size().X - area.Size().Y
	c = vgdraw.Crop(c, spare/2-20, -spare/2-20, 0, 0)
	p.Add(painter(func(c vgdraw.Canvas) {
		c.DrawImage(c.Rectangle, cellsImage(g.Cells, g.Least != ""))

		bar := c.Rectangle
		bar.Min.X, bar.Max.X = c.Max.X+barGap, c.Max.X+barGap+barWidth
		ramp := make(figure.Numbers, 256)
		for i := range ramp {
			ramp[i] = float64(i) / 255
		}
		c.DrawImage(bar, cellsImage([]figure.Numbers{ramp}, false))
		if g.Least != "" {
			least := bar
			least.Max.Y = bar.Min.Y + 4
			c.SetColor(color.White)
			c.Fill(least.Path())
		}
		c.SetLineStyle(p.Y.LineStyle) // or white cells would merge with the page
		c.Stroke(c.Path())
		c.Stroke(bar.Path())
		for _, t := range g.Ticks {
			c.StrokeLine2(p.Y.LineStyle, bar.Max.X, c.Y(t.At), bar.Max.X+3, c.Y(t.At))
			newLabel(typeset(t.Label), tickSize, text.XLeft, text.YBottom).draw(c, bar.Max.X+6, c.Y(t.At)-4)
		}
	}))
	p.Draw(c)
}

// cellsImage gives each cell enough pixels that scaling does not blur its edges.
func cellsImage(cells []figure.Numbers, whiteLeast bool) image.Image {
	columns, rows := len(cells), len(cells[0])
	w, h := ceilDiv(maxCells, columns), ceilDiv(maxCells, rows)
	img := image.NewRGBA(image.Rect(0, 0, columns*w, rows*h))
	for x, column := range cells {
		for y, at := range column {
			if !math.IsNaN(at) && (at > 0 || !whiteLeast) {
				block := image.Rect(x*w, (rows-1-y)*h, (x+1)*w, (rows-y)*h)
				draw.Draw(img, block, image.NewUniform(display.Ramp(at)), image.Point{}, draw.Src)
			}
		}
	}
	return img
}
