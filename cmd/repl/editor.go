package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/bezout-lab/bezout/internal/atomicfile"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/internal/shell/terminal"
	"github.com/bezout-lab/bezout/internal/textfile"
)

func vetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "vet FILE|DIR...",
		Short: "Check scripts without running them",
		Long: `Check scripts without running them. Each error or warning is a line
"file:line:column: message" on standard error, and makes the exit status 1.`,
		DisableFlagsInUseLine: true,
		Args:                  cobra.MinimumNArgs(1),
		RunE:                  func(_ *cobra.Command, paths []string) error { return forEachFile(paths, vetter()) },
	}
}

func fmtCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "fmt FILE...",
		Short: "Format scripts in place",
		Long: `Format scripts in place as gofmt would, with or without a package clause.
A FILE of - is read from standard input and written to standard output.`,
		DisableFlagsInUseLine: true,
		Args:                  cobra.MinimumNArgs(1),
		RunE:                  func(_ *cobra.Command, paths []string) error { return forEachFile(paths, formatFile) },
	}
}

// forEachFile shows the errors of f, and goes on after them.
func forEachFile(paths []string, f func(ctx context.Context, path string) error) error {
	return interruptibly(func(ctx context.Context) (outcome error) {
		for _, path := range paths {
			err := f(ctx, path)
			if ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				fmt.Fprintln(os.Stderr, err)
				outcome = terminal.ErrFailed
			}
		}
		return outcome
	})
}

// readText returns a file, or standard input for "-", as it is and as a script.
func readText(path string) (raw []byte, script string, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, "", err
		}
		defer func() { _ = file.Close() }()
	}
	if raw, err = io.ReadAll(io.LimitReader(textfile.NewReader(file), textfile.MaxScriptSize+1)); err != nil {
		return nil, "", err
	}
	text, err := textfile.Script(path, slices.Clone(raw))
	return raw, string(text), err
}

// vetter returns a function that checks a file or a folder, and reports no line twice.
func vetter() func(ctx context.Context, path string) error {
	reported := map[string]bool{}
	return func(ctx context.Context, path string) error {
		s := session.New(session.Options{})
		defer s.Close()
		var lines []string
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			lines = s.VetFolder(ctx, path)
		} else if _, text, err := readText(path); err != nil {
			return err
		} else {
			lines = s.Vet(ctx, session.Cell{Name: path, Code: text})
		}
		var problems []error
		for _, line := range lines {
			if !reported[line] {
				reported[line], problems = true, append(problems, errors.New(line))
			}
		}
		return errors.Join(problems...)
	}
}

func formatFile(_ context.Context, path string) error {
	raw, text, err := readText(path)
	if err != nil {
		return err
	} else if !utf8.Valid(raw) { // its comments would lose letters
		return fmt.Errorf("%s is not in UTF-8 or UTF-16; save it as UTF-8", path)
	}
	head, source := "", &syntax.Source{Name: path, Text: text}
	if strings.HasPrefix(string(raw), "#!") {
		head, source.Text, _ = strings.Cut(text[len("#!"):], "\n")
		if head, source.Line = "#!"+head+"\n", 2; strings.HasPrefix(source.Text, "\n") {
			head += "\n"
		}
	}
	formatted, problems := syntax.Format(source)
	switch formatted = head + formatted; {
	case problems != nil:
		return fmt.Errorf("%s: %s", problems[0].Position, problems[0].Message)
	case path == "-":
		_, err = io.WriteString(os.Stdout, formatted)
	case formatted != string(raw):
		err = atomicfile.WriteBytes(path, 0o666, []byte(formatted))
	}
	return err
}
