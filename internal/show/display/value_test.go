package display_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/show/display"
)

type everyForm struct{ N int }

func (everyForm) HTML() string         { return "h" }
func (everyForm) JavaScript() string   { return "js" }
func (everyForm) JPEG() []byte         { return []byte("j") }
func (everyForm) JSON() map[string]any { return map[string]any{"k": 1} }
func (everyForm) Latex() string        { return "l" }
func (everyForm) Markdown() string     { return "m" }
func (everyForm) PDF() []byte          { return []byte("d") }
func (everyForm) PNG() []byte          { return []byte("p") }
func (everyForm) SVG() string          { return "s" }

type rendered struct{}

func (*rendered) Render() display.Data { return display.Rich("text", "html") }

type simple struct{}

func (simple) SimpleRender() display.MIMEMap { return display.MIMEMap{"a/b": "c"} }

func TestValue(t *testing.T) {
	type forms = display.MIMEMap
	for _, c := range []struct {
		values []any
		want   forms
	}{
		{[]any{"a"}, forms{"text/plain": "a"}},
		{[]any{nil}, forms{"text/plain": "<nil>"}},
		{[]any{1, "b", nil}, forms{"text/plain": "1 b <nil>"}},
		{[]any{&rendered{}, nil}, forms{"text/plain": "text", "text/html": "html"}},
		{[]any{&rendered{}, errors.New("e")}, forms{"text/plain": "&{} e"}},
		{[]any{(*rendered)(nil)}, forms{"text/plain": "<nil>"}},
		{[]any{simple{}}, forms{"text/plain": "{}", "a/b": "c"}},
		{[]any{display.Data{Data: forms{"a/b": "c"}}}, forms{"text/plain": "<a/b>", "a/b": "c"}},
		{[]any{display.Data{}}, forms{"text/plain": ""}},
		{[]any{image.NewUniform(color.Black)}, forms{"text/plain": "<image, 2000000000×2000000000: too large to show>"}},
		{[]any{everyForm{7}}, forms{
			"text/plain": "{7}", "text/html": "h", "application/javascript": "js", "image/jpeg": []byte("j"),
			"application/json": json.RawMessage(`{"k":1}`), "text/latex": "l", "text/markdown": "m",
			"application/pdf": []byte("d"), "image/png": []byte("p"), "image/svg+xml": "s",
		}},
	} {
		if diff := cmp.Diff(c.want, display.Value(c.values...).Data); diff != "" {
			t.Errorf("%T: %s", c.values[0], diff)
		}
	}
}

func TestValueLeavesItsArgumentAlone(t *testing.T) {
	d := display.Data{Data: display.MIMEMap{display.JSON: []int{1}}}
	if display.Value(d); !cmp.Equal(d.Data, display.MIMEMap{display.JSON: []int{1}}) {
		t.Errorf("changed to %v", d.Data)
	}
}

func TestImage(t *testing.T) {
	d := display.Value(image.NewGray(image.Rect(0, 0, 3, 2)))
	config, err := png.DecodeConfig(bytes.NewReader(d.Data[display.PNG].([]byte)))
	if err != nil || config.Width != 3 || display.Text(d) != "<image, 3×2>" {
		t.Errorf("got %v, %v, %q", config, err, display.Text(d))
	}
}

func TestMatrices(t *testing.T) {
	square := func(n int) (m [][]int) {
		for i := range n {
			m = append(m, make([]int, n))
			m[i][i] = i
		}
		return m
	}
	for _, c := range []struct {
		value any
		want  string // in the HTML; "" if there should be none
	}{
		{[][]int{{1}, {1, 77}}, ">77</td>"},
		{[2][1]exact.Int{{exact.FromInt64(9)}}, ">9</td>"},
		{[][]string{{"<b>&"}, {""}}, ">&lt;b&gt;&amp;</td>"},
		{square(1000), ">999</td>"},
		{square(50), ""}, // the text has all of it, which a table would hide
		{[][]int{{1, 2}}, ""},
		{[][]int{{}, {}}, ""},
		{[][][]int{{{1}}, {{2}}}, ""},
		{[]int{1, 2}, ""},
	} {
		got, _ := display.Value(c.value).Data[display.HTML].(string)
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) || len(got) > 50_000 {
			t.Errorf("%T: got %.300q, want %q in it", c.value, got, c.want)
		}
	}
}

func TestTableEscapesEveryString(t *testing.T) {
	const s = `<script a="b">`
	got := display.Table{
		Caption: s, Corner: s, Columns: []string{s}, RowNames: []string{s}, Rows: [][]string{{s}}, Note: s,
		Shade: func(int, int) color.Color { return display.Ramp(math.NaN()) },
	}.HTML()
	if strings.Contains(got, "<script") || strings.Count(got, "&lt;script") != 6 || !strings.Contains(got, "background-color:#440154;color:#fff") {
		t.Errorf("got %s", got)
	}
}

func TestAFractionIsTypeset(t *testing.T) {
	for want, r := range map[string]exact.Rat{
		`-5/6 $\displaystyle -\frac{5}{6}$`: exact.NewRat(exact.FromInt(5), exact.FromInt(-6)),
		`2 <nil>`:                           exact.NewRat(exact.FromInt(4), exact.FromInt(2)),
	} {
		if d := display.Value(r); fmt.Sprintf("%v %v", d.Data[display.Plain], d.Data[display.Latex]) != want {
			t.Errorf("got %v, want %s", d.Data, want)
		}
	}
}
