package terminal

import (
	"context"
	"io"
	"testing"
	"time"
)

// patienceInTests is never used up: their inputs end.
const patienceInTests = time.Minute

func TestAReadLeftWaitingDoesNotTakeCode(t *testing.T) {
	r, w := io.Pipe()
	in := pipedInput(r)
	in.lend()
	data := make(chan string)
	go func() {
		buffer := make([]byte, 100)
		n, _ := in.ReadContext(context.Background(), buffer)
		data <- string(buffer[:n])
	}()
	time.Sleep(10 * time.Millisecond) // most likely, it is now waiting
	in.reclaim()

	go func() { _, _ = io.WriteString(w, "code\ndata\nmore code\n") }()
	if line, err := in.readPipedLine(context.Background(), nil); line != "code" {
		t.Errorf("the owner read %q, %v", line, err)
	}
	in.lend()
	if got := <-data; got != "data\n" {
		t.Errorf("the cell read %q", got)
	}
	in.reclaim()
	if line, err := in.readPipedLine(context.Background(), nil); line != "more code" || in.taken != 3 {
		t.Errorf("the owner read %q as line %d, %v", line, in.taken, err)
	}
}

func TestAnInterruptedReadLosesNothing(t *testing.T) {
	r, w := io.Pipe()
	in := pipedInput(r)
	in.lend()
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.WriteString(w, "half ")
		cancel()
	}()
	if n, err := in.ReadContext(ctx, make([]byte, 100)); n != 0 || err != context.Canceled {
		t.Errorf("read %d bytes, %v", n, err)
	}
	in.reclaim()
	go func() { _, _ = io.WriteString(w, "a line\n") }()
	if line, err := in.readPipedLine(context.Background(), nil); line != "half a line" {
		t.Errorf("read %q, %v", line, err)
	}
}
