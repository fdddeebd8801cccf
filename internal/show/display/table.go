package display

import (
	"fmt"
	"html"
	"image/color"
	"strings"
)

// A Table is a grid of text for a notebook. All of its strings are plain text,
// which HTML escapes. Every field but Rows may be left out.
type Table struct {
	Caption  string     // above the grid
	Corner   string     // above RowNames
	Columns  []string   // the heading of each column
	RowNames []string   // the heading of each row
	Rows     [][]string // may differ in length
	Note     string     // below the grid
	// AlignLeft suits words. Otherwise cells are aligned to the right, as numbers.
	AlignLeft bool
	// Shade returns the background of Rows[row][column], or nil for none.
	// The text on it is black or white, whichever reads better.
	Shade func(row, column int) color.Color
}

// HTML writes the table with inline styles only, since notebooks drop style
// sheets from output that they do not trust. It has no th, thead or tbody, which
// the sanitizer of JupyterLab's HTML export would show as text.
func (t Table) HTML() string {
	align := "text-align:right"
	if t.AlignLeft {
		align = "text-align:left"
	}
	if t.Shade != nil {
		align = "text-align:center;padding:2px 5px"
	}
	var b strings.Builder
	heading := func(tag, style, text string) {
		fmt.Fprintf(&b, `<%s style="%s"><b>%s</b></%[1]s>`, tag, style, html.EscapeString(text))
	}
	// The classes keep MathJax from reading dollar signs as mathematics.
	b.WriteString(`<div class="tex2jax_ignore mathjax_ignore">`)
	if t.Caption != "" {
		heading("div", "margin-bottom:4px", t.Caption)
	}
	// That sanitizer also writes out the tbody that its own parser supplies. In the
	// export's style sheet this class makes such text transparent, but not a table.
	b.WriteString(`<div class="jp-ToolbarButton" style="color:inherit">`)
	b.WriteString(`<table style="margin-left:0;margin-bottom:4px;border-collapse:collapse">`)
	if t.Columns != nil {
		b.WriteString(`<tr style="border-bottom:1px solid #bbb">`)
		if t.RowNames != nil {
			heading("td", align, t.Corner)
		}
		for _, name := range t.Columns {
			heading("td", align, name)
		}
		b.WriteString("</tr>")
	}
	for i, row := range t.Rows {
		b.WriteString("\n<tr>")
		if i < len(t.RowNames) {
			heading("td", align, t.RowNames[i])
		}
		for j, text := range row {
			fmt.Fprintf(&b, `<td style="%s">%s</td>`, align+t.colours(i, j), html.EscapeString(text))
		}
		b.WriteString("</tr>")
	}
	b.WriteString("</table></div>")
	if t.Note != "" {
		fmt.Fprintf(&b, `<div style="font-size:smaller">%s</div>`, html.EscapeString(t.Note))
	}
	b.WriteString("</div>")
	return b.String()
}

func (t Table) colours(row, column int) string {
	if t.Shade == nil {
		return ""
	}
	shade := t.Shade(row, column)
	if shade == nil {
		return ""
	}
	c := color.NRGBAModel.Convert(shade).(color.NRGBA)
	ink := "#000"
	if color.GrayModel.Convert(shade).(color.Gray).Y < 128 {
		ink = "#fff"
	}
	return fmt.Sprintf(";background-color:#%02x%02x%02x;color:%s", c.R, c.G, c.B, ink)
}

// viridis is nine even steps of the colour map by Stéfan van der Walt and
// Nathaniel Smith (CC0), which reads in grey and with any colour vision.
var viridis = [...][3]float64{
	{68, 1, 84}, {71, 45, 123}, {59, 82, 139}, {44, 114, 142}, {33, 145, 140},
	{40, 174, 128}, {94, 201, 98}, {173, 220, 48}, {253, 231, 37},
}

// Ramp returns the colour of a fraction from 0 (dark violet) to 1 (yellow).
func Ramp(fraction float64) color.Color {
	if !(fraction > 0) { // NaN too
		fraction = 0
	}
	at := min(fraction, 1) * float64(len(viridis)-1)
	i := min(int(at), len(viridis)-2)
	mix := func(k int) uint8 {
		return uint8(viridis[i][k] + (at-float64(i))*(viridis[i+1][k]-viridis[i][k]) + 0.5)
	}
	return color.NRGBA{mix(0), mix(1), mix(2), 255}
}
