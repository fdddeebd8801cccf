package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/internal/show/display/figure"
)

func drawPNG(t *testing.T, f figure.Figure) image.Image {
	t.Helper()
	file, err := Renderer{}.Draw(f, figure.PNG)
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// bounds is the rectangle around the pixels of one colour.
func bounds(img image.Image, c color.Color) (r image.Rectangle) {
	want, pixels := color.RGBAModel.Convert(c), img.(*image.RGBA)
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if pixels.RGBAAt(x, y) == want {
				r = r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return r
}

func TestSeriesAreDrawnWhereTheyBelong(t *testing.T) {
	img := drawPNG(t, figure.Figure{Series: []figure.Series{
		{X: figure.Numbers{0, 1}, Y: figure.Numbers{0, 1}},
		{X: figure.Numbers{9}, Y: figure.Numbers{1}, Points: true},
	}})
	if got := img.Bounds().Size(); got != image.Pt(figure.Width, figure.Height).Mul(figure.Density) {
		t.Errorf("size %v", got)
	}
	line, dot := bounds(img, palette[0]), bounds(img, palette[1])
	if line.Min.X > 150 || line.Max.Y < 650 || dot.Max.X < 1050 || dot.Max.Y > 150 {
		t.Errorf("the line is in %v and the dot in %v, with their keys", line, dot)
	}
}

func TestHeatMapHasTheFirstIndexAlongX(t *testing.T) {
	img := drawPNG(t, figure.Figure{Heat: []figure.Numbers{{1, 1}, {0, 1}}})
	if got := color.NRGBAModel.Convert(img.At(700, 550)); got != display.Ramp(0) {
		t.Errorf("the lower right is %v", got)
	}
}

func TestNoCharacterVanishes(t *testing.T) {
	seen := map[string]string{}
	for _, title := range []string{"n/2", "⌊n/2⌋", "⌈n/2⌉", "n/2游"} {
		pixels := string(drawPNG(t, figure.Figure{Title: title}).(*image.RGBA).Pix)
		if other, ok := seen[pixels]; ok {
			t.Errorf("%s looks like %s", title, other)
		}
		seen[pixels] = title
	}
}

func TestTypeset(t *testing.T) {
	for number, want := range map[string]string{
		"0": "0", "-1": "−1", "0.25": "0.25", "1e5": "10⁵", "-1e-12": "−10⁻¹²", "2.5e30": "2.5×10³⁰", "1.1e7": "1.1×10⁷",
	} {
		if got := typeset(number); got != want {
			t.Errorf("%s is %s, want %s", number, got, want)
		}
	}
}

func TestALongLabelStaysLegible(t *testing.T) {
	got := newLabel("the number of losing positions with no pile above the limit", 11, 0, 0).fittedTo(200)
	if got.text != "the number of losing positions\nwith no pile above the limit" || got.style.Font.Size != 11 {
		t.Errorf("got %q at size %v", got.text, got.style.Font.Size)
	}
}

func TestAwkwardFiguresMakeValidFiles(t *testing.T) {
	const text = `</text><script>"&` + "\x00\xff"
	long := strings.Repeat("W", 1000)
	for _, f := range []figure.Figure{
		{},
		{Title: text, X: figure.Axis{Label: text}, Y: figure.Axis{Label: long}, Series: []figure.Series{{Name: text, Y: figure.Numbers{1}}}},
		{Y: figure.Axis{Log: true}, Series: []figure.Series{{Y: figure.Numbers{0, math.NaN()}}}},
		{Series: slices.Repeat([]figure.Series{{Name: long, Y: figure.Numbers{-figure.MaxValue, figure.MaxValue}}}, figure.MaxSeries)},
		{Heat: []figure.Numbers{{math.NaN()}, {}}},
	} {
		if len(f.Series) != 1 { // PNG is slow, and shares its layout with SVG
			drawPNG(t, f)
		}
		file, err := Renderer{}.Draw(f, figure.SVG)
		for decoder := xml.NewDecoder(bytes.NewReader(file)); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) || bytes.Contains(file, []byte("<script")) || bytes.Contains(file, []byte("NaN,")) || bytes.Contains(file, []byte("image/jpg")) {
			t.Errorf("%v in %.2000s", err, file)
		}
	}
}
