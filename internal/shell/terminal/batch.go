package terminal

import (
	"bytes"
	"context"
	"errors"
	"go/token"
	"io"
	"os"
	"strings"
	"time"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/internal/textfile"
)

// ErrFailed says that the user's code failed, and that the cause has been shown.
// Code may also end in session.ErrInterrupted or a *session.ExitError.
var ErrFailed = errors.New("the code failed")

// showOutcome shows how a cell ended, and returns the error for the process to end with.
func (c *console) showOutcome(result session.Result, err error) error {
	c.endCell()
	if showErr := c.showResult(result); err == nil {
		err = showErr
	}
	if _, exits := errors.AsType[*session.ExitError](err); err == nil || exits {
		return err
	}
	if errors.Is(err, session.ErrInterrupted) {
		c.showInterrupt()
		return err
	}
	c.showError(err)
	return ErrFailed
}

// RunCells evaluates cells in one session, up to the first that fails.
func RunCells(ctx context.Context, cells []string) error {
	c := newConsole()
	s := session.New(c.options(task.NewInput(os.Stdin), os.Args[0]))
	defer s.Close()
	for _, code := range cells {
		if err := c.showOutcome(s.Eval(ctx, session.Cell{Code: code})); err != nil {
			return err
		}
	}
	return nil
}

// RunScript runs the script or program at path, or on standard input for "-", with the
// given arguments. If native is set, its code is compiled at once.
func RunScript(ctx context.Context, native bool, path string, args []string) error {
	c := newConsole()
	open := func(in task.Input, args []string) *session.Session {
		s := session.New(c.options(in, append([]string{path}, args...)...))
		if s.MakeNextLast(); native {
			s.CompileAtOnce()
		}
		return s
	}
	if path == "-" {
		in := pipedInput(os.Stdin)
		s := open(in, args)
		defer s.Close()
		return c.showOutcome(session.Result{}, runPipedScript(ctx, s, in))
	}
	files, args, err := session.ProgramFiles(ctx, append([]string{path}, args...))
	if err != nil {
		return err
	}
	s := open(task.NewInput(os.Stdin), args)
	defer s.Close()
	if files != nil {
		return c.showOutcome(session.Result{}, s.RunProgram(ctx, files))
	}
	source, err := textfile.ReadScript(path)
	if err != nil {
		return err
	}
	return c.showOutcome(session.Result{}, s.RunScript(ctx, path, source))
}

const (
	pipeName     = "stdin"
	pipePatience = 250 * time.Millisecond
)

func pipedInput(r io.Reader) *input {
	source, buffer := task.NewInput(textfile.NewReader(r)), make([]byte, 64<<10)
	return newInput(pipePatience, func(ctx context.Context) ([]byte, error) {
		n, err := source.ReadContext(ctx, buffer)
		return buffer[:n], err
	})
}

// readPipedLine is a cellReader's readLine.
func (in *input) readPipedLine(ctx context.Context, _ []string) (string, error) {
	line, err := in.takeLine(ctx)
	return string(bytes.TrimSuffix(line, []byte("\n"))), err
}

// RunPiped evaluates standard input statement by statement, and goes on after
// one that fails. Input that starts with a package clause is run as one script.
func RunPiped(ctx context.Context) error {
	c, in := newConsole(), pipedInput(os.Stdin)
	s := session.New(c.options(in, os.Args[0]))
	defer s.Close()
	cells := cellReader{in: in, readLine: in.readPipedLine, isDefined: s.Defines}
	if isProgram(ctx, in) {
		return c.showOutcome(session.Result{}, runPipedScript(ctx, s, in))
	}
	var outcome error
	for {
		line := in.taken + 1
		code, readErr := cells.next(ctx)
		if ctx.Err() != nil {
			return c.showOutcome(session.Result{}, session.ErrInterrupted)
		} else if readErr != nil && readErr != io.EOF {
			return readErr
		}
		err := c.showOutcome(evalPiped(ctx, s, in, code, line))
		if exit, ok := errors.AsType[*session.ExitError](err); ok && exit.Quit {
			return outcome
		} else if err == ErrFailed {
			outcome = err
		} else if err != nil {
			return err
		}
		if readErr != nil {
			return outcome
		}
	}
}

// isProgram looks at the start of the input, where it makes a #! line a comment.
func isProgram(ctx context.Context, in *input) bool {
	if _, err := in.lineEnd(ctx, 0); err != nil && err != io.EOF {
		return false
	}
	if bytes.HasPrefix(in.unread, []byte("#!")) {
		copy(in.unread, "//")
	}
	p := preview{in: in}
	var open syntax.Nesting
	for i := 0; ; i++ {
		line, ok := p.line(ctx, i)
		if tok := syntax.First(open.Literal + " " + line); !ok || tok != token.EOF {
			return tok == token.PACKAGE
		}
		open.Add(line)
	}
}

func runPipedScript(ctx context.Context, s *session.Session, in *input) error {
	var text []byte
	for len(text) <= textfile.MaxScriptSize {
		line, err := in.takeLine(ctx)
		if err == io.EOF {
			break
		} else if ctx.Err() != nil {
			return session.ErrInterrupted
		} else if err != nil {
			return err
		}
		text = append(text, line...)
	}
	source, err := textfile.Script(pipeName, text)
	if err != nil {
		return err
	}
	in.lend()
	return s.RunScript(ctx, pipeName, source)
}

func evalPiped(ctx context.Context, s *session.Session, in *input, code string, line int) (session.Result, error) {
	code = strings.TrimSuffix(code, "\x1a") // DOS's end of file
	if strings.TrimSpace(code) == "" {
		return session.Result{}, nil
	}
	mended, err := textfile.MendComments(pipeName, line, []byte(code))
	if err != nil {
		return session.Result{}, err
	}
	in.lend()
	defer in.reclaim()
	return s.Eval(ctx, session.Cell{Code: string(mended), Name: pipeName, Line: line})
}
