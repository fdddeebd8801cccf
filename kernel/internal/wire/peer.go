package wire

import (
	"sync"

	"github.com/go-zeromq/zmq4"
)

// A standing is how far a peer has shown itself to be a client.
type standing int

const (
	connected standing = iota
	greeted            // it has finished the handshake
	proven             // it has sent a signed message, a heartbeat or a subscription
)

// A peer is one connection to a port.
type peer struct {
	link *link

	// These belong to the port, under its lock.
	standing standing
	identity string
	topics   map[string]bool
	missed   int // bytes of printed text shed since the peer was last told

	mu      sync.Mutex
	changed *sync.Cond
	queue   []outgoing
	queued  int  // bytes, with those being written
	closing bool // nothing more may be queued
}

type outgoing struct {
	frames [][]byte
	pong   bool // frames[0] is the body of a PONG command
}

func newPeer(l *link) *peer {
	p := &peer{link: l, topics: map[string]bool{}}
	p.changed = sync.NewCond(&p.mu)
	return p
}

func (p *peer) backlog() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.queued
}

// send queues a message and reports whether the peer is still there. It never waits.
func (p *peer) send(o outgoing) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closing {
		return false
	}
	if p.queued > dropAbove {
		p.closing, p.queue = true, nil
		_ = p.link.Close()
		return false
	}
	p.queue = append(p.queue, o)
	p.queued += sizeOf(o.frames)
	p.changed.Signal()
	return true
}

// finish lets write return once the queue is empty.
func (p *peer) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closing = true
	p.changed.Signal()
}

// drop ends the connection at once.
func (p *peer) drop() {
	p.finish()
	_ = p.link.Close() // it may be closed already
}

// write sends what is queued until the peer is finished or fails.
func (p *peer) write(conn *zmq4.Conn) {
	defer p.drop()
	for {
		o, last, ok := p.next()
		if !ok {
			return
		}
		var err error
		if o.pong {
			err = conn.SendCmd(zmq4.CmdPong, o.frames[0])
		} else {
			err = conn.SendMsg(zmq4.NewMsgFrom(o.frames...))
		}
		if err != nil || last && p.link.out.Flush() != nil {
			return
		}
		p.mu.Lock()
		p.queued -= sizeOf(o.frames)
		p.mu.Unlock()
	}
}

func (p *peer) next() (o outgoing, last, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.queue) == 0 {
		if p.closing {
			return outgoing{}, false, false
		}
		p.changed.Wait()
	}
	o, p.queue[0] = p.queue[0], outgoing{}
	p.queue = p.queue[1:]
	return o, len(p.queue) == 0, true
}
