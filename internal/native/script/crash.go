package script

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/native/script/host"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// lastWords takes what is written to the program's descriptor 2, and keeps back
// all that follows the start of a dying runtime's report.
type lastWords struct {
	out   io.Writer
	held  []byte
	dying bool
}

// maxLastWords leaves room for any message and the stack that matters, which is the first.
const maxLastWords = 4 << 20

var deathStart = regexp.MustCompile(`^(panic: |fatal error: |runtime: |SIG[A-Z]+: |Exception 0x|unexpected fault)`)

func (w *lastWords) Write(p []byte) (int, error) {
	if len(w.held) < maxLastWords {
		w.held = append(w.held, p...)
	}
	for !w.dying {
		line, rest, complete := bytes.Cut(w.held, []byte("\n"))
		if w.dying = deathStart.Match(line); w.dying || !complete {
			break
		}
		_, _ = w.out.Write(w.held[:len(line)+1]) // as the runtime would, go on regardless
		w.held = rest
	}
	return len(p), nil
}

func (w *lastWords) flush() { _, _ = w.out.Write(w.held) }

var (
	firstStack = regexp.MustCompile(`(?m)^goroutine \d+ .*\[.*\]:$`)
	fatalError = regexp.MustCompile(`(?m)^(?:fatal error: |SIG[A-Z]+: )(.*)$`)
	panicStart = regexp.MustCompile(`(?m)^\t?panic: `)
	panicEnd   = regexp.MustCompile(`(?s)( \[recovered(, repanicked)?\])?(\n\[signal .*)?\n*$`)
	// A built-in fails by a panic in task.Check.
	failureFrame = regexp.MustCompile(`(?m)^\S+/internal/run/task\.Check\(`)
)

// crash reads the runtime's report. It is nil if there is none.
func (w *lastWords) crash() *host.Crash {
	text := string(w.held)
	at := firstStack.FindStringIndex(text)
	if at == nil {
		at = []int{len(text)}
	}
	heading, stack := text[:at[0]], text[at[0]:]
	if starts := panicStart.FindAllStringIndex(heading, -1); starts != nil {
		message := panicEnd.ReplaceAllString(heading[starts[len(starts)-1][1]:], "")
		return &host.Crash{Message: strings.ReplaceAll(message, "\n\t", "\n"), Panic: !failureFrame.MatchString(stack), Stack: stack}
	}
	fatal := fatalError.FindStringSubmatch(heading)
	if fatal == nil {
		return nil
	}
	message := strings.TrimPrefix(fatal[1], "runtime: ")
	if message == "stack overflow" {
		message += ": recursion is endless, or too deep"
	}
	return &host.Crash{Message: message, Stack: stack}
}

var elided = regexp.MustCompile(`^\.\.\.(\d+) frames elided`)

// explain finds the user's calls in the first goroutine that has any.
func (p *Program) explain(crash *host.Crash) *task.Panic {
	var calls []task.Call
	for stack := range strings.SplitSeq(crash.Stack, "\n\n") {
		stack, _, _ = strings.Cut(stack, "\ncreated by ")
		for line := range strings.Lines(stack) {
			call, _, isUsers := p.sites.find(line)
			last := len(calls) - 1
			if match := elided.FindStringSubmatch(line); match != nil && last >= 0 {
				n, _ := strconv.Atoi(match[1])
				calls[last].Count += n
			} else if isUsers && last >= 0 && calls[last].Pos == call.Pos {
				calls[last].Count++
			} else if isUsers {
				calls = append(calls, call)
			}
		}
		if calls != nil {
			break
		}
	}
	message := host.Unmark(crash.Message)
	if crash.Panic {
		return &task.Panic{Value: message, Trace: calls}
	}
	return &task.Panic{Value: &task.Failure{Err: errors.New(message)}, Trace: calls}
}
