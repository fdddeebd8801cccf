package engine

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/bezout-lab/bezout/internal/compile/lower"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
	"github.com/bezout-lab/bezout/internal/show/display"
)

// ErrInterrupted is the error of a cell whose context was cancelled.
var ErrInterrupted = errors.New("interrupted")

// An ExitError is the error of a cell that called os.Exit, or was exit or quit.
// The session stays usable.
type ExitError struct {
	Code int
	Quit bool
}

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Code) }

// An Error is any other failure of a cell.
type Error struct {
	// Kind is "error" or "panic".
	Kind string
	// Message has no position.
	Message string
	// report, if any, has the positions, the user's lines and the call chain.
	report string
	// statement, if valid, is in the top-level statement that would fail again if it were run again.
	statement token.Pos
}

// Error returns the whole text for a terminal, with no final newline.
func (e *Error) Error() string {
	if e.report == "" {
		return e.Message
	}
	return e.report
}

// ErrorAt makes err an Error that points at the start of a cell.
func ErrorAt(cell Cell, err error) *Error {
	at := syntax.Position{Source: cell.source(), Offset: len(cell.Code) - len(strings.TrimLeft(cell.Code, " \t"))}
	return &Error{Kind: "error", Message: err.Error(), report: formatProblem(syntax.Problem{Position: at, Message: err.Error()})}
}

// InternalError is the error for a panic in the evaluator itself.
func InternalError(cause any) *Error {
	return &Error{Kind: "error", Message: vm.InternalError{Cause: cause}.Error()}
}

// problemsOf explains why code did not compile.
func (e *Engine) problemsOf(err error) syntax.Problems {
	problems, ok := errors.AsType[syntax.Problems](err)
	if !ok {
		problems = syntax.Problems{{Message: err.Error()}}
	}
	if refusal, ok := errors.AsType[*lower.Refusal](err); ok {
		problems[0].Position = e.checker.Position(refusal.Pos)
	}
	return problems
}

func (e *Engine) compileError(source *syntax.Source, err error) *Error {
	problems := e.problemsOf(err)
	reports := make([]string, len(problems))
	for i, problem := range problems {
		if reports[i] = formatProblem(problem); problem.Position.Source == nil {
			reports[i] = source.Name + ": " + reports[i]
		}
	}
	return &Error{Kind: "error", Message: problems[0].Message, report: strings.Join(reports, "\n")}
}

const (
	indent = "    "
	// A long line or message is cut to this many characters on each side of what matters.
	lineContext, messageContext = 70, 300
)

// formatProblem writes a message, the line that it is about, and a caret.
func formatProblem(p syntax.Problem) string {
	text := p.Message
	if runes := []rune(text); len(runes) > 3*messageContext {
		text = string(runes[:messageContext]) + " … " + string(runes[len(runes)-messageContext:])
	}
	if p.Position.Source != nil {
		before, after := p.Position.Context()
		clean := strings.NewReplacer("\t", " ", "\x1b", "\uFFFD", "\r", " ")
		before = strings.TrimLeft(clean.Replace(before), " ")
		if runes := []rune(before); len(runes) > lineContext {
			before = "…" + string(runes[len(runes)-lineContext:])
		}
		text = fmt.Sprintf("%s: %s\n%s%s\n%[3]s%[5]s^", p.Position, text, indent, before+shorten(clean.Replace(after), lineContext),
			strings.Repeat(" ", runewidth.StringWidth(before)))
	}
	if p.Hint != "" {
		text += "\n" + indent + p.Hint
	}
	return text
}

// runError explains why a task was stopped.
func (e *Engine) runError(cause error) error {
	switch cause := cause.(type) {
	case *task.Exit:
		return &ExitError{Code: cause.Code}
	case *task.Panic:
		return e.panicError(cause)
	case *task.Fatal:
		return &Error{Kind: "error", Message: cause.Error(), report: e.formatFailure(syntax.Problem{Message: cause.Error(), Hint: remedyFor(cause.Err)}, cause.Trace)}
	}
	if cause == ErrInterrupted {
		return cause
	}
	return &Error{Kind: "error", Message: cause.Error()}
}

func (e *Engine) panicError(p *task.Panic) *Error {
	if failure, ok := p.Value.(*task.Failure); ok {
		return &Error{Kind: "error", Message: failure.Error(), report: e.formatFailure(syntax.Problem{Message: failure.Error()}, p.Trace)}
	}
	text := e.panicText(p.Value)
	return &Error{Kind: "panic", Message: text, report: e.formatFailure(syntax.Problem{Message: "panic: " + text}, p.Trace)}
}

// remedyFor says what to try about a fatal error.
func remedyFor(err error) string {
	if _, ok := err.(overflowError); ok {
		return overflowRemedy
	} else if err == task.ErrMapRace {
		return "guard the map with a sync.Mutex, or give each goroutine its own"
	}
	return ""
}

// formatFailure writes a problem at the innermost of calls, and then the chain.
func (e *Engine) formatFailure(problem syntax.Problem, calls []task.Call) string {
	if len(calls) == 0 {
		return formatProblem(problem)
	}
	problem.Position = e.checker.Position(calls[0].Pos)
	if len(calls) == 1 && calls[0].Function == "" {
		return formatProblem(problem)
	}
	return formatProblem(problem) + e.formatTrace(calls)
}

// panicText writes a panic's value. That may run the user's methods, which get a task of their own.
func (e *Engine) panicText(v any) string {
	t, text := e.newTask(context.Background()), make(chan string, 1)
	defer t.Stop(errClosed)
	select {
	case <-launch(t, func() { text <- display.Format(v) }):
	case <-time.After(time.Second):
	}
	if len(text) == 0 {
		return fmt.Sprintf("a value of type %T", v)
	}
	return <-text
}

// A call chain shows this many of its innermost and outermost lines.
const innerCalls, outerCalls = 8, 4

func (e *Engine) formatTrace(calls []task.Call) string {
	var text strings.Builder
	omitted := 0
	for i, call := range calls {
		if i >= innerCalls && i < len(calls)-outerCalls && len(calls) > innerCalls+outerCalls+1 {
			if omitted += call.Count; i == len(calls)-outerCalls-1 {
				fmt.Fprintf(&text, "\n  … %d more calls", omitted)
			}
			continue
		}
		text.WriteString("\n  at " + e.checker.Position(call.Pos).String())
		if call.Function != "" {
			text.WriteString(", in " + call.Function)
		}
		if call.Cut {
			text.WriteString("\n  … and many more calls")
		} else if call.Count > 1 {
			fmt.Fprintf(&text, " (%d times)", call.Count)
		}
	}
	return text.String()
}

// shorten makes text one line of at most n characters.
func shorten(text string, n int) string {
	line, _, cut := strings.Cut(strings.ReplaceAll(text, "\t", " "), "\n")
	if runes := []rune(line); cut || len(runes) > n {
		return string(runes[:min(len(runes), n-1)]) + "…"
	}
	return line
}
