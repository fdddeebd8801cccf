package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bezout-lab/bezout/internal/atomicfile"
	"github.com/bezout-lab/bezout/solver/arith/longsum"
)

// benchShards times H(10^power) in one run and in shards, all on one thread, and its checkpoints.
func benchShards(w io.Writer, dir string, power, shards, rounds int) error {
	repl, err := buildRepl(dir, "")
	if err = cmp.Or(err, os.Setenv("XDG_STATE_HOME", dir)); err != nil {
		return err
	}
	call := fmt.Sprintf("H(1e%d)", power)
	row := table(w, call+" in one run, CPU s", "MB", fmt.Sprint("In ", shards, " shards, with plan and merge"), "MB", "Ratio", "Slowest to mean")
	least := slices.Repeat([]float64{math.Inf(1)}, shards)
	for round := range rounds {
		whole, sharded, each, err := raceShards(repl, filepath.Join(dir, fmt.Sprint("sum", round)), call, shards)
		if err != nil {
			return err
		}
		row(seconds(whole.cpu), megabytes(whole.memory), seconds(sharded.cpu), megabytes(sharded.memory), ratio(sharded.cpu, whole.cpu), slowestToMean(each))
		for i := range least {
			least[i] = min(least[i], each[i])
		}
	}
	_, _ = fmt.Fprintf(w, "\nWith each shard at its best, the slowest took %s the mean.\n", slowestToMean(least))
	return benchCheckpoints(w, dir, power)
}

func slowestToMean(times []float64) string {
	total := 0.0
	for _, t := range times {
		total += t
	}
	return ratio(slices.Max(times), total/float64(len(times)))
}

// raceShards computes the call whole and in shards. The whole run takes turns with
// the shards, so that a machine whose speed drifts treats both alike.
func raceShards(repl, folder, call string, shards int) (whole, sharded usage, each []float64, err error) {
	var merged string
	step := func(args ...string) (took usage) {
		if err == nil {
			merged, took, err = measure(1, repl, append([]string{"sum"}, args...)...)
			sharded.cpu, sharded.memory = sharded.cpu+took.cpu, max(sharded.memory, took.memory)
		}
		return took
	}
	answer, whole, wholeErr := measureDuring(func(p *os.Process) {
		step("plan", "--shards", fmt.Sprint(shards), folder, call)
		for i := range shards {
			pause(p)
			took := step("shard", folder, fmt.Sprint(i))
			resume(p)
			each = append(each, took.cpu)
			time.Sleep(time.Duration(0.9 * took.cpu * float64(time.Second)))
		}
		step("merge", folder)
	}, 1, repl, "-e", call)
	if err = cmp.Or(err, wholeErr); err == nil && answer != merged {
		err = fmt.Errorf("%s came out as both %s and %s", call, answer, merged)
	}
	return whole, sharded, each, err
}

// benchCheckpoints times each write of a checkpoint, as repl makes it. A thread waits
// for nothing else, so that time over the interval bounds what checkpoints cost.
func benchCheckpoints(w io.Writer, dir string, power int) error {
	plan, err := longsum.NewPlan("H", new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(power)), nil), 1, 0)
	if err != nil {
		return err
	}
	var saves []time.Duration
	var saveErr error
	_, err = plan.Compute(context.Background(), 0, longsum.Checkpoints{Save: func(checkpoint []byte) {
		start := time.Now()
		saveErr = cmp.Or(saveErr, atomicfile.WriteBytes(filepath.Join(dir, "checkpoint"), 0o666, checkpoint))
		saves = append(saves, time.Since(start))
	}})
	if err = cmp.Or(err, saveErr); err != nil {
		return err
	}
	slices.Sort(saves)
	longest := saves[len(saves)-1]
	_, err = fmt.Fprintf(w, "\nOf %d checkpoints, the median took %v to write and the longest %v: %.2g%% of the usual minute.\n",
		len(saves), saves[len(saves)/2].Round(time.Microsecond), longest.Round(time.Microsecond), 100*longest.Minutes())
	return err
}
