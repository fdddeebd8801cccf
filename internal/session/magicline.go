package session

import (
	"go/types"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// table reads magics where there is no session to ask what a name means.
func table() syntax.Magics {
	return syntax.Magics{Find: func(name string) (exists, takesGo bool) { return findMagic(name) != nil, TakesGo(name) }}
}

func (s *Session) firstPiece(code string) syntax.Piece {
	return syntax.Magics{Find: table().Find, IsGo: s.isGoLine}.First(code)
}

// isGoLine takes a line for Go if it could be right as Go.
func (s *Session) isGoLine(above, name string, negated bool) bool {
	switch s.Lookup(above, name).(type) {
	case nil:
		return false
	case *types.Var, *types.Const:
		return true
	}
	return !negated
}

// A Status says whether code is ready to be evaluated.
type Status = syntax.Status

// These are as in package syntax.
const Complete, Incomplete, Invalid = syntax.Complete, syntax.Incomplete, syntax.Invalid

// StatusOf says whether code is ready to be evaluated.
func StatusOf(code string) Status { return table().StatusOf(code) }

// EndsCell reports whether a statement that follows the head of a %% magic
// starts another cell, where cells have no visible end. Any magic does, but see takesCell.
func EndsCell(head, statement string) bool {
	for statement != "" {
		p := table().First(statement)
		if p.Magic != "" {
			holds := func(m magic) bool { return m.takes == takesCell && strings.Contains(head, m.name) }
			return !TakesGo(p.Magic) || strings.HasPrefix(p.Magic, "%%") || !slices.ContainsFunc(magics(), holds)
		}
		statement = statement[p.Size:]
	}
	return false
}
