package kernel

import (
	"sync"
	"time"

	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

// maxQueued is the size of waiting requests above which their senders must wait.
const maxQueued = 64 << 20

// A queue holds the shell's requests while a cell runs.
type queue struct {
	mu       sync.Mutex
	changed  *sync.Cond
	waiting  []*request
	bytes    int
	lastPush time.Time
	closed   bool
}

type request struct {
	*wire.Message
	aborted bool // it was waiting when an earlier cell failed
}

func newQueue() *queue {
	q := &queue{}
	q.changed = sync.NewCond(&q.mu)
	return q
}

func (q *queue) push(m *wire.Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.bytes > maxQueued && !q.closed {
		q.changed.Wait()
	}
	if !q.closed {
		q.waiting, q.bytes, q.lastPush = append(q.waiting, &request{Message: m}), q.bytes+m.Size, time.Now()
		q.changed.Broadcast()
	}
}

// pop waits for the next request, and fails once the queue is closed.
func (q *queue) pop() (*request, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.waiting) == 0 && !q.closed {
		q.changed.Wait()
	}
	if q.closed {
		return nil, false
	}
	r := q.waiting[0]
	q.waiting[0], q.waiting, q.bytes = nil, q.waiting[1:], q.bytes-r.Size
	q.changed.Broadcast()
	return r, true
}

// abort marks every waiting request. A cell can fail before the cells that were
// sent with it have arrived, so it first lets a burst of requests end.
func (q *queue) abort() {
	const quiet, longest = 40 * time.Millisecond, time.Second
	q.mu.Lock()
	defer q.mu.Unlock()
	for start := time.Now(); time.Since(q.lastPush) < quiet && time.Since(start) < longest; {
		wait := quiet - time.Since(q.lastPush)
		q.mu.Unlock()
		time.Sleep(wait)
		q.mu.Lock()
	}
	for _, r := range q.waiting {
		r.aborted = true
	}
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Broadcast()
}
