package task

import (
	"context"
	"io"
)

// NewInput makes r an Input. A read that is given up goes on in the
// background, and what it brings is kept for the next one.
func NewInput(r io.Reader) Input {
	in := &bufferedInput{r: r, idle: make(chan struct{}, 1)}
	in.idle <- struct{}{}
	return in
}

type bufferedInput struct {
	r      io.Reader
	idle   chan struct{} // holds a token while nobody uses the fields below
	buffer [64 << 10]byte
	unread []byte
	err    error
}

func (in *bufferedInput) ReadContext(ctx context.Context, p []byte) (int, error) {
	for {
		select {
		case <-in.idle:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
		if len(in.unread) == 0 && in.err == nil && len(p) > 0 {
			go in.fill()
			continue
		}
		n := copy(p, in.unread)
		in.unread = in.unread[n:]
		var err error
		if n == 0 {
			err, in.err = in.err, nil
		}
		in.idle <- struct{}{}
		return n, err
	}
}

func (in *bufferedInput) fill() {
	n, err := in.r.Read(in.buffer[:])
	in.unread, in.err = in.buffer[:n], err
	in.idle <- struct{}{}
}
