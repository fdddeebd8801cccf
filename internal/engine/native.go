package engine

import (
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// nativeDirective is the line that stands for %%native in a cell of a script. It
// is not "// %%native", which is how a notebook's user turns the magic off.
const nativeDirective = "//bezout:native\n"

// withNativeDirectives starts each cell of a script with the directive.
func withNativeDirectives(script string) (marked string) {
	for _, cell := range syntax.Cells(&syntax.Source{Text: script}) {
		code, hasMarker := strings.CutPrefix(cell.Text(), syntax.CellMarker)
		if hasMarker {
			marked += syntax.CellMarker
		}
		if !syntax.HasDirective(code, nativeDirective) {
			marked += nativeDirective
		}
		marked += code
	}
	return marked
}

// wantsNative reports whether a text asks to be compiled at once.
func wantsNative(source *syntax.Source) bool {
	return source.Native || strings.Contains(source.Text, nativeDirective) && syntax.HasDirective(source.Text, nativeDirective)
}
