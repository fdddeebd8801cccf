// Repl is Bézout's command: a Go prompt, script runner and Jupyter kernel for
// exact experiments with games and counting. See repl --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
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
	paceCollector()
	cobra.MousetrapHelpText = "" // a double click in Windows opens the prompt
	os.Exit(execute(yieldingToScript(rootCommand(), os.Args[1:])))
}

// yieldingToScript takes away a command if a file of its name is to be run, so that
// a new command breaks no script. Those of the first release have always won.
func yieldingToScript(root *cobra.Command, args []string) *cobra.Command {
	if len(args) == 0 || slices.Contains([]string{"run", "judge", "kernel"}, args[0]) {
		return root
	}
	if info, err := os.Stat(args[0]); err == nil && !info.IsDir() {
		command, _, _ := root.Find(args[:1])
		root.RemoveCommand(command)
	}
	return root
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
