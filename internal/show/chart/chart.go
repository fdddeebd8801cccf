// Package chart draws figures as PNG and SVG images, with gonum/plot.
package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/bezout-lab/bezout/internal/show/display/figure"
)

const (
	cssDPI = 96
	width  = figure.Width * vg.Inch / cssDPI
	height = figure.Height * vg.Inch / cssDPI
	margin = vg.Length(10)
)

var ink = color.Gray{Y: 0x22}

// Renderer is a figure.Renderer.
type Renderer struct{}

// Draw returns the contents of an image file of f, six inches by four.
func (Renderer) Draw(f figure.Figure, format figure.Format) ([]byte, error) {
	layout := f.Lay(figure.Room{Ticks: 8, Characters: 58, CellsX: maxCells, CellsY: maxCells, SquareLabels: 40})
	var file bytes.Buffer
	switch format {
	case figure.PNG:
		markMissingLetters(&layout)
		canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(cssDPI*figure.Density))
		drawLayout(draw.New(canvas), layout)
		err := png.Encode(&file, canvas.Image())
		return file.Bytes(), err
	case figure.SVG:
		canvas := vgsvg.New(width, height)
		drawLayout(draw.New(canvas), layout)
		_, err := canvas.WriteTo(&file)
		return mendSVG(file.Bytes()), err
	}
	return nil, fmt.Errorf("cannot draw the format %q", format)
}

// mendSVG names a font of like metrics for readers who lack DejaVu, and
// gives an embedded PNG its true type and lets it stretch. Each pattern has a
// quotation mark, which users' text has only in escaped form.
func mendSVG(svg []byte) []byte {
	svg = bytes.ReplaceAll(svg, []byte(`"font-family:DejaVu Sans;`), []byte(`"font-family:DejaVu Sans,Verdana,sans-serif;`))
	return bytes.ReplaceAll(svg, []byte(`xlink:href="data:image/jpg;`), []byte(`preserveAspectRatio="none" xlink:href="data:image/png;`))
}

func drawLayout(c draw.Canvas, l figure.Layout) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	if g := l.Grid; g != nil && g.Least != "" {
		l.Notes = append(l.Notes, fmt.Sprintf("white: %s (%s)", typeset(g.Low), g.Least))
	}
	for _, note := range slices.Backward(l.Notes[:min(len(l.Notes), 4)]) {
		newLabel(note, noteSize, text.XLeft, text.YBottom).draw(c, c.Min.X, c.Min.Y)
		c.Min.Y += 11
	}
	if l.Title != "" {
		title := newLabel(l.Title, titleSize, text.XCenter, text.YTop).fittedTo(c.Size().X)
		title.draw(c, c.Center().X, c.Max.Y)
		c.Max.Y -= title.style.Height(title.text) + 8
	}
	p := plot.New()
	p.BackgroundColor = nil
	styleAxis(&p.X, l.XLabel, l.XTicks, c.Size().X*0.8)
	styleAxis(&p.Y, l.YLabel, l.YTicks, c.Size().Y*0.8)
	if l.Grid != nil {
		drawHeatMap(c, p, l.Grid)
	} else {
		drawTraces(c, p, l)
	}
}

// styleAxis makes a run from 0 to 1, as the places in a layout do.
func styleAxis(a *plot.Axis, name string, ticks []figure.Tick, room vg.Length) {
	a.Min, a.Max, a.Padding = 0, 1, 0
	a.Color, a.Width = ink, 0.7
	title := newLabel(name, axisSize, text.XCenter, text.YBottom).fittedTo(room)
	a.Label.Text, a.Label.TextStyle, a.Label.Padding = title.text, title.style, 4
	a.Tick.Label = newLabel("", tickSize, a.Tick.Label.XAlign, a.Tick.Label.YAlign).style
	a.Tick.LineStyle, a.Tick.Length = a.LineStyle, 4
	var marks plot.ConstantTicks
	for _, t := range ticks {
		marks = append(marks, plot.Tick{Value: t.At, Label: typeset(t.Label)})
	}
	a.Tick.Marker = marks
}

// A painter draws in a plot's data area.
type painter func(draw.Canvas)

func (paint painter) Plot(c draw.Canvas, _ *plot.Plot) { paint(c) }
