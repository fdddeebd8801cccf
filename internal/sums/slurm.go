package sums

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bezout-lab/bezout/internal/atomicfile"
)

// The script is always the same text: names reach it only as arguments.
//
//go:embed job.sh
var jobScript []byte

// arraySize keeps the indices within Slurm's default MaxArraySize.
const arraySize = 1000

// Submit hands the shards to Slurm as job arrays, with the user's arguments for
// sbatch. With wait it returns once they have their parts or their jobs have ended.
// The jobs go on if the context ends.
func (f Folder) Submit(ctx context.Context, shards []int, wait bool, sbatchArgs []string, output io.Writer) error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return fmt.Errorf("submitting needs Slurm: %w", err)
	}
	repl, replErr := os.Executable()
	dir, dirErr := filepath.Abs(f.Dir)
	_, settingErr := interval() // the tasks inherit it
	if err := errors.Join(replErr, dirErr, settingErr); err != nil {
		return err
	}
	script := filepath.Join(dir, "job.sh")
	if err := atomicfile.WriteBytes(script, 0o666, jobScript); err != nil {
		return err
	}
	arrays := map[int][]int{}
	for _, shard := range shards {
		first := shard - shard%arraySize
		arrays[first] = append(arrays[first], shard-first)
	}

	waiting, stop := context.WithCancel(ctx)
	defer stop()
	var waits sync.WaitGroup
	for _, first := range slices.Sorted(maps.Keys(arrays)) {
		args := []string{"--job-name=" + f.Plan.String(), "--array=" + ranges(arrays[first], ","), "--requeue", "--open-mode=append"}
		if !strings.Contains(dir, `\`) { // Slurm's patterns cannot spell one, so it logs where it usually does
			args = append(args, "--output="+filepath.Join(strings.ReplaceAll(dir, "%", "%%"), "slurm-%A_%a.out"))
		}
		if wait {
			args = append(args, "--wait")
		}
		sbatch := exec.CommandContext(waiting, "sbatch", slices.Concat(args, sbatchArgs, []string{script, repl, dir, fmt.Sprint(first)})...)
		sbatch.Stdout, sbatch.Stderr = output, output
		if wait {
			if err := sbatch.Start(); err != nil {
				return fmt.Errorf("sbatch: %w", err)
			}
			waits.Go(func() { _ = sbatch.Wait() }) // it prints its own errors, and the parts tell the rest
		} else if err := sbatch.Run(); err != nil {
			return fmt.Errorf("sbatch: %w", err)
		}
	}
	if wait {
		go f.watch(waiting, shards, stop) // sbatch looks only every 32 s
		waits.Wait()
	}
	return ctx.Err()
}

// watch calls done once the shards have their parts.
func (f Folder) watch(ctx context.Context, shards []int, done func()) {
	for len(shards) > 0 && ctx.Err() == nil {
		if _, err := f.part(shards[0]); err == nil {
			shards = shards[1:]
		} else {
			time.Sleep(time.Second)
		}
	}
	done()
}
