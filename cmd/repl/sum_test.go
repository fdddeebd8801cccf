//go:build unix

package main

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const hOf1e13 = "20264236728469798307335241\n"

// A sumRun is a repl that saves a checkpoint after every job.
type sumRun struct {
	*exec.Cmd
	stdout, stderr strings.Builder
	ended          chan struct{}
}

func startSum(t *testing.T, state string, threads int, args ...string) *sumRun {
	r := &sumRun{Cmd: exec.CommandContext(t.Context(), "repl", args...), ended: make(chan struct{})}
	r.Env = append(os.Environ(), "XDG_STATE_HOME="+state, "BEZOUT_CHECKPOINT=1ns", "GOMAXPROCS="+strconv.Itoa(threads))
	r.Stdout, r.Stderr = &r.stdout, &r.stderr
	if err := r.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { _ = r.Wait(); close(r.ended) }()
	return r
}

// killAfterSave sends the signal a moment after the checkpoint has changed, and waits for the end.
func (r *sumRun) killAfterSave(pattern string, moment time.Duration, signal os.Signal) {
	_, before := checkpointAt(pattern)
	for {
		select {
		case <-r.ended:
			return
		case <-time.After(time.Millisecond):
		}
		if _, now := checkpointAt(pattern); now != before && now != "" {
			time.Sleep(moment)
			_ = r.Process.Signal(signal) // it may have ended
			<-r.ended
		}
	}
}

func checkpointAt(pattern string) (path, text string) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		return "", ""
	}
	content, _ := os.ReadFile(paths[0])
	return paths[0], string(content)
}

func TestSumsSurviveKillsAndDamage(t *testing.T) {
	random, state, dir := rand.New(rand.NewPCG(1, 8)), t.TempDir(), t.TempDir()
	<-startSum(t, state, 1, "sum", "plan", "--shards", "1", dir, "H(1e13)").ended
	for _, sum := range []struct {
		checkpoint string
		args       []string
	}{
		{filepath.Join(state, "bezout", "checkpoints", "H-*", "checkpoint"), []string{"-e", "H(1e13)"}},
		{filepath.Join(dir, "checkpoint-0"), []string{"sum", "shard", dir, "0"}},
	} {
		notice, kills := "", 0
		for ; ; kills++ {
			run := startSum(t, state, 2+random.IntN(3), sum.args...)
			if kills < 4 {
				run.killAfterSave(sum.checkpoint, time.Duration(random.IntN(20e6)), []os.Signal{syscall.SIGKILL, os.Interrupt}[kills%2])
			}
			if <-run.ended; !strings.HasPrefix(run.stderr.String(), notice) {
				t.Fatalf("%v says %q, want %q", sum.args, &run.stderr, notice)
			}
			path, text := checkpointAt(sum.checkpoint)
			if run.ProcessState.Success() || kills == 4 {
				if sum.args[0] == "sum" {
					run = startSum(t, state, 1, "sum", "merge", dir)
					<-run.ended
				}
				if run.stdout.String() != hOf1e13 || path != "" {
					t.Errorf("%v gives %q, and leaves %q", sum.args, &run.stdout, path)
				}
				break
			}
			if notice = "resuming H(1e13)"; path == "" { // it had just finished
				notice = ""
			} else if kills == 1 {
				changed := []byte(text)
				changed[random.IntN(len(text))] ^= 1
				if err := os.WriteFile(path, changed, 0o600); err != nil {
					t.Fatal(err)
				}
				notice = "dropping the checkpoint of H(1e13)"
			}
		}
		if t.Logf("%v: %d kills", sum.args, kills); kills == 0 {
			t.Errorf("%v was never killed", sum.args)
		}
	}
}

func TestTwoProcessesOnOneSumCleanUp(t *testing.T) {
	state := t.TempDir()
	dir, longAgo := filepath.Join(state, "bezout", "checkpoints"), time.Now().AddDate(0, -2, 0)
	if err := os.CopyFS(dir, os.DirFS("../../solver/arith/longsum/testdata/v2")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"plan", "part-0", "part-2"} {
		if err := os.Chtimes(filepath.Join(dir, name), longAgo, longAgo); err != nil {
			t.Fatal(err)
		}
	}
	for _, run := range []*sumRun{startSum(t, state, 2, "-e", "H(1e13)"), startSum(t, state, 3, "-e", "H(1e13)")} {
		if <-run.ended; run.stdout.String() != hOf1e13 {
			t.Errorf("got %q and %q", &run.stdout, &run.stderr)
		}
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) != 1 || left[0].Name() != "checkpoint-1" {
		t.Errorf("got %v, %v; want only the recent checkpoint of another sum", left, err)
	}
}
