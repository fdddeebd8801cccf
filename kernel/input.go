package kernel

import (
	"context"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

// stdinWait is how long a client has to connect its stdin channel.
const stdinWait = 2 * time.Second

// endOfInput is typed in place of Ctrl-D, which a notebook's box does not pass on.
const endOfInput = "^D"

// An input is the cells' standard input. It asks the notebook for each line.
type input struct {
	server  *wire.Server
	output  *output
	replies chan *wire.Message
	turn    chan struct{} // holds a token while a goroutine reads

	mu   sync.Mutex
	cell *cellInput // nil between cells
}

// A cellInput ends with its cell, so that a cell run again never takes what was
// left of an earlier answer.
type cellInput struct {
	request *wire.Message
	allowed bool
	ended   chan struct{}

	// These belong to whoever has the turn.
	unread []byte
	asked  int
	warned bool
}

func newInput(server *wire.Server, out *output) *input {
	return &input{server: server, output: out, replies: make(chan *wire.Message, 8), turn: make(chan struct{}, 1)}
}

func (in *input) begin(request *wire.Message, allowed bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.cell = &cellInput{request: request, allowed: allowed, ended: make(chan struct{})}
}

func (in *input) end() {
	in.mu.Lock()
	defer in.mu.Unlock()
	close(in.cell.ended)
	in.cell = nil
}

// deliver takes a message from the stdin channel.
func (in *input) deliver(m *wire.Message) {
	if m.Type == "input_reply" {
		select {
		case in.replies <- m:
		default: // nobody asked
		}
	}
}

// ReadContext implements task.Input.
func (in *input) ReadContext(ctx context.Context, p []byte) (int, error) {
	select {
	case in.turn <- struct{}{}:
		defer func() { <-in.turn }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	in.mu.Lock()
	cell := in.cell
	in.mu.Unlock()
	if cell == nil {
		return 0, io.EOF
	}
	if len(cell.unread) == 0 && len(p) > 0 {
		line, err := in.askLine(ctx, cell)
		if err != nil {
			return 0, err
		}
		cell.unread = []byte(line + "\n")
	}
	n := copy(p, cell.unread)
	cell.unread = cell.unread[n:]
	return n, nil
}

func (in *input) askLine(ctx context.Context, cell *cellInput) (string, error) {
	for len(in.replies) > 0 { // answers to questions that were given up
		<-in.replies
	}
	var id, prompt string
	if cell.asked++; cell.asked == 2 { // a cell that reads one line needs no such word
		prompt = "(a line " + endOfInput + " ends the input) "
	}
	for deadline := time.Now().Add(stdinWait); ; time.Sleep(10 * time.Millisecond) {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		if !cell.allowed || time.Now().After(deadline) {
			if !cell.warned { // a program that ignores the error would go on with zeros
				in.output.warn("standard input is empty: this client cannot ask for it")
			}
			cell.allowed, cell.warned = false, true
			return "", io.EOF
		}
		in.output.expectInput()
		var sent bool
		if id, sent = in.server.Ask(cell.request, "input_request", object{"prompt": prompt, "password": false}); sent {
			break
		}
	}
	for {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-cell.ended:
			return "", io.EOF
		case reply := <-in.replies:
			var content struct{ Value string }
			if !reply.Answers(id, cell.request) || decode(reply, &content) != nil {
				continue
			}
			if content.Value == "\x04" || strings.EqualFold(strings.TrimSpace(content.Value), endOfInput) { // consoles send the first
				return "", io.EOF
			}
			return content.Value, nil
		}
	}
}
