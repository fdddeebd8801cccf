package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/bezout-lab/bezout/internal/shell/judge"
	"github.com/bezout-lab/bezout/internal/shell/terminal"
)

func rootCommand() *cobra.Command {
	var cells []string
	root := &cobra.Command{
		Use: "repl [-e CODE | FILE [ARGS]]",
		Long: `Bézout is a Go prompt, script runner and Jupyter kernel for exact experiments
with games and counting.

With no arguments it is a prompt, or evaluates piped input statement by statement.`,
		Example: `  repl -e 'H(1e9)'
  repl -e '%help'
  echo 'euclid(34, 12)' | repl
  repl script.bez 100`,
		Version:                    version(),
		SilenceErrors:              true,
		SilenceUsage:               true,
		DisableFlagsInUseLine:      true,
		SuggestionsMinimumDistance: 2,
		CompletionOptions:          cobra.CompletionOptions{DisableDefaultCmd: true},
		Args: func(c *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			} else if len(cells) > 0 {
				return fmt.Errorf("unexpected %q after -e CODE; put the code in quotes", args[0])
			}
			return checkScriptName(c, args[0])
		},
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case len(cells) > 0:
				return interruptibly(func(ctx context.Context) error { return terminal.RunCells(ctx, cells) })
			case len(args) > 0:
				return runScript(false, args)
			case term.IsTerminal(int(os.Stdin.Fd())):
				return terminal.RunPrompt(version())
			}
			return interruptibly(terminal.RunPiped)
		},
	}
	root.Flags().StringArrayVarP(&cells, "eval", "e", nil, "evaluate `CODE` as one cell and print its value; may be repeated")
	root.Flags().SetInterspersed(false) // what follows the script's name is the script's
	root.AddCommand(runCommand(), judgeCommand(), kernelCommand())
	root.AddCommand(vetCommand(), fmtCommand(), sumCommand())
	return root
}

// checkScriptName refuses a word that is no file and does not look like one.
func checkScriptName(root *cobra.Command, word string) error {
	_, err := os.Stat(word)
	switch near := root.SuggestionsFor(word); {
	case word == "-", !errors.Is(err, fs.ErrNotExist):
	case strings.ContainsAny(word, "(+*="):
		return fmt.Errorf("there is no file %q; to evaluate code, put -e before it", word)
	case strings.ContainsAny(word, `./\`):
	case len(near) > 0:
		return fmt.Errorf("there is no command or file %q; did you mean %s?", word, near[0])
	default:
		return fmt.Errorf("there is no command or file %q", word)
	}
	return nil
}

func runCommand() *cobra.Command {
	var native bool
	command := &cobra.Command{
		Use:   "run [--native] FILE|DIR [ARGS]",
		Short: "Run a script",
		Long: `Run a script. A file with "package main" runs as under go run, with the prelude
in scope. Any other is checked whole, then run from top to bottom, printing the
value of each top-level expression. Everything after FILE goes to the script,
but for more .go files that a program needs. A DIR runs the main package in it.`,
		DisableFlagsInUseLine: true,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("run needs the name of a script")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return runScript(native, args) },
	}
	command.Flags().BoolVar(&native, "native", false, "compile the code at once, and not when it is hot")
	command.Flags().SetInterspersed(false)
	return command
}

func runScript(native bool, args []string) error {
	return interruptibly(func(ctx context.Context) error { return terminal.RunScript(ctx, native, args[0], args[1:]) })
}

func judgeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "judge [FILE]",
		Short: "Answer Euclid's Game in the online judges' format",
		Long: `Read pairs of piles from FILE or standard input, one pair a line, up to "0 0" or
the end, and print "Stan wins" or "Ollie wins" for each.`,
		DisableFlagsInUseLine: true,
		Args:                  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] == "-" {
				return runJudge(os.Stdin)
			}
			file, err := os.Open(args[0])
			if err == nil {
				defer func() { _ = file.Close() }()
				err = runJudge(file)
			}
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == args[0] {
				return fmt.Errorf("cannot read %s: %w", args[0], pathErr.Err)
			} else if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return nil
		},
	}
}

func runJudge(in *os.File) error {
	return interruptibly(func(ctx context.Context) error { return judge.Run(ctx, in, os.Stdout) })
}

// version is the module's release, or the commit that an unreleased build was made from.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || !strings.HasPrefix(info.Main.Version, "v") {
		return "(development)"
	}
	if rest, unreleased := strings.CutPrefix(info.Main.Version, "v0.0.0-"); unreleased {
		_, commit, _ := strings.Cut(rest, "-")
		return "(" + commit + ")"
	}
	return info.Main.Version
}
