package syntax

import (
	"go/token"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Limits on a cell or script, far above what people write.
const (
	MaxSourceBytes = 16 << 20
	MaxNesting     = 1000
)

// An outline is the tokens of a text that are outside all brackets, up to its first misplaced bracket.
type outline struct {
	tokens []Token
	open   []Token // the brackets still open at the end
	// inLiteral is set if all that is wrong is that the text ends inside a raw string or a comment.
	inLiteral bool
	problem   Problems
}

func outlineOf(source *Source) (o outline) {
	fail := func(offset int, format string, args ...any) outline {
		if o.problem == nil {
			o.problem = source.problem(offset, format, args...)
		}
		return o
	}
	if len(source.Text) > MaxSourceBytes {
		return fail(0, "the code is larger than the limit of %d MiB", MaxSourceBytes>>20)
	}
	for t := range scan(source.Text, func(at token.Position, message string) { fail(at.Offset, "syntax error: %s", message) }) {
		switch {
		case t.Opens():
			if o.open = append(o.open, t); len(o.open) > MaxNesting {
				return fail(t.Start, "brackets are nested more than %d deep", MaxNesting)
			}
		case t.Closes() && len(o.open) == 0:
			return fail(t.Start, "syntax error: unexpected %s", t.Kind)
		case t.Closes():
			if want := closers[o.open[t.Depth].Kind]; want != t.Kind {
				return fail(t.Start, "syntax error: unexpected %s, expected %s", t.Kind, want)
			}
			o.open = o.open[:t.Depth]
		case o.problem != nil && o.problem[0].Position.Offset == t.Start:
			o.inLiteral = o.inLiteral || t.unclosed() != ""
		}
		if t.Depth == 0 {
			o.tokens = append(o.tokens, t)
		}
	}
	return o
}

// A Status says whether code is ready to be evaluated.
type Status int

const (
	// Complete code parses.
	Complete Status = iota
	// Incomplete code wants more lines.
	Incomplete
	// Invalid code has a syntax error that no more lines would mend.
	Invalid
)

// StatusOf says whether code, which has no magics, is ready to be evaluated.
func StatusOf(code string) Status {
	source := &Source{Text: code}
	o := outlineOf(source)
	if o.isUnfinished() {
		return Incomplete
	}
	if _, problems := new(Parser).parts(source, o); problems != nil {
		return Invalid
	}
	return Complete
}

func (o outline) isUnfinished() bool {
	if o.problem != nil || len(o.open) > 0 {
		return o.problem == nil || o.inLiteral
	}
	for _, t := range slices.Backward(o.tokens) {
		if t.Kind != token.COMMENT {
			return t.Kind != token.SEMICOLON // the scanner puts one wherever a statement can end
		}
	}
	return false
}

// A Kind says what a Chunk holds.
type Kind int

const (
	// Statements is a run of them, var included.
	Statements Kind = iota
	// Declaration is one func, type, const or import, with the comments above it.
	Declaration

	packageClause
	cellMarker
)

// A Chunk is a piece of text that Go's parser can take by itself.
type Chunk struct {
	Span
	Kind Kind
}

// chunks cuts the text at its top-level semicolons, and joins neighbouring statements again.
func (o outline) chunks(source *Source) []Chunk {
	var chunks []Chunk
	open := false   // whether the last chunk may still grow
	between := true // whether the last token ended a statement
	comment := -1   // where the comments before the next token start
	for i, t := range o.tokens {
		switch {
		case t.Kind == token.COMMENT:
			if between && isLine(source.Text, t, CellMarker) {
				chunks = append(chunks, Chunk{Span{source, t.Start, t.Start}, cellMarker})
				open, comment = false, -1
			} else if between && comment < 0 {
				comment = t.Start
			}
			continue
		case between && t.Kind != token.SEMICOLON:
			kind, start := kindOf(o.tokens[i:]), t.Start
			if kind == Declaration && comment >= 0 {
				start = comment
			}
			if kind != Statements || !open {
				chunks = append(chunks, Chunk{Span{source, start, len(source.Text)}, kind})
			}
			open = true
		}
		between, comment = t.Kind == token.SEMICOLON, -1
		if !open {
			continue
		}
		last := &chunks[len(chunks)-1]
		last.End = len(source.Text)
		if between {
			last.End, open = t.Start, last.Kind == Statements
			if !t.Implied() {
				last.End++
			}
		}
	}
	return chunks
}

// kindOf looks at the start of a top-level statement.
func kindOf(tokens []Token) Kind {
	switch tokens[0].Kind {
	case token.PACKAGE:
		return packageClause
	case token.IMPORT, token.TYPE, token.CONST:
		return Declaration
	case token.FUNC:
		// Outside its brackets, a declaration starts "func f" or "func () m (".
		var next [4]token.Token
		for i, n := 1, 0; i < len(tokens) && n < len(next); i++ {
			if tokens[i].Kind != token.COMMENT {
				next[n], n = tokens[i].Kind, n+1
			}
		}
		if next[0] == token.IDENT || next[2] == token.IDENT && next[3] == token.LPAREN {
			return Declaration
		}
	}
	return Statements
}

// CellMarker is the line between two cells of a script. It counts only between top-level statements.
const CellMarker = "// %%\n"

// isLine reports whether a token of code is a line of its own with the given text.
func isLine(code string, t Token, line string) bool {
	return strings.TrimSpace(t.Text) == strings.TrimSpace(line) && (t.Start == 0 || code[t.Start-1] == '\n')
}

// StartsCell reports whether the first line of code is a CellMarker.
func StartsCell(code string) bool {
	for t := range Tokens(code) {
		return t.Start == 0 && isLine(code, t, CellMarker)
	}
	return false
}

// Cells cuts a script before each CellMarker. The spans cover all of it.
func Cells(script *Source) []Span {
	cells := []Span{{script, 0, len(script.Text)}}
	for _, ch := range outlineOf(script).chunks(script) {
		if ch.Kind == cellMarker && ch.Start > 0 {
			cells[len(cells)-1].End = ch.Start
			cells = append(cells, Span{script, ch.Start, len(script.Text)})
		}
	}
	return cells
}

// HasDirective reports whether code has a comment, such as "//bezout:native", on a line of its own.
func HasDirective(code, directive string) bool {
	for t := range Tokens(code) {
		if t.Kind == token.COMMENT && isLine(code, t, directive) {
			return true
		}
	}
	return false
}

// Imports yields the paths that a cell or file imports, each with its place.
func Imports(source *Source) iter.Seq2[string, Position] {
	return func(yield func(string, Position) bool) {
		importing, end := false, strings.LastIndex(source.Text, "import")
		for t := range Words(source.Text) {
			if t.Start > end && !importing {
				return
			}
			if path, err := strconv.Unquote(t.Text); importing && t.Kind == token.STRING && err == nil && !yield(path, Position{source, t.Start}) {
				return
			}
			if t.Depth == 0 && (t.Kind == token.IMPORT || t.Kind == token.STRING || t.Closes()) {
				importing = t.Kind == token.IMPORT
			}
		}
	}
}
