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
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/atomicfile"
	"github.com/bezout-lab/bezout/solver/arith/longsum"
)

// A Folder holds a plan, the parts that are done, and the checkpoints of those under way.
type Folder struct {
	Dir  string
	Plan *longsum.Plan
}

// Create puts the plan in dir, unless it is there already. It replaces no other.
func Create(dir string, plan *longsum.Plan) error {
	path := filepath.Join(dir, "plan")
	if _, err := os.Stat(path); err == nil {
		old, err := Open(dir)
		if err != nil {
			return fmt.Errorf("%w; to write it again, remove that file", err)
		} else if old.Plan.ID() != plan.ID() {
			return fmt.Errorf("%s holds another plan, for %s in %d shards; use a new folder", dir, old.Plan, old.Plan.Shards())
		}
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, 0o666, plan.Text())
}

// Open reads the plan in dir.
func Open(dir string) (Folder, error) {
	path := filepath.Join(dir, "plan")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Folder{}, fmt.Errorf("there is no plan in %s; repl sum plan writes one", dir)
	} else if err != nil {
		return Folder{}, err
	}
	plan, err := longsum.ParsePlan(text)
	if err != nil {
		return Folder{}, fmt.Errorf("cannot use %s: %w", path, err)
	}
	return Folder{dir, plan}, nil
}

func (f Folder) path(kind string, shard int) string {
	return filepath.Join(f.Dir, fmt.Sprint(kind, "-", shard))
}

var errMissing = errors.New("missing")

// part returns the shard's part, if it is sound.
func (f Folder) part(shard int) ([]byte, error) {
	part, err := os.ReadFile(f.path("part", shard))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errMissing
	} else if err != nil {
		return nil, err
	}
	return part, f.Plan.CheckPart(shard, part)
}

// Compute writes the shard's part, unless a sound one is there.
func (f Folder) Compute(ctx context.Context, shard int, notices io.Writer) error {
	switch _, err := f.part(shard); {
	case err == nil:
		return nil
	case err != errMissing:
		_, _ = fmt.Fprintf(notices, "computing part %d again: %v\n", shard, err)
	}
	// A folder that cannot take the part should say so before the work.
	probe, err := os.CreateTemp(f.Dir, ".bezout-")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", f.Dir, errors.Unwrap(err))
	}
	_, _ = probe.Close(), os.Remove(probe.Name())

	checkpoint := f.path("checkpoint", shard)
	part, err := compute(ctx, f.Plan, shard, checkpoint, 0o777, notices)
	if err != nil {
		return err
	}
	if err := atomicfile.WriteBytes(f.path("part", shard), 0o666, part); err != nil {
		return fmt.Errorf("%w; this is the part, to save by hand:\n%s", err, part)
	}
	_ = os.Remove(checkpoint) // most shards never had one
	return nil
}

// A Status is what a folder held at one moment.
type Status struct {
	// Left is the shards that have no sound part.
	Left []int
	// Faults says why: one line for all that are missing, and one for each other.
	Faults []string
	parts  [][]byte
}

// Status reads and checks every part.
func (f Folder) Status() (s Status) {
	var missing []int
	for shard := range f.Plan.Shards() {
		part, err := f.part(shard)
		if s.parts = append(s.parts, part); err == nil {
			continue
		}
		if s.Left = append(s.Left, shard); err == errMissing {
			missing = append(missing, shard)
		} else {
			s.Faults = append(s.Faults, fmt.Sprintf("part %d is refused: %v", shard, err))
		}
	}
	if len(missing) == 1 {
		s.Faults = append(s.Faults, fmt.Sprintf("part %d is missing", missing[0]))
	} else if len(missing) > 1 {
		s.Faults = append(s.Faults, fmt.Sprintf("parts %s are missing", ranges(missing, ", ")))
	}
	return s
}

// Merge returns the sum's value, or an error that names each part it lacks.
func (f Folder) Merge() (*big.Int, error) {
	s := f.Status()
	if len(s.Left) > 0 {
		return nil, fmt.Errorf("%s is not finished:\n%s", f.Plan, strings.Join(s.Faults, "\n"))
	}
	return f.Plan.Merge(s.parts)
}

// ranges writes rising numbers as 0-3,5,6.
func ranges(numbers []int, separator string) string {
	var items []string
	for len(numbers) > 0 {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[0]+run {
			run++
		}
		if run < 3 {
			items, numbers = append(items, strconv.Itoa(numbers[0])), numbers[1:]
		} else {
			items, numbers = append(items, fmt.Sprintf("%d-%d", numbers[0], numbers[run-1])), numbers[run:]
		}
	}
	return strings.Join(items, separator)
}
