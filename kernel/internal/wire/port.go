package wire

import (
	"bytes"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

// A port accepts and serves the peers of one channel.
type port struct {
	listener net.Listener
	socket   zmq4.SocketType
	limit    int                            // on a message's size
	receive  func(p *peer, frames [][]byte) // called on the peer's own goroutine
	warn     func(format string, args ...any)

	running sync.WaitGroup
	mu      sync.Mutex
	peers   []*peer // oldest first
	closed  bool
}

func (s *port) accept() {
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, say, which passes
			s.warn("cannot accept a connection: %v", err)
			time.Sleep(20 * time.Millisecond)
			continue
		}
		if p := newPeer(newLink(conn)); s.admit(p) {
			s.running.Go(func() { s.serve(p) })
		} else {
			p.drop()
		}
	}
}

// admit adds p. At the limit it takes the place of the oldest peer of the
// lowest standing, so that silent connections cannot keep a client out.
func (s *port) admit(p *peer) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return false
	}
	if len(s.peers) >= maxConnections {
		least := slices.MinFunc(s.peers, func(a, b *peer) int { return int(a.standing - b.standing) })
		if least.standing == proven {
			s.warn("refused a connection: the limit is %d", maxConnections)
			return false
		}
		s.remove(least)
	}
	_ = p.link.SetDeadline(time.Now().Add(handshakeTimeout)) // fails only if closed
	s.peers = append(s.peers, p)
	return true
}

// remove needs the lock.
func (s *port) remove(p *peer) {
	p.drop()
	s.peers = slices.DeleteFunc(s.peers, func(q *peer) bool { return q == p })
}

func (s *port) serve(p *peer) {
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.remove(p)
	}()
	conn, err := p.link.handshake(s.socket)
	if err != nil {
		return // in silence, since editors probe ports with bare TCP
	}
	s.mu.Lock()
	p.standing, p.identity = greeted, conn.Peer.Meta["Identity"]
	if !s.closed {
		_ = p.link.SetDeadline(time.Time{})
	}
	s.mu.Unlock()
	s.running.Go(func() { p.write(conn) })
	for {
		frames, command, err := readFrames(p.link.in, s.limit)
		if err != nil {
			if errors.Is(err, errTooLarge) {
				s.warn("closed a connection: %v", err)
			}
			return
		}
		if !command {
			s.receive(p, frames)
		} else if ping, ok := bytes.CutPrefix(frames[0], []byte("\x04PING")); ok && len(ping) >= 2 {
			p.send(outgoing{frames: [][]byte{ping[2:]}, pong: true}) // after the time to live comes what to echo
		}
	}
}

func (s *port) prove(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.standing = proven
}

// sendTo queues frames for the newest peer with an identity, if there is one.
func (s *port) sendTo(identity string, frames [][]byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range slices.Backward(s.peers) {
		if p.standing >= greeted && p.identity == identity && p.send(outgoing{frames: frames}) {
			return true
		}
	}
	return false
}

// close stops accepting, and gives each peer until the deadline to take what is queued.
func (s *port) close(deadline time.Time) {
	_ = s.listener.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for _, p := range s.peers {
		_ = p.link.SetDeadline(deadline)
		if p.standing == connected {
			p.drop()
		} else {
			p.finish()
		}
	}
}
