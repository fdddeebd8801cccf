package chart

import (
	"strings"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bezout-lab/bezout/internal/show/display/figure"
)

// typeface has the mathematical signs and superscripts that gonum's own lacks.
var typeface = sync.OnceValue(func() font.Face {
	face, err := opentype.Parse(dejavusans.TTF)
	if err != nil {
		panic(err) // the file is part of this program
	}
	return font.Face{Font: font.Font{Typeface: "DejaVu", Variant: "Sans"}, Face: face}
})

// The sizes of text, in points.
const noteSize, tickSize, nameSize, axisSize, titleSize = 7.5, 9, 9, 10, 12

// markMissingLetters is for a PNG, in which they would silently vanish.
func markMissingLetters(l *figure.Layout) {
	texts := []*string{&l.Title, &l.XLabel, &l.YLabel}
	for i := range l.Traces {
		texts = append(texts, &l.Traces[i].Name)
	}
	missing := false
	for _, s := range texts {
		*s = strings.Map(func(r rune) rune {
			if index, err := typeface().Face.GlyphIndex(nil, r); err != nil || index == 0 {
				missing, r = true, '□'
			}
			return r
		}, *s)
	}
	if missing {
		l.Notes = append(l.Notes, "□: a character that the font lacks; an SVG file keeps it")
	}
}

// A label is a text as it is to be drawn.
type label struct {
	text  string
	style text.Style
}

func newLabel(s string, size vg.Length, x text.XAlignment, y text.YAlignment) label {
	handler := text.Plain{Fonts: font.NewCache(font.Collection{typeface()})}
	return label{s, text.Style{Color: ink, Font: font.From(typeface().Font, size), XAlign: x, YAlign: y, Handler: handler}}
}

func (l label) width() vg.Length { return l.style.Width(l.text) }

func (l label) draw(c draw.Canvas, x, y vg.Length) { c.FillText(l.style, vg.Point{X: x, Y: y}, l.text) }

func (l label) shrunkTo(room vg.Length) label {
	if w := l.width(); w > room {
		l.style.Font.Size *= room / w
	}
	return l
}

// fittedTo breaks a label at the space nearest its middle, sooner than shrink it much.
func (l label) fittedTo(room vg.Length) label {
	best := l
	for i, r := range l.text {
		broken := label{l.text[:i] + "\n" + l.text[min(i+1, len(l.text)):], l.style}
		if r == ' ' && l.width() > 1.15*room && broken.width() < best.width() {
			best = broken
		}
	}
	return best.shrunkTo(room)
}

var superscripts = strings.NewReplacer(
	"-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// typeset writes a tick's number as print does: -1.5e9 as −1.5×10⁹.
func typeset(number string) string {
	mantissa, exponent, scientific := strings.Cut(number, "e")
	mantissa = strings.Replace(mantissa, "-", "−", 1)
	switch power := "10" + superscripts.Replace(exponent); {
	case !scientific:
		return mantissa
	case strings.TrimPrefix(mantissa, "−") == "1":
		return strings.TrimSuffix(mantissa, "1") + power
	default:
		return mantissa + "×" + power
	}
}
