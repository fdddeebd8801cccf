package host

import (
	"encoding/json"
	html "html/template"
	"io"
	"reflect"
	"text/template"

	"github.com/bezout-lab/bezout/internal/show/printable"
	"github.com/bezout-lab/bezout/internal/show/steady"
)

func jsonTable() table {
	return table{
		"Marshal": func(v any) ([]byte, error) { return json.Marshal(steady.JSON(v)) },
		"MarshalIndent": func(v any, prefix, indent string) ([]byte, error) {
			return json.MarshalIndent(steady.JSON(v), prefix, indent)
		},
		"Encoder.Encode": func(e *json.Encoder, v any) error { return e.Encode(steady.JSON(v)) },
	}
}

func templateTable[T interface {
	*template.Template | *html.Template
	Execute(w io.Writer, data any) error
	ExecuteTemplate(w io.Writer, name string, data any) error
}]() table {
	guard := func(data any) any {
		printable.Value(data) // fails on a value that has no end, which the template might print
		return steady.Encoded(data, func(t reflect.Type) bool { return t.NumMethod() > 0 })
	}
	return table{
		"Template.Execute":         func(t T, w io.Writer, data any) error { return t.Execute(w, guard(data)) },
		"Template.ExecuteTemplate": func(t T, w io.Writer, name string, data any) error { return t.ExecuteTemplate(w, name, guard(data)) },
	}
}
