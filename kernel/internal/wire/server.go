package wire

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"
)

// Handlers receive the messages of each channel. They are called on the
// goroutine of the sender's connection, so one that waits delays only that sender.
type Handlers struct {
	Shell, Control, Stdin func(*Message)
}

// A Server is the kernel's end of the five channels.
type Server struct {
	codec                                   *codec
	shell, control, stdin, iopub, heartbeat *port
	ports                                   []*port

	log      io.Writer
	logMu    sync.Mutex
	warnings atomic.Int64

	subscribed     chan struct{}
	subscribedOnce sync.Once
}

// maxWarnings keeps a bad peer from filling the log.
const maxWarnings = 20

// Listen binds the ports of c. Connections wait until Start. What is refused
// is reported to log.
func Listen(c Connection, log io.Writer) (*Server, error) {
	codec, err := newCodec(c)
	if err != nil {
		return nil, err
	}
	s := &Server{codec: codec, log: log, subscribed: make(chan struct{})}
	for _, channel := range []struct {
		port          **port
		number, limit int
		socket        zmq4.SocketType
	}{
		{&s.shell, c.ShellPort, MaxMessage, zmq4.Router},
		{&s.iopub, c.IOPubPort, maxSmallMessage, zmq4.XPub},
		{&s.stdin, c.StdinPort, MaxMessage, zmq4.Router},
		{&s.control, c.ControlPort, MaxMessage, zmq4.Router},
		{&s.heartbeat, c.HeartbeatPort, maxSmallMessage, zmq4.Rep},
	} {
		listener, err := c.listen(channel.number)
		if err != nil {
			s.Close()
			return nil, err
		}
		*channel.port = &port{listener: listener, socket: channel.socket, limit: channel.limit, warn: s.warn}
		s.ports = append(s.ports, *channel.port)
	}
	return s, nil
}

// Start serves the ports in the background, until Close.
func (s *Server) Start(h Handlers) {
	s.shell.receive = s.verified(s.shell, h.Shell)
	s.control.receive = s.verified(s.control, h.Control)
	s.stdin.receive = s.verified(s.stdin, h.Stdin)
	s.iopub.receive = s.subscribe
	s.heartbeat.receive = func(p *peer, frames [][]byte) {
		s.heartbeat.prove(p)
		if p.backlog() < maxSmallMessage {
			p.send(outgoing{frames: frames})
		}
	}
	for _, port := range s.ports {
		port.running.Go(port.accept)
	}
}

func (s *Server) verified(port *port, handle func(*Message)) func(*peer, [][]byte) {
	return func(p *peer, frames [][]byte) {
		m, err := s.codec.decode(frames)
		if err != nil {
			s.warn("ignored a message: %v", err)
			return
		}
		port.prove(p)
		m.from, m.port = p, port
		handle(m)
	}
}

// Reply answers a request on the connection that brought it or, if that has
// ended, on the newest one with the same identity.
func (s *Server) Reply(request *Message, msgType string, content any) {
	_, frames := s.codec.encode(request.routing, request, msgType, content)
	if !request.from.send(outgoing{frames: frames}) && request.from.identity != "" {
		request.port.sendTo(request.from.identity, frames)
	}
}

// Ask sends a message on the stdin channel to the client that made a request.
// It returns the message's ID, or false if the client is not connected there.
func (s *Server) Ask(request *Message, msgType string, content any) (id string, ok bool) {
	id, frames := s.codec.encode(request.routing, request, msgType, content)
	return id, s.stdin.sendTo(request.from.identity, frames)
}

// Close sends what is queued, within half a second, and ends every connection.
// It waits for the handlers to return.
func (s *Server) Close() {
	deadline := time.Now().Add(flushTimeout)
	for _, port := range s.ports {
		port.close(deadline)
	}
	for _, port := range s.ports {
		port.running.Wait()
	}
}

func (s *Server) warn(format string, args ...any) {
	n := s.warnings.Add(1)
	if n > maxWarnings {
		return
	}
	if n == maxWarnings {
		format += "; no more such faults will be logged"
	}
	s.logMu.Lock()
	defer s.logMu.Unlock()
	_, _ = fmt.Fprintf(s.log, "bezout kernel: "+format+"\n", args...) // nowhere else to report to
}
