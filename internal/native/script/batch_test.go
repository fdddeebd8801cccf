package script_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/native/script"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/stdlib"
)

const memoryLimit = 4 << 30

// A trial is a script, and all that it must print, followed by its error.
type trial struct{ name, text, input, want string }

type translation struct {
	*script.Program
	checker *check.Checker
}

func translate(name, text string) (translation, error) {
	library := stdlib.New(nil)
	checker, source := check.New(library), &check.Source{Name: name, Text: text}
	units, err := checker.Check(context.Background(), new(check.Env), source, check.Script)
	if err != nil {
		return translation{}, err
	}
	program, err := script.Translate(library, checker, source, units)
	return translation{program, checker}, err
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func read(path string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n")
}

// tempFile returns an open file that starts with text.
func tempFile(t *testing.T, text string) *os.File {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file := must(os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0))
	t.Cleanup(func() { _ = file.Close() })
	return file
}

var (
	batchNames = regexp.MustCompile(`mayn|github.com/[\w/-]+/batch/p\d+`)
	addresses  = regexp.MustCompile(`0x[0-9a-f]+\]`)
)

// runTrials builds one executable for all, since a link costs more than a compilation.
func runTrials(t *testing.T, trials []trial) {
	var translations []translation
	var programs []*script.Program
	for _, tr := range trials {
		translated, err := translate(tr.name, tr.text)
		if err != nil {
			t.Fatalf("%s: %v", tr.name, err)
		}
		translations, programs = append(translations, translated), append(programs, translated.Program)
	}
	executable, err := script.BuildAll(programs)
	if err != nil {
		t.Fatal(err)
	}
	for i, tr := range trials {
		t.Run(tr.name, func(t *testing.T) {
			output := tempFile(t, "")
			err := programs[i].Run(context.Background(), executable, script.Options{
				Files: script.Files{Stdin: tempFile(t, tr.input), Stdout: output, Stderr: output},
				Args:  []string{tr.name, strconv.Itoa(i)}, MemoryLimit: memoryLimit,
			})
			got := batchNames.ReplaceAllString(read(output.Name())+translations[i].describe(err), "main")
			if diff := cmp.Diff(addresses.ReplaceAllString(tr.want, ""), addresses.ReplaceAllString(got, "")); diff != "" {
				t.Errorf("-want +native:\n%s", diff)
			}
		})
	}
}

// describe gives the lines of an error that interpret keeps.
func (tr translation) describe(err error) string {
	p, ok := errors.AsType[*task.Panic](err)
	if err == nil {
		return ""
	} else if !ok || len(p.Trace) == 0 {
		return err.Error()
	}
	text := fmt.Sprint(tr.checker.Position(p.Trace[0].Pos), ": ")
	if _, isFailure := p.Value.(*task.Failure); !isFailure {
		text += "panic: "
	}
	text += fmt.Sprint(p.Value)
	if len(p.Trace) == 1 && p.Trace[0].Function == "" {
		return text
	}
	for _, call := range p.Trace {
		text += fmt.Sprint("\n  at ", tr.checker.Position(call.Pos))
		if call.Function != "" {
			text += ", in " + call.Function
		}
		if call.Count > 1 {
			text += fmt.Sprintf(" (%d times)", call.Count)
		}
	}
	return text
}

var (
	quotedLine = regexp.MustCompile(`\n    .*\n +\^`)
	warning    = regexp.MustCompile(`(?m)^.*warning: .*\n((\t|    ).*\n)*`)
)

// interpret returns a trial that wants what the interpreter does.
func interpret(t *testing.T, name, text string) (tr trial, err error) {
	output := tempFile(t, "")
	s := session.New(session.Options{Stdout: output, Stderr: output, Args: []string{name}, MemoryLimit: memoryLimit})
	defer s.Close()
	err = s.RunScript(context.Background(), name, []byte(text))
	tr = trial{name: name, text: text, want: warning.ReplaceAllString(read(output.Name()), "")}
	if err != nil {
		tr.want += quotedLine.ReplaceAllString(err.Error(), "")
	}
	return tr, err
}
