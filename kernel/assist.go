package kernel

import (
	"strings"
	"unicode/utf8"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

// codeAndCursor reads a request whose cursor counts code points, and returns it in bytes.
func codeAndCursor(m *wire.Message) (code string, cursor int, err error) {
	var content struct {
		Code   string `json:"code"`
		Cursor *int   `json:"cursor_pos"`
	}
	if err := decode(m, &content); err != nil || content.Cursor == nil {
		return content.Code, len(content.Code), err
	}
	left := *content.Cursor
	for offset := range content.Code {
		if left <= 0 {
			return content.Code, offset, nil
		}
		left--
	}
	return content.Code, len(content.Code), nil
}

// completionTypes has JupyterLab's names for the kinds that it names otherwise.
var completionTypes = map[string]string{"package": "module", "type": "class", "field": "property", "method": "function"}

func (k *Kernel) complete(m *wire.Message) (object, error) {
	code, cursor, err := codeAndCursor(m)
	if err != nil {
		return nil, err
	}
	completion := k.session.Complete(code, cursor)
	if len(completion.Matches) == 0 {
		completion.Start, completion.End = cursor, cursor
	}
	start, end := utf8.RuneCountInString(code[:completion.Start]), utf8.RuneCountInString(code[:completion.End])
	matches, types := []string{}, []object{}
	for _, match := range completion.Matches {
		kind := match.Kind
		if other, ok := completionTypes[kind]; ok {
			kind = other
		}
		matches = append(matches, match.Text)
		types = append(types, object{"start": start, "end": end, "text": match.Text, "type": kind, "signature": match.Signature})
	}
	return object{
		"matches": matches, "cursor_start": start, "cursor_end": end,
		"metadata": object{"_jupyter_types_experimental": types},
	}, nil
}

func (k *Kernel) inspect(m *wire.Message) (object, error) {
	code, cursor, err := codeAndCursor(m)
	if err != nil {
		return nil, err
	}
	data := object{}
	help, found := k.session.Inspect(code, cursor)
	if found {
		data[display.Plain] = help
	}
	return object{"found": found, "data": data, "metadata": object{}}, nil
}

func isComplete(m *wire.Message) (object, error) {
	code, _, err := codeAndCursor(m)
	if err != nil {
		return nil, err
	}
	switch session.StatusOf(code) {
	case session.Complete:
		return object{"status": "complete"}, nil
	case session.Incomplete:
		return object{"status": "incomplete", "indent": indent(code)}, nil
	}
	return object{"status": "invalid"}, nil
}

// indent is four spaces for each bracket that code leaves open, and none inside a raw string or comment.
func indent(code string) string {
	open := syntax.NestingOf(code)
	if open.Literal != "" {
		return ""
	}
	return strings.Repeat("    ", len(open.Closers))
}
