package session

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/engine"
)

// Eval runs one cell: Go, with magics on lines of their own between statements.
// Cancelling ctx is Ctrl-C.
func (s *Session) Eval(ctx context.Context, cell Cell) (Result, error) {
	cell.Code = strings.TrimPrefix(strings.ReplaceAll(cell.Code, "\r\n", "\n"), "\uFEFF")
	cell.Line = max(cell.Line, 1)
	if cell.Name == "" {
		cell.Name = fmt.Sprintf("cell %d", len(s.inputs)+1)
	}
	if cell.Silent {
		return s.evalParts(ctx, cell)
	}
	s.inputs = append(s.inputs, cell.Code)
	s.journalStart(cell.Code)
	result, err := s.evalParts(ctx, cell)
	s.journalEnd(cell.Code, err)
	return result, err
}

func (s *Session) evalParts(ctx context.Context, cell Cell) (result Result, err error) {
	defer func() {
		if v := recover(); v != nil { // a fault of ours must not cost the user's variables
			result, err = Result{}, engine.InternalError(v)
		}
	}()
	// Each part is found only when its turn comes: what !x means depends on x.
	for rest := cell; strings.TrimSpace(rest.Code) != "" && err == nil; {
		if ctx.Err() != nil {
			return Result{}, ErrInterrupted
		}
		p := s.firstPiece(rest.Code)
		here := rest
		here.Code, rest.Code = rest.Code[:p.Size], rest.Code[p.Size:]
		rest.Line += strings.Count(here.Code, "\n")
		if p.Magic == "" && syntax.IsBlank(here.Code) {
			if !cell.Silent {
				s.record(here.Code)
			}
			continue
		}
		s.showEarly(result)
		if p.Magic == "" {
			result, err = s.recorded(s.Engine.Eval(ctx, here))
		} else {
			result, err = s.runMagic(ctx, p, here)
		}
	}
	return result, err
}

func (s *Session) recorded(outcome engine.Outcome, err error) (Result, error) {
	s.record(outcome.Replay)
	return Result{Value: outcome.Value}, err
}

// record adds code that repeats what a cell did to the script for %save.
func (s *Session) record(code string) {
	if code = strings.TrimSpace(code); code != "" {
		s.script = append(s.script, code)
	}
}

// showEarly shows the result of a part that is not its cell's last.
func (s *Session) showEarly(result Result) {
	if result.Page != "" {
		s.printf("%s\n", strings.TrimSuffix(result.Page, "\n"))
	}
	if result.Value != nil {
		s.Show(*result.Value)
	}
}

func (s *Session) printf(format string, args ...any) { fprintf(s.options.Stdout, format, args...) }

func (s *Session) warnf(format string, args ...any) { fprintf(s.options.Stderr, format, args...) }

func (s *Session) tipf(format string, args ...any) { fprintf(s.options.Tips, format, args...) }

func fprintf(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(w, format, args...) // like a cell's own fmt.Print
}
