package check

import (
	"go/scanner"
	"go/token"
	"strings"
)

// Limits on a cell or script, far above what people write.
const (
	MaxSourceBytes = 16 << 20
	MaxNesting     = 1000
)

// A lexeme is a token of the user's text.
type lexeme struct {
	token  token.Token
	text   string
	offset int
	// depth counts the brackets around it; a bracket is outside itself.
	depth int
}

// A scan is the user's text as tokens, up to its first misplaced bracket.
type scan struct {
	lexemes []lexeme
	open    []lexeme // the brackets still open at the end
	// unfinished is set if the text ends inside a raw string or a comment.
	unfinished bool
	problem    Problems
}

var closers = map[token.Token]token.Token{token.LPAREN: token.RPAREN, token.LBRACK: token.RBRACK, token.LBRACE: token.RBRACE}

func scanSource(source *Source) scan {
	var result scan
	whole := span{source, 0, len(source.Text)}
	if len(source.Text) > MaxSourceBytes {
		result.problem = whole.problem(0, "the code is larger than the limit of %d MiB", MaxSourceBytes>>20)
		return result
	}
	fail := func(offset int, format string, args ...any) {
		if result.problem == nil {
			result.problem = whole.problem(offset, format, args...)
		}
	}
	file := token.NewFileSet().AddFile("", -1, len(source.Text))
	var s scanner.Scanner
	s.Init(file, []byte(source.Text), func(at token.Position, message string) {
		result.unfinished = result.problem == nil && (message == "raw string literal not terminated" || message == "comment not terminated")
		fail(at.Offset, "syntax error: %s", message)
	}, scanner.ScanComments)
	for {
		pos, tok, text := s.Scan()
		l := lexeme{tok, text, file.Offset(pos), len(result.open)}
		switch tok {
		case token.EOF:
			return result
		case token.LPAREN, token.LBRACK, token.LBRACE:
			if result.open = append(result.open, l); len(result.open) > MaxNesting {
				fail(l.offset, "brackets are nested more than %d deep", MaxNesting)
				return result
			}
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if l.depth == 0 {
				fail(l.offset, "syntax error: unexpected %s", tok)
				return result
			}
			l.depth--
			if want := closers[result.open[l.depth].token]; want != tok {
				fail(l.offset, "syntax error: unexpected %s, expected %s", tok, want)
				return result
			}
			result.open = result.open[:l.depth]
		}
		result.lexemes = append(result.lexemes, l)
	}
}

// Unfinished reports whether more lines could complete the code.
func Unfinished(code string) bool {
	s := scanSource(&Source{Text: code})
	if s.problem != nil {
		return s.unfinished
	}
	for i := len(s.lexemes) - 1; i >= 0 && len(s.open) == 0; i-- {
		if t := s.lexemes[i].token; t != token.COMMENT {
			return t != token.SEMICOLON // the scanner puts one wherever a statement can end
		}
	}
	return len(s.open) > 0
}

type chunkKind int

const (
	statements      chunkKind = iota // a run of them, var included
	declarationText                  // one func, type, const or import
	packageClause
	boundary // a line "// %%" between two cells of a script
)

// A chunk is a piece of text that Go's parser can take by itself.
type chunk struct {
	span
	kind chunkKind
}

// split cuts scanned text into chunks.
func split(source *Source, lexemes []lexeme) []chunk {
	var chunks []chunk
	open := false   // whether the last chunk may still grow
	between := true // whether the last token ended a statement
	comment := -1   // where the comments before the next token start
	for i, l := range lexemes {
		switch {
		case l.token == token.COMMENT:
			if between && isBoundary(source.Text, l) {
				chunks = append(chunks, chunk{span{source, l.offset, l.offset}, boundary})
				open, comment = false, -1
			} else if between && comment < 0 {
				comment = l.offset
			}
			continue
		case between && l.token != token.SEMICOLON:
			kind, start := kindOf(lexemes[i:]), l.offset
			if kind == declarationText && comment >= 0 {
				start = comment
			}
			if kind != statements || !open {
				chunks = append(chunks, chunk{span{source, start, len(source.Text)}, kind})
			}
			open = true
		}
		between, comment = l.token == token.SEMICOLON && l.depth == 0, -1
		if !open {
			continue
		}
		last := &chunks[len(chunks)-1]
		last.end = len(source.Text)
		if between {
			last.end, open = l.offset, last.kind == statements
			if l.text == ";" {
				last.end++
			}
		}
	}
	return chunks
}

func isBoundary(text string, comment lexeme) bool {
	return strings.TrimSpace(comment.text) == "// %%" && (comment.offset == 0 || text[comment.offset-1] == '\n')
}

// kindOf looks at the start of a top-level statement.
func kindOf(lexemes []lexeme) chunkKind {
	switch lexemes[0].token {
	case token.PACKAGE:
		return packageClause
	case token.IMPORT, token.TYPE, token.CONST:
		return declarationText
	case token.FUNC:
		// Outside its brackets, a declaration starts "func f" or "func () m (".
		var outline []token.Token
		for _, l := range lexemes[1:] {
			if l.depth == 0 && l.token != token.COMMENT {
				if outline = append(outline, l.token); len(outline) == 4 {
					break
				}
			}
		}
		outline = append(outline, make([]token.Token, 4)...)
		if outline[0] == token.IDENT || outline[2] == token.IDENT && outline[3] == token.LPAREN {
			return declarationText
		}
	}
	return statements
}
