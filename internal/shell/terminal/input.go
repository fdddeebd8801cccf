package terminal

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"
)

// maxLineSize bounds a line of data. The session has a lower limit for code.
const maxLineSize = 256 << 20

// An input is a stream of lines that holds both code and the data that the
// code reads. Its owner reads code from it, and lends it to each cell.
type input struct {
	// receive waits for more of the stream. Once ctx is done it returns ctx's
	// error, and loses nothing.
	receive func(ctx context.Context) ([]byte, error)
	// patience is the longest pause within a paste, or within text that a pipe sent at once.
	patience time.Duration
	// onData, if set, sees each line that a cell takes and whether it was
	// already waiting.
	onData func(line []byte, waiting bool)
	// endKey, if set, is the end of a cell's data when it starts a line.
	endKey []byte

	endLoan context.CancelFunc

	turn    chan struct{} // a lock that a context can give up on: its token is there while cells may read
	loan    context.Context
	unread  []byte // its lines end in a line feed alone
	afterCR bool
	err     error  // comes after unread
	taken   int    // lines so far
	data    []byte // the rest of a line that cells have begun to read
}

func newInput(patience time.Duration, receive func(context.Context) ([]byte, error)) *input {
	return &input{receive: receive, patience: patience, turn: make(chan struct{}, 1)}
}

// lend lets cells read the input. The owner must not, until it calls reclaim.
func (in *input) lend() {
	in.loan, in.endLoan = context.WithCancel(context.Background())
	in.turn <- struct{}{}
}

// reclaim makes any goroutine that is still reading wait for the next loan.
func (in *input) reclaim() {
	in.endLoan()
	<-in.turn
	if len(bytes.TrimSpace(in.data)) == 0 {
		in.data = nil
	}
}

// ReadContext gives a cell at most one line, so that a buffered reader does not
// swallow the code that follows its data.
func (in *input) ReadContext(ctx context.Context, p []byte) (int, error) {
	for {
		select {
		case <-in.turn:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
		var err error
		if len(in.data) == 0 && len(p) > 0 {
			err = in.takeData(ctx)
		}
		n := copy(p, in.data)
		in.data = in.data[n:]
		in.turn <- struct{}{}
		if err != context.Canceled || ctx.Err() != nil {
			return n, err
		}
	}
}

func (in *input) takeData(ctx context.Context) error {
	if in.endKey != nil && bytes.HasPrefix(in.unread, in.endKey) {
		in.take(len(in.endKey))
		return io.EOF
	}
	waiting := bytes.IndexByte(in.unread, '\n') >= 0
	if !waiting {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(in.loan, cancel)()
	}
	line, err := in.takeLine(ctx)
	if err == nil && in.onData != nil {
		in.onData(line, waiting)
	}
	in.data = line
	return err
}

// takeLine returns the next line, with its line feed if it has one.
func (in *input) takeLine(ctx context.Context) ([]byte, error) {
	end, err := in.lineEnd(ctx, 0)
	if err != nil && (err != io.EOF || end == 0) {
		if err == in.err {
			in.err = nil // a terminal goes on after Ctrl-D
		}
		return nil, err
	}
	return in.take(end), nil
}

// take removes n bytes.
func (in *input) take(n int) []byte {
	text := in.unread[:n:n]
	in.unread = in.unread[n:]
	in.taken += bytes.Count(text, []byte("\n"))
	return text
}

// lineEnd waits for the line that starts at an offset of unread, and returns
// the offset of its end. With an error, that is the end of what has come.
func (in *input) lineEnd(ctx context.Context, start int) (int, error) {
	for searched := start; ; {
		if i := bytes.IndexByte(in.unread[searched:], '\n'); i >= 0 {
			return searched + i + 1, nil
		}
		searched = len(in.unread)
		if searched > maxLineSize {
			return searched, fmt.Errorf("line %d of the input is longer than %d MiB", in.taken+1, maxLineSize>>20)
		}
		if err := in.fill(ctx); err != nil {
			return searched, err
		}
	}
}

// fill adds to unread, or fails.
func (in *input) fill(ctx context.Context) error {
	if in.err != nil {
		return in.err
	}
	text, err := in.receive(ctx)
	in.add(text)
	if err != nil && err != ctx.Err() {
		in.err = err
	}
	if len(text) > 0 {
		return nil
	}
	return err
}

func (in *input) add(text []byte) {
	for _, b := range text {
		switch {
		case b == '\r':
			in.unread = append(in.unread, '\n')
		case b != '\n' || !in.afterCR:
			in.unread = append(in.unread, b)
		}
		in.afterCR = b == '\r'
	}
}

// A preview shows the lines that follow some lines already taken, as far as
// they were sent in one go. It takes nothing from the input.
type preview struct {
	in     *input
	lines  []string
	offset int  // in in.unread, of the end of lines
	ended  bool // no more are coming for now
	open   bool // the last of lines is still being written
}

func (p *preview) line(ctx context.Context, i int) (string, bool) {
	for i >= len(p.lines) && !p.ended {
		ctx, cancel := context.WithTimeout(ctx, p.in.patience)
		end, err := p.in.lineEnd(ctx, p.offset)
		cancel()
		p.ended = err != nil
		if end > p.offset {
			p.lines = append(p.lines, string(bytes.TrimSuffix(p.in.unread[p.offset:end], []byte("\n"))))
			p.offset, p.open = end, err != nil
		}
	}
	if i >= len(p.lines) {
		return "", false
	}
	return p.lines[i], true
}
