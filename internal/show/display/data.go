// Package display turns values into MIME bundles, which a notebook shows
// richly and a terminal shows as text.
package display

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// The MIME types that notebooks know.
const (
	HTML       = "text/html"
	JavaScript = "application/javascript"
	JPEG       = "image/jpeg"
	JSON       = "application/json"
	Latex      = "text/latex"
	Markdown   = "text/markdown"
	PDF        = "application/pdf"
	Plain      = "text/plain"
	PNG        = "image/png"
	SVG        = "image/svg+xml"
)

// MaxBytes is the size of the largest display that is sent to a notebook.
const MaxBytes = 32 << 20

// IsText reports whether content of a MIME type is text rather than binary.
func IsText(mimeType string) bool {
	return strings.HasPrefix(mimeType, "text/") || mimeType == JavaScript ||
		strings.HasSuffix(mimeType, "xml") || strings.HasSuffix(mimeType, "json")
}

// MIMEMap maps a MIME type to content of that type.
type MIMEMap = map[string]any

// Data is one thing to show, in each form that it has.
type Data = struct {
	Data      MIMEMap
	Metadata  MIMEMap
	Transient MIMEMap
}

// Lazy is content that is costly to make. It stands in a MIMEMap until a front
// end that can show its type calls it, so a terminal never pays for it.
type Lazy func() (any, error)

// Rich returns a Data with a form for terminals and one for notebooks.
func Rich(text, html string) Data {
	return Data{Data: MIMEMap{Plain: text, HTML: html}}
}

// Text returns what a terminal shows for d: its plain text, or else a line that
// names the forms it has.
func Text(d Data) string {
	switch text := d.Data[Plain].(type) {
	case string:
		return text
	case []byte:
		return string(text)
	case nil:
		if len(d.Data) == 0 {
			return ""
		}
		return "<" + strings.Join(slices.Sorted(maps.Keys(d.Data)), ", ") + ">"
	default:
		return Format(text)
	}
}

// A Screen is where a front end shows what a running cell displays.
type Screen interface {
	// Show adds d to the cell's output.
	Show(d Data)
	// Update replaces what was shown with the same display_id in Transient.
	Update(d Data)
	// Clear empties the cell's output.
	Clear()
}

// TextScreen returns a Screen that prints the text of each display and each
// update to w, and clears nothing.
func TextScreen(w io.Writer) Screen { return textScreen{w} }

// ScreenOr returns s, or a TextScreen on w if s is nil.
func ScreenOr(s Screen, w io.Writer) Screen {
	if s == nil {
		return TextScreen(w)
	}
	return s
}

type textScreen struct{ w io.Writer }

func (s textScreen) Show(d Data) {
	if len(d.Data) > 0 {
		_, _ = fmt.Fprintln(s.w, strings.TrimSuffix(Text(d), "\n")) // as fmt.Println in a cell
	}
}
func (s textScreen) Update(d Data) { s.Show(d) }
func (textScreen) Clear()          {}
