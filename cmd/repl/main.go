// Repl is Bézout's command: a Go prompt, script runner and Jupyter kernel for
// exact experiments with games and counting. See repl --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/internal/shell/terminal"
)

const (
	exitFailed      = 1
	exitMisuse      = 2
	exitInterrupted = 130
)

func main() {
	cobra.MousetrapHelpText = "" // a double click in Windows opens the prompt
	os.Exit(execute(rootCommand()))
}

// execute runs the command line and returns the exit status.
func execute(root *cobra.Command) int {
	accepted := false
	whenRun(root, func() { accepted = true })
	command, err := root.ExecuteC()
	if exit, ok := errors.AsType[*session.ExitError](err); ok {
		return exit.Code
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, session.ErrInterrupted), errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, terminal.ErrFailed):
		return exitFailed
	case accepted:
		fmt.Fprintln(os.Stderr, "repl:", err)
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "repl: %s\nRun '%s --help' for usage.\n", strings.TrimSpace(err.Error()), command.CommandPath())
	return exitMisuse
}

// whenRun makes each command call f as it starts. Any error before that is misuse.
func whenRun(command *cobra.Command, f func()) {
	if run := command.RunE; run != nil {
		command.RunE = func(c *cobra.Command, args []string) error {
			f()
			return run(c, args)
		}
	}
	for _, sub := range command.Commands() {
		whenRun(sub, f)
	}
}

// interruptibly runs f with a context that Ctrl-C cancels. A second Ctrl-C ends
// the process, in case f is stuck.
func interruptibly(f func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop)
	return f(ctx)
}
