package wire

const (
	MaxConnections = maxConnections
	MaxFrames      = maxFrames
	MaxWarnings    = maxWarnings
	ShedAbove      = shedAbove
	DropAbove      = dropAbove
)

// PublishRaw queues the same frame for every subscriber, at no cost in memory or signing.
func (s *Server) PublishRaw(frame []byte) {
	s.iopub.mu.Lock()
	defer s.iopub.mu.Unlock()
	for _, p := range s.iopub.peers {
		p.send(outgoing{frames: [][]byte{frame}})
	}
}
