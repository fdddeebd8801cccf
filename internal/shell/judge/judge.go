// Package judge answers Euclid's Game in the format of the online judges: a
// pair of piles on each line in, "Stan wins" or "Ollie wins" on each line out.
//
// It reads files as editors and spreadsheets save them, and stops with the
// line's number where it would otherwise have to guess. docs/judge.md lists
// what it accepts.
package judge

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver"
)

// Run writes a verdict to out for each pair of in, in constant memory. The
// verdicts so far are written before it waits for input, and before it returns
// an error. If ctx ends first, even during a read, it returns ctx's error.
func Run(ctx context.Context, in io.Reader, out io.Writer) error {
	verdicts := bufio.NewWriterSize(out, 64<<10)
	pairs := pairReader{
		lines: newLineReader(promptReader{ctx, task.NewInput(in), verdicts}),
		typed: isTerminal(in),
	}
	err := answer(&pairs, verdicts)
	if flushErr := verdicts.Flush(); err == nil {
		return flushErr
	}
	return err
}

func answer(pairs *pairReader, out *bufio.Writer) error {
	for {
		if err := pairs.next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		wins, err := solver.EuclidWins(&pairs.a, &pairs.b)
		if err != nil {
			return pairs.lines.fault(err)
		}
		if _, err := out.WriteString(solver.Verdict{Win: wins, Playable: true}.String()); err != nil {
			return err
		}
		if err := out.WriteByte('\n'); err != nil {
			return err
		}
	}
}

// A promptReader flushes the output before each read, which may be a long wait.
type promptReader struct {
	ctx context.Context
	in  task.Input
	out *bufio.Writer
}

func (r promptReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.in.ReadContext(r.ctx, p)
}

func isTerminal(in io.Reader) bool {
	file, ok := in.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
