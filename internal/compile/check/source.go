package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"unicode/utf8"
)

// A Source is the text of a cell or a file.
type Source struct {
	Name string
	Text string
	// Line is the line of Name on which Text starts.
	Line int
	// Native is set if the text's functions are to be compiled.
	Native bool
}

// A Position is a place in a Source. The zero Position is nowhere.
type Position struct {
	Source *Source
	Offset int
}

// Context returns the line that holds p, cut at p.
func (p Position) Context() (before, after string) {
	text := p.Source.Text
	before = text[strings.LastIndexByte(text[:p.Offset], '\n')+1 : p.Offset]
	after, _, _ = strings.Cut(text[p.Offset:], "\n")
	return before, strings.TrimSuffix(after, "\r")
}

// String gives "name:line:column", with the column in characters.
func (p Position) String() string {
	before, _ := p.Context()
	line := max(p.Source.Line, 1) + strings.Count(p.Source.Text[:p.Offset], "\n")
	return fmt.Sprintf("%s:%d:%d", p.Source.Name, line, utf8.RuneCountInString(before)+1)
}

// A Problem is an error or a warning about the user's code.
type Problem struct {
	Position Position
	Message  string
	// Hint, if any, says what to try.
	Hint string
}

// Problems is the error of a cell that does not compile.
type Problems []Problem

func (ps Problems) Error() string { return ps[0].Message }

// A span is a part of a Source.
type span struct {
	source     *Source
	start, end int
}

func (s span) text() string { return s.source.Text[s.start:s.end] }

func (s span) problem(offset int, format string, args ...any) Problems {
	return Problems{{Position: Position{s.source, offset}, Message: fmt.Sprintf(format, args...)}}
}

// An origin says which span a parsed file holds, after a prefix of ours.
type origin struct {
	span
	prefix int
}

func (o origin) position(offsetInFile int) Position {
	return Position{o.source, min(max(o.start+offsetInFile-o.prefix, o.start), o.end)}
}

// Position returns the place in the user's text that pos stands for. It is safe
// to call from any goroutine.
func (c *Checker) Position(pos token.Pos) Position {
	file := c.library.FileSet().File(pos)
	if o, ok := c.origins.Load(file); ok {
		return o.(origin).position(file.Offset(pos))
	}
	return Position{}
}

// Callee returns the object that a call names, if any.
func Callee(info *types.Info, c *ast.CallExpr) types.Object {
	switch fn := ast.Unparen(c.Fun).(type) {
	case *ast.Ident:
		return info.Uses[fn]
	case *ast.SelectorExpr:
		return info.Uses[fn.Sel]
	}
	return nil
}

// CallPos is where a call chain points: at the name of what is called.
func CallPos(e *ast.CallExpr) token.Pos {
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok {
		if _, isName := selector.X.(*ast.Ident); !isName {
			return selector.Sel.Pos()
		}
	}
	return e.Pos()
}
