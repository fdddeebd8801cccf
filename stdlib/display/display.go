// Package display makes and shows rich output: HTML, mathematics, images.
//
// Cells use it with no import. It has the names of gophernotes' package, so
// notebooks written for that kernel work, and adds Show and Clear. A Data is
// shown when it is a cell's last value or is passed to Display; where there is
// no notebook, its plain text is.
package display

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/bezout-lab/bezout/internal/run/task"
	bundle "github.com/bezout-lab/bezout/internal/show/display"
)

// The MIMEType constants name the types that notebooks know.
const (
	MIMETypeHTML       = bundle.HTML
	MIMETypeJavaScript = bundle.JavaScript
	MIMETypeJPEG       = bundle.JPEG
	MIMETypeJSON       = bundle.JSON
	MIMETypeLatex      = bundle.Latex
	MIMETypeMarkdown   = bundle.Markdown
	MIMETypePDF        = bundle.PDF
	MIMETypePNG        = bundle.PNG
	MIMETypeSVG        = bundle.SVG
	MIMETypeText       = bundle.Plain
)

// MIMEMap maps a MIME type to a string, bytes, or a value that has a JSON form.
type MIMEMap = map[string]any

// Data is one thing to show, in each form that it has.
type Data = struct {
	Data      MIMEMap
	Metadata  MIMEMap
	Transient MIMEMap
}

// A value with the method of any of these interfaces shows itself in that form.
type (
	Renderer       = interface{ Render() Data }
	SimpleRenderer = interface{ SimpleRender() MIMEMap }
	HTMLer         = interface{ HTML() string }
	JavaScripter   = interface{ JavaScript() string }
	JPEGer         = interface{ JPEG() []byte }
	JSONer         = interface{ JSON() map[string]any }
	Latexer        = interface{ Latex() string }
	Markdowner     = interface{ Markdown() string }
	PDFer          = interface{ PDF() []byte }
	PNGer          = interface{ PNG() []byte }
	SVGer          = interface{ SVG() string }
)

// HTML is markup, which is not escaped.
//
//	> display.HTML("<b>bold</b>")
//	<b>bold</b>
func HTML(html string) Data { return MakeData(MIMETypeHTML, html) }

// JavaScript is a program for the browser to run.
func JavaScript(javascript string) Data { return MakeData(MIMETypeJavaScript, javascript) }

// Markdown is formatted text.
func Markdown(markdown string) Data { return MakeData(MIMETypeMarkdown, markdown) }

// SVG is a vector image.
func SVG(svg string) Data { return MakeData(MIMETypeSVG, svg) }

// Latex is a formula set inline, between single dollar signs.
func Latex(latex string) Data { return formula(latex, "$") }

// Math is a formula set on a line of its own, between double dollar signs.
//
//	> display.Math(`\sum_{d \mid n} \mu(d)`)
//	\sum_{d \mid n} \mu(d)
func Math(latex string) Data { return formula(latex, "$$") }

func formula(latex, fence string) Data {
	return MakeData3(MIMETypeLatex, latex, fence+strings.Trim(latex, "$")+fence)
}

// PNG is the contents of a PNG file.
func PNG(png []byte) Data { return MakeData(MIMETypePNG, png) }

// JPEG is the contents of a JPEG file.
func JPEG(jpeg []byte) Data { return MakeData(MIMETypeJPEG, jpeg) }

// PDF is the contents of a PDF file.
func PDF(pdf []byte) Data { return MakeData(MIMETypePDF, pdf) }

// JSON is a tree that a notebook lets one fold and search.
func JSON(json map[string]any) Data { return MakeData(MIMETypeJSON, json) }

// Image is img as a PNG.
func Image(img image.Image) Data {
	d, ok := bundle.Render(img)
	if !ok {
		task.Failf("display.Image: the image is nil")
	}
	return d
}

// MIME is content in several forms, with metadata for the front end.
func MIME(data, metadata MIMEMap) Data { return Data{Data: data, Metadata: metadata} }

// MakeData is content of any type. Its plain text is the content itself or,
// for binary content, its type and size.
func MakeData(mimeType string, data any) Data {
	var text string
	switch data := data.(type) {
	case string:
		text = data
	case []byte:
		if text = fmt.Sprintf("<%s, %d bytes>", mimeType, len(data)); bundle.IsText(mimeType) {
			text = string(data)
		}
	default:
		text = bundle.Format(data)
	}
	return MakeData3(mimeType, text, data)
}

// MakeData3 is content of any type, with the plain text to show in its place.
func MakeData3(mimeType, plaintext string, data any) Data {
	return Data{Data: MIMEMap{MIMETypeText: plaintext, mimeType: data}}
}

// Auto is Any with the type worked out from the content.
func Auto(data any) Data { return Any("", data) }

// Any is a value that renders itself, or content of the given type from a
// string, bytes, an io.Reader or an io.WriterTo. With no type, a string is
// plain text and bytes are known by how they begin.
func Any(mimeType string, data any) Data {
	if d, ok := bundle.Render(data); ok {
		return d
	}
	var content bytes.Buffer
	switch data := data.(type) {
	case string:
		if mimeType == "" {
			mimeType = MIMETypeText
		}
		return MakeData(mimeType, data)
	case []byte:
		content.Write(data)
	case io.Reader:
		_, err := io.Copy(limited{&content}, data)
		check("Any", err)
	case io.WriterTo:
		_, err := data.WriteTo(limited{&content})
		check("Any", err)
	default:
		task.Failf("display.Any: cannot show a value of type %T: want a string, bytes, a reader, or a value that renders itself", data)
	}
	if mimeType == "" {
		mimeType = sniff(content.Bytes())
	}
	return MakeData(mimeType, content.Bytes())
}

// File is the contents of a file. With no type, its extension or its first
// bytes give one.
func File(mimeType, path string) Data {
	f, err := os.Open(path)
	check("File", err)
	defer func() { _ = f.Close() }() // only read
	var content bytes.Buffer
	_, err = io.Copy(limited{&content}, f)
	check("File", err)
	if mimeType == "" {
		mimeType, _, _ = strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	}
	return Any(mimeType, content.Bytes())
}

func check(name string, err error) {
	if err != nil {
		task.Failf("display.%s: %w", name, err)
	}
}
