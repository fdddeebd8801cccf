package display

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"maps"
	"reflect"

	"github.com/bezout-lab/bezout/internal/show/steady"
)

// Value returns what a cell shows for its results. It always has plain text.
//
// A value that renders itself does so if it stands alone or only beside nils,
// as in (picture, nil). Other values are written as Format writes them.
// Value calls the values' methods, so call it from the cell's task.
func Value(values ...any) Data {
	if v, ok := soleValue(values); ok {
		if d, ok := Render(v); ok {
			freeze(d.Data)
			freeze(d.Metadata)
			freeze(d.Transient)
			return d
		}
	}
	text, shortened := format(values)
	d := Data{Data: MIMEMap{Plain: text}}
	if len(values) == 1 {
		if table, ok := matrix(reflect.ValueOf(values[0]), shortened); ok {
			d.Data[HTML] = table.HTML()
		} else if latex, ok := fractionLatex(values[0]); ok {
			d.Data[Latex] = latex
		}
	}
	return d
}

// freeze turns structured content into JSON, so that a front end, which encodes
// it later, neither runs a cell's methods nor races with a cell's goroutines.
func freeze(m MIMEMap) {
	for key, content := range m {
		switch content.(type) {
		case string, []byte, Lazy:
		default:
			if encoded, err := json.Marshal(steady.JSON(content)); err != nil {
				m[key] = Lazy(func() (any, error) { return nil, err })
			} else {
				m[key] = json.RawMessage(encoded)
			}
		}
	}
}

func soleValue(values []any) (sole any, ok bool) {
	for _, v := range values {
		if v != nil {
			if sole != nil {
				return nil, false
			}
			sole = v
		}
	}
	return sole, sole != nil
}

// Render gathers every form that v offers of itself, and reports whether there
// is one. The result has plain text, and shares no map with v.
func Render(v any) (Data, bool) {
	if rv := reflect.ValueOf(v); rv.Kind() == reflect.Pointer && rv.IsNil() {
		return Data{}, false
	}
	d := Data{Data: MIMEMap{}}
	given, isData := v.(Data)
	if r, ok := v.(interface{ Render() Data }); ok {
		given = r.Render()
	}
	maps.Copy(d.Data, clone(given.Data))
	d.Metadata, d.Transient = clone(given.Metadata), clone(given.Transient)
	addMethodForms(d.Data, v)
	if img, ok := v.(image.Image); ok && d.Data[PNG] == nil {
		addImage(&d, img)
	}
	if len(d.Data) == 0 && !isData {
		return Data{}, false
	}
	if d.Data[Plain] == nil && !isData {
		d.Data[Plain] = Format(v)
	}
	d.Data[Plain] = Text(d)
	return d, true
}

func clone(m MIMEMap) MIMEMap {
	return maps.Clone(steady.Map(reflect.ValueOf(m)).Interface().(MIMEMap))
}

func addMethodForms(forms MIMEMap, v any) {
	if r, ok := v.(interface{ SimpleRender() MIMEMap }); ok {
		maps.Copy(forms, clone(r.SimpleRender()))
	}
	if r, ok := v.(interface{ HTML() string }); ok {
		forms[HTML] = r.HTML()
	}
	if r, ok := v.(interface{ JavaScript() string }); ok {
		forms[JavaScript] = r.JavaScript()
	}
	if r, ok := v.(interface{ JPEG() []byte }); ok {
		forms[JPEG] = r.JPEG()
	}
	if r, ok := v.(interface{ JSON() map[string]any }); ok {
		forms[JSON] = r.JSON()
	}
	if r, ok := v.(interface{ Latex() string }); ok {
		forms[Latex] = r.Latex()
	}
	if r, ok := v.(interface{ Markdown() string }); ok {
		forms[Markdown] = r.Markdown()
	}
	if r, ok := v.(interface{ PDF() []byte }); ok {
		forms[PDF] = r.PDF()
	}
	if r, ok := v.(interface{ PNG() []byte }); ok {
		forms[PNG] = r.PNG()
	}
	if r, ok := v.(interface{ SVG() string }); ok {
		forms[SVG] = r.SVG()
	}
}

// addImage encodes img at once: its methods may be a cell's, and its pixels may change.
func addImage(d *Data, img image.Image) {
	size := img.Bounds().Size()
	text := fmt.Sprintf("<image, %d×%d>", size.X, size.Y)
	var encoded bytes.Buffer
	if float64(size.X)*float64(size.Y) > maxPixels {
		text = fmt.Sprintf("<image, %d×%d: too large to show>", size.X, size.Y)
	} else if err := png.Encode(&encoded, img); err != nil {
		text = fmt.Sprintf("<image, %d×%d: %v>", size.X, size.Y, err)
	} else {
		d.Data[PNG] = encoded.Bytes()
		if d.Metadata == nil {
			d.Metadata = MIMEMap{}
		}
		d.Metadata[PNG] = MIMEMap{"width": size.X, "height": size.Y}
	}
	if d.Data[Plain] == nil {
		d.Data[Plain] = text
	}
}

// maxPixels keeps out images without real bounds, such as an image.Uniform.
const maxPixels = 1 << 26
