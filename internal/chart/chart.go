// Package chart draws figures as PNG and SVG images, with gonum/plot.
package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/bezout-lab/bezout/internal/display/figure"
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
	layout := f.Lay(figure.Room{Ticks: 8, Characters: 64, CellsX: maxCells, CellsY: maxCells, SquareLabels: 40})
	var file bytes.Buffer
	switch format {
	case figure.PNG:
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

// mendSVG names fonts of the same metrics for readers who lack Liberation, and
// gives an embedded PNG its true type and lets it stretch. Each pattern has a
// quotation mark, which users' text has only in escaped form.
func mendSVG(svg []byte) []byte {
	svg = bytes.ReplaceAll(svg, []byte(`"font-family:Liberation Sans;`), []byte(`"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`))
	return bytes.ReplaceAll(svg, []byte(`xlink:href="data:image/jpg;`), []byte(`preserveAspectRatio="none" xlink:href="data:image/png;`))
}

func drawLayout(c draw.Canvas, l figure.Layout) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	if g := l.Grid; g != nil && g.Least != "" {
		l.Notes = append(l.Notes, fmt.Sprintf("white: %v (%s)", g.Low, g.Least))
	}
	for _, note := range slices.Backward(l.Notes[:min(len(l.Notes), 4)]) {
		c.FillText(textStyle(8, text.XLeft, text.YBottom), c.Min, note)
		c.Min.Y += 11
	}
	if l.Title != "" {
		style := shrinkToFit(textStyle(13, text.XCenter, text.YTop), l.Title, c.Size().X)
		c.FillText(style, vg.Point{X: c.Center().X, Y: c.Max.Y}, l.Title)
		c.Max.Y -= 22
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

func textStyle(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
	return text.Style{Color: ink, Font: face, XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler}
}

func shrinkToFit(style text.Style, s string, room vg.Length) text.Style {
	if w := style.Width(s); w > room {
		style.Font.Size *= room / w
	}
	return style
}

// styleAxis makes a run from 0 to 1, as the places in a layout do.
func styleAxis(a *plot.Axis, label string, ticks []figure.Tick, room vg.Length) {
	a.Min, a.Max, a.Padding = 0, 1, 0
	a.Color, a.Width = ink, 0.7
	a.Label.Text, a.Label.Padding = label, 4
	a.Label.TextStyle = shrinkToFit(textStyle(11, text.XCenter, text.YBottom), label, room)
	a.Tick.Label = textStyle(10, a.Tick.Label.XAlign, a.Tick.Label.YAlign)
	a.Tick.LineStyle, a.Tick.Length = a.LineStyle, 4
	var marks plot.ConstantTicks
	for _, t := range ticks {
		marks = append(marks, plot.Tick{Value: t.At, Label: t.Label})
	}
	a.Tick.Marker = marks
}

// A painter draws in a plot's data area.
type painter func(draw.Canvas)

func (paint painter) Plot(c draw.Canvas, _ *plot.Plot) { paint(c) }
