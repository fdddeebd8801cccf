// Package sums keeps long sums on disk: the checkpoints of calls, and the folders
// in which shards meet. docs/long-sums.md describes both.
package sums

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/bezout-lab/bezout/internal/atomicfile"
	"github.com/bezout-lab/bezout/internal/statedir"
	"github.com/bezout-lab/bezout/solver/arith/longsum"
)

const (
	// keptFor is how long a call's checkpoint waits to be resumed.
	keptFor = 30 * 24 * time.Hour
	// briefBits is the size of an n whose sum takes a few milliseconds.
	briefBits = 32
)

// Call is longsum.Sum with checkpoints in the user's state folder.
func Call(ctx context.Context, function string, n *big.Int, notices io.Writer) (*big.Int, error) {
	if n.BitLen() <= briefBits {
		return longsum.Sum(ctx, function, n)
	}
	plan, err := longsum.NewPlan(function, n, 1, 0)
	if err != nil {
		return nil, err
	}
	state := statedir.Path()
	if state == "" {
		return longsum.Sum(ctx, function, n)
	}
	dir := filepath.Join(state, "checkpoints")
	own := filepath.Join(dir, fmt.Sprintf("%s-%d-%.8s", function, n, plan.ID())) // with the drafts that kills leave
	part, err := compute(ctx, plan, 0, filepath.Join(own, "checkpoint"), 0o700, notices)
	if err != nil {
		return nil, err
	}
	_ = os.RemoveAll(own) // most calls never had one
	removeOld(dir)
	return plan.Merge([][]byte{part})
}

// removeOld is silent: what it cannot remove does no harm.
func removeOld(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// interval is the time between checkpoints, or 0 if there are to be none.
func interval() (time.Duration, error) {
	setting := os.Getenv("BEZOUT_CHECKPOINT")
	switch setting {
	case "":
		return time.Minute, nil
	case "off":
		return 0, nil
	}
	every, err := time.ParseDuration(setting)
	if err != nil || every <= 0 {
		return 0, fmt.Errorf("BEZOUT_CHECKPOINT must be a time such as 60s or 10m, or off; got %q", setting)
	}
	return every, nil
}

// compute returns a part, and keeps its checkpoint at the path, in a folder that it
// makes with perm. A checkpoint is whole in itself, so processes may replace each other's.
func compute(ctx context.Context, plan *longsum.Plan, shard int, path string, perm fs.FileMode, notices io.Writer) ([]byte, error) {
	every, err := interval()
	if err != nil {
		return nil, err
	} else if every == 0 {
		return plan.Compute(ctx, shard, longsum.Checkpoints{})
	}
	notify := func(notice string) { _, _ = fmt.Fprintln(notices, notice) }
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		notify(fmt.Sprintf("cannot look for a checkpoint of %s: %v", plan, err))
	}
	var warning sync.Once
	return plan.Compute(ctx, shard, longsum.Checkpoints{Saved: saved, Every: every, Notify: notify, Save: func(checkpoint []byte) {
		err := os.MkdirAll(filepath.Dir(path), perm)
		if err == nil {
			err = atomicfile.WriteBytes(path, 0o666, checkpoint)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // else another process has just cleaned up
			warning.Do(func() { notify(fmt.Sprintf("%s goes on, but its progress cannot be saved: %v", plan, err)) })
		}
	}})
}
