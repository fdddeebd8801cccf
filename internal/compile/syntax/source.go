// Package syntax reads the text of a cell, for the checker and for every front end.
//
// It gives the text's tokens, says whether more lines must follow, and cuts it
// into the parts that are checked one after another. It knows no types and no
// session.
package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Source is the text of a cell or a file.
type Source struct {
	Name string
	Text string
	// Path is the absolute one of a file, and Package the import path of its package unless that is main.
	Path, Package string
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

// Line counts from 1.
func (p Position) Line() int {
	return max(p.Source.Line, 1) + strings.Count(p.Source.Text[:p.Offset], "\n")
}

// String gives "name:line:column", with the column in characters.
func (p Position) String() string {
	before, _ := p.Context()
	return fmt.Sprintf("%s:%d:%d", p.Source.Name, p.Line(), utf8.RuneCountInString(before)+1)
}

// A Span is a stretch of a Source.
type Span struct {
	Source     *Source
	Start, End int
}

// Text is what s covers.
func (s Span) Text() string { return s.Source.Text[s.Start:s.End] }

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

func (s *Source) problem(offset int, format string, args ...any) Problems {
	return Problems{{Position: Position{s, offset}, Message: fmt.Sprintf(format, args...)}}
}
