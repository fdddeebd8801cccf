package main

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"math/big"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bezout-lab/bezout/internal/sums"
	"github.com/bezout-lab/bezout/solver/arith/longsum"
)

func sumCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sum",
		Short: "Spread a long sum over processes or machines",
		Long: `Divide H, mertens or totientSum into shards, compute each wherever the folder
can be reached, and merge their parts.`,
		Example: `  repl sum plan --shards 8 work 'H(1e15)'
  seq 0 7 | xargs -n 1 repl sum shard work    # or: repl sum slurm --wait work
  repl sum merge work`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("sum has no command %q", args[0])
			}
			return errors.New("sum needs a command: plan, shard, status, merge or slurm")
		},
		Run: func(*cobra.Command, []string) {}, // without it, Args is not asked
	}
	command.AddCommand(planCommand(), shardCommand(), statusCommand(), mergeCommand(), slurmCommand())
	for _, c := range append(command.Commands(), command) {
		c.DisableFlagsInUseLine = true
	}
	return command
}

// needs checks the number of arguments.
func needs(n int, what string) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if len(args) != n {
			return fmt.Errorf("%s needs %s", c.Name(), what)
		}
		return nil
	}
}

// inFolder runs f on the folder that the first argument names.
func inFolder(f func(folder sums.Folder, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		folder, err := sums.Open(args[0])
		if err != nil {
			return err
		}
		return f(folder, args[1:])
	}
}

func planCommand() *cobra.Command {
	var shards, variant int
	command := &cobra.Command{
		Use:   "plan [--shards K] [--variant V] DIR CALL",
		Short: "Write the plan for a call such as 'H(1e19)'",
		Args:  needs(2, "a folder and a call in quotes, such as 'H(1e19)'"),
		RunE: func(_ *cobra.Command, args []string) error {
			function, n, err := parseCall(args[1])
			if err != nil {
				return err
			}
			plan, err := longsum.NewPlan(function, n, shards, variant)
			if err != nil {
				return err
			}
			return sums.Create(args[0], plan)
		},
	}
	command.Flags().IntVar(&shards, "shards", 64, "divide the work into `K` shards of about equal time")
	command.Flags().IntVar(&variant, "variant", 0, "with `V` from 1 to 9, add up other terms, as an independent check")
	return command
}

// parseCall reads a name applied to a whole constant.
func parseCall(text string) (function string, n *big.Int, err error) {
	expr, err := parser.ParseExpr(text)
	call, isCall := expr.(*ast.CallExpr)
	if err != nil || !isCall || len(call.Args) != 1 {
		return "", nil, fmt.Errorf("expected a call such as H(1e19), got %q", text)
	}
	if strings.Contains(text, "^") {
		return "", nil, fmt.Errorf("in %s, ^ is no power but Go's exclusive or; write 1e19 or 1<<64", text)
	}
	argument := types.ExprString(call.Args[0])
	if value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, argument); err == nil && value.Value != nil {
		if n, whole := new(big.Int).SetString(constant.ToInt(value.Value).ExactString(), 10); whole {
			return types.ExprString(call.Fun), n, nil
		}
	}
	return "", nil, fmt.Errorf("n must be a whole constant up to 1e21, such as 1e19 or 1<<64 - 1, got %s", argument)
}

func shardCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "shard DIR I",
		Short: "Compute part I, from 0, unless it is done",
		Args:  needs(2, "a folder and the number of a shard"),
		RunE: inFolder(func(folder sums.Folder, args []string) error {
			shard, err := strconv.Atoi(args[0])
			if err != nil {
				return fmt.Errorf("the shard must be a number from 0 to %d, got %q", folder.Plan.Shards()-1, args[0])
			}
			return interruptibly(func(ctx context.Context) error {
				ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM) // a scheduler's warning leaves time to save
				defer stop()
				return folder.Compute(ctx, shard, os.Stderr)
			})
		}),
	}
}

func statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status DIR",
		Short: "Say which parts are left",
		Args:  needs(1, "one folder"),
		RunE: inFolder(func(folder sums.Folder, _ []string) error {
			status, all := folder.Status(), folder.Plan.Shards()
			summary := fmt.Sprintf("%s: %d of %d parts done", folder.Plan, all-len(status.Left), all)
			_, err := fmt.Println(strings.Join(append([]string{summary}, status.Faults...), "\n"))
			return err
		}),
	}
}

func mergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "merge DIR",
		Short: "Print the value, or name the parts that are missing or damaged",
		Args:  needs(1, "one folder"),
		RunE:  inFolder(func(folder sums.Folder, _ []string) error { return printMerged(folder) }),
	}
}

func printMerged(folder sums.Folder) error {
	value, err := folder.Merge()
	if err == nil {
		_, err = fmt.Println(value)
	}
	return err
}

func slurmCommand() *cobra.Command {
	var wait bool
	command := &cobra.Command{
		Use:   "slurm [--wait] DIR [-- SBATCH ARGS]",
		Short: "Submit the missing parts to Slurm as a job array",
		Long: `Submit the parts that are missing or damaged as a job array. A task that fails or
is killed is tried three times more. Every node must see DIR and this program at
the same paths. The logs go to DIR.`,
		Example: "  repl sum slurm --wait work -- --time=2:00:00 --cpus-per-task=8 --mem=8G",
		Args: func(c *cobra.Command, args []string) error {
			if dash := c.ArgsLenAtDash(); dash >= 0 {
				args = args[:dash]
			}
			return needs(1, "one folder, and -- before any arguments for sbatch")(c, args)
		},
		RunE: inFolder(func(folder sums.Folder, sbatchArgs []string) error {
			left := folder.Status().Left
			if len(left) == 0 {
				fmt.Fprintf(os.Stderr, "all parts of %s are done\n", folder.Plan)
			} else if err := interruptibly(func(ctx context.Context) error {
				return folder.Submit(ctx, left, wait, sbatchArgs, os.Stderr)
			}); err != nil {
				return err
			}
			if !wait {
				return nil
			}
			return printMerged(folder)
		}),
	}
	command.Flags().BoolVar(&wait, "wait", false, "wait for the jobs, and then merge")
	return command
}
