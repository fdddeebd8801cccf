package display_test

import (
	"crypto/rand"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bezout-lab/bezout/stdlib/display"
)

func ExampleMath() {
	d := display.Math(`\frac{2}{\pi^2}`)
	fmt.Println(d.Data[display.MIMETypeLatex])
	// Output: $$\frac{2}{\pi^2}$$
}

func TestForms(t *testing.T) {
	png := display.Image(image.NewGray(image.Rect(0, 0, 1, 1))).Data["image/png"].([]byte)
	pngText := fmt.Sprintf("<image/png, %d bytes>", len(png))
	page := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(page, []byte("hi"), 0o600); err != nil {
		t.Fatal(err)
	}
	for i, c := range []struct {
		got        display.Data
		mime, text string
		content    any
	}{
		{display.HTML("<b>"), "text/html", "<b>", "<b>"},
		{display.JavaScript("f()"), "application/javascript", "f()", "f()"},
		{display.Markdown("# a"), "text/markdown", "# a", "# a"},
		{display.SVG("<svg/>"), "image/svg+xml", "<svg/>", "<svg/>"},
		{display.Latex("$x$"), "text/latex", "$x$", "$x$"},
		{display.Math("x"), "text/latex", "x", "$$x$$"},
		{display.PNG(png), "image/png", pngText, png},
		{display.JPEG([]byte{1}), "image/jpeg", "<image/jpeg, 1 bytes>", []byte{1}},
		{display.PDF([]byte{1}), "application/pdf", "<application/pdf, 1 bytes>", []byte{1}},
		{display.JSON(map[string]any{"a": 1}), "application/json", "map[a:1]", map[string]any{"a": 1}},
		{display.MakeData3("a/b", "plain", "c"), "a/b", "plain", "c"},
		{display.Auto("words"), "text/plain", "words", "words"},
		{display.Auto(png), "image/png", pngText, png},
		{display.Auto(strings.NewReader(" <svg/>")), "image/svg+xml", " <svg/>", []byte(" <svg/>")},
		{display.Auto(display.HTML("x")), "text/html", "x", "x"},
		{display.Any("text/csv", "1,2"), "text/csv", "1,2", "1,2"},
		{display.File("", page), "text/html", "hi", []byte("hi")},
	} {
		if diff := cmp.Diff(display.MIMEMap{"text/plain": c.text, c.mime: c.content}, c.got.Data); diff != "" {
			t.Errorf("case %d: %s", i, diff)
		}
	}
}

func TestBadInput(t *testing.T) {
	for want, f := range map[string]func(){
		"display.Any: cannot show a value of type int": func() { display.Auto(3) },
		"display.Any: the content passes":              func() { display.Auto(rand.Reader) },
		"display.File: open missing.png: ":             func() { display.File("", "missing.png") },
		"display.Image: the image is nil":              func() { display.Image(nil) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.HasPrefix(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			f()
		}()
	}
}
