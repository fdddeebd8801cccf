package terminal

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// A nesting follows what lines of Go leave open. Unlike a parser it gets past
// mistakes, and it reads each line once.
type nesting struct {
	closers []token.Token
	literal string // the opening of an unfinished raw string or comment
	// broken is set once a line has ended where Go needs a comma, as in f(1.
	broken  bool
	inGroup bool // the last bracket at the top level follows const, var, type or import
	last    token.Token
}

var closerOf = map[token.Token]token.Token{
	token.LPAREN: token.RPAREN, token.LBRACK: token.RBRACK, token.LBRACE: token.RBRACE,
}

func nestingOf(lines ...string) (n nesting) {
	for _, line := range lines {
		n.add(line)
	}
	return n
}

func (n *nesting) add(line string) {
	text := n.literal + " " + line
	n.literal = ""
	for s := scan(text); ; {
		_, tok, literal := s.Scan()
		switch tok {
		case token.EOF:
			return
		case token.SEMICOLON:
			n.broken = n.broken || len(n.closers) > 0 && !n.takesAnything() && (!n.inGroup || len(n.closers) > 1)
		case token.LPAREN, token.LBRACK, token.LBRACE:
			if len(n.closers) == 0 {
				n.inGroup = n.last.IsKeyword() && n.last != token.FUNC
			}
			n.closers = append(n.closers, closerOf[tok])
		case token.RPAREN, token.RBRACK, token.RBRACE:
			n.close(tok)
		case token.STRING, token.COMMENT:
			if rest, ok := strings.CutPrefix(literal, "`"); ok && !strings.HasSuffix(rest, "`") {
				n.literal = "`"
			} else if rest, ok := strings.CutPrefix(literal, "/*"); ok && !strings.HasSuffix(rest, "*/") {
				n.literal = "/*"
			}
		}
		if tok != token.COMMENT {
			n.last = tok
		}
	}
}

// close also closes whatever was left open inside the bracket, but only a brace
// ends a block.
func (n *nesting) close(closer token.Token) {
	for i, c := range slices.Backward(n.closers) {
		if c == closer {
			n.closers = n.closers[:i]
		}
		if c == closer || c == token.RBRACE {
			return
		}
	}
}

func (n *nesting) isOpen() bool { return len(n.closers) > 0 || n.literal != "" }

// takesAnything reports whether any statement could follow without closing it.
func (n *nesting) takesAnything() bool {
	return n.literal != "" || slices.Contains(n.closers, token.RBRACE)
}

func scan(code string) *scanner.Scanner {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, scanner.ScanComments)
	return &s
}

// firstToken is token.EOF for code that has only comments and white space.
func firstToken(code string) token.Token {
	for s := scan(code); ; {
		if _, tok, _ := s.Scan(); tok != token.COMMENT {
			return tok
		}
	}
}
