package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// benchShards times H(10^power) in one run and in shards, all on one thread, and what its checkpoints add.
func benchShards(w io.Writer, dir string, power, shards int) error {
	repl, err := buildRepl(dir, "")
	if err != nil {
		return err
	}
	call, folder := fmt.Sprintf("H(1e%d)", power), filepath.Join(dir, "sum")
	if err := os.Setenv("XDG_STATE_HOME", dir); err != nil {
		return err
	}
	answers := map[string]bool{}
	timed := func(checkpoints string, args ...string) usage {
		if err == nil {
			err = os.Setenv("BEZOUT_CHECKPOINT", checkpoints)
		}
		if err != nil {
			return usage{}
		}
		var answer string
		var took usage
		if answer, took, err = measure(1, repl, args...); answer != "" {
			answers[answer] = true
		}
		return took
	}
	// The whole runs go before and after the shards, as the machine's speed drifts.
	plain := timed("off", "-e", call)
	sum, each := timed("off", "sum", "plan", "--shards", fmt.Sprint(shards), folder, call), make([]float64, shards)
	for i := range each {
		took := timed("60s", "sum", "shard", folder, fmt.Sprint(i))
		each[i], sum.cpu, sum.memory = took.cpu, sum.cpu+took.cpu, max(sum.memory, took.memory)
	}
	sum.cpu += timed("off", "sum", "merge", folder).cpu
	saving := timed("1s", "-e", call)
	if err != nil {
		return err
	} else if len(answers) != 1 {
		return fmt.Errorf("%s came out as %v", call, answers)
	}
	row := table(w, call, "CPU s", "MB", "Ratio")
	row("One run", seconds(plain.cpu), megabytes(plain.memory), "")
	row("One run, with a checkpoint each second", seconds(saving.cpu), megabytes(saving.memory), ratio(saving.cpu, plain.cpu))
	row(fmt.Sprint(shards, " shards, with plan and merge"), seconds(sum.cpu), megabytes(sum.memory), ratio(2*sum.cpu, plain.cpu+saving.cpu))
	row("The slowest shard, to the mean", seconds(slices.Max(each)), "", ratio(slices.Max(each), sum.cpu/float64(shards)))
	_, err = fmt.Fprintf(w, "\nThe shards took %.2f s.\n", each)
	return err
}
