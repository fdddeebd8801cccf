package syntax

import (
	"cmp"
	"go/scanner"
	"go/token"
	"iter"
	"slices"
	"strings"
)

// A Token is a word, literal, operator or comment, with its offsets in the code.
type Token struct {
	Kind       token.Token
	Text       string
	Start, End int
	// Depth counts the brackets around it; a bracket is outside itself.
	Depth int
}

var closers = map[token.Token]token.Token{token.LPAREN: token.RPAREN, token.LBRACK: token.RBRACK, token.LBRACE: token.RBRACE}

// Opens reports whether t is one of ( [ {.
func (t Token) Opens() bool {
	return t.Kind == token.LPAREN || t.Kind == token.LBRACK || t.Kind == token.LBRACE
}

// Closes reports whether t is one of ) ] }.
func (t Token) Closes() bool {
	return t.Kind == token.RPAREN || t.Kind == token.RBRACK || t.Kind == token.RBRACE
}

// Implied reports whether t is a semicolon that Go supplies at the end of a line.
func (t Token) Implied() bool { return t.Kind == token.SEMICOLON && t.Text == "\n" }

// unclosed returns the opening of a raw string or comment that the code ends in, or "".
func (t Token) unclosed() string {
	for _, ends := range [][2]string{{"`", "`"}, {"/*", "*/"}} {
		if rest, ok := strings.CutPrefix(t.Text, ends[0]); ok && !strings.HasSuffix(rest, ends[1]) {
			return ends[0]
		}
	}
	return ""
}

// Tokens yields all of code's tokens, with comments and implied semicolons. It reads past mistakes.
func Tokens(code string) iter.Seq[Token] { return scan(code, nil) }

func scan(code string, onError scanner.ErrorHandler) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		file := token.NewFileSet().AddFile("", -1, len(code))
		var s scanner.Scanner
		s.Init(file, []byte(code), onError, scanner.ScanComments)
		for depth := 0; ; {
			pos, kind, text := s.Scan()
			t := Token{Kind: kind, Text: cmp.Or(text, kind.String()), Start: file.Offset(pos)}
			if t.Closes() {
				depth = max(depth-1, 0)
			}
			t.End, t.Depth = min(t.Start+len(t.Text), len(code)), depth
			if kind == token.EOF || !yield(t) {
				return
			}
			if t.Opens() {
				depth++
			}
		}
	}
}

// Words yields the tokens of code but its comments and implied semicolons.
func Words(code string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for t := range Tokens(code) {
			if t.Kind != token.COMMENT && !t.Implied() && !yield(t) {
				return
			}
		}
	}
}

// First returns the kind of code's first word, or token.EOF if it has only comments and white space.
func First(code string) token.Token {
	for t := range Words(code) {
		return t.Kind
	}
	return token.EOF
}

// Last returns the last word or comment of code. Its Kind is token.EOF if there is none.
func Last(code string) Token {
	last := Token{Kind: token.EOF}
	for t := range Tokens(code) {
		if !t.Implied() {
			last = t
		}
	}
	return last
}

// A Nesting follows what lines of Go leave open. Unlike a parser it gets past
// mistakes, and it reads each line once. A copy goes on independently.
type Nesting struct {
	// Closers are the brackets that are owed, outermost first.
	Closers []token.Token
	// Literal is the opening of an unfinished raw string or comment, or "".
	Literal string
	// Broken is set once a line has ended where Go needs a comma, as in f(1.
	Broken bool

	inGroup bool // the last bracket at the top level follows const, var, type or import
	last    token.Token
}

// NestingOf returns what is open after some lines.
func NestingOf(lines ...string) (n Nesting) {
	for _, line := range lines {
		n.Add(line)
	}
	return n
}

// Add reads one more line.
func (n *Nesting) Add(line string) {
	n.Closers = slices.Clone(n.Closers)
	for t := range Tokens(n.Literal + " " + line) {
		switch {
		case t.Kind == token.SEMICOLON:
			n.Broken = n.Broken || len(n.Closers) > 0 && !n.TakesAnything() && (!n.inGroup || len(n.Closers) > 1)
		case t.Opens():
			if len(n.Closers) == 0 {
				n.inGroup = n.last.IsKeyword() && n.last != token.FUNC
			}
			n.Closers = append(n.Closers, closers[t.Kind])
		case t.Closes():
			n.close(t.Kind)
		case t.Kind == token.STRING, t.Kind == token.COMMENT:
			n.Literal = t.unclosed()
		}
		if t.Kind != token.COMMENT {
			n.last = t.Kind
		}
	}
}

// close also closes whatever was left open inside the bracket, but only a brace ends a block.
func (n *Nesting) close(closer token.Token) {
	for i, c := range slices.Backward(n.Closers) {
		if c == closer {
			n.Closers = n.Closers[:i]
		}
		if c == closer || c == token.RBRACE {
			return
		}
	}
}

// IsOpen reports whether a bracket, raw string or comment is unfinished.
func (n *Nesting) IsOpen() bool { return len(n.Closers) > 0 || n.Literal != "" }

// TakesAnything reports whether any statement could follow without closing what is open.
func (n *Nesting) TakesAnything() bool {
	return n.Literal != "" || slices.Contains(n.Closers, token.RBRACE)
}
