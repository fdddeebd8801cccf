package wire

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Stream is the content of a stream message: the only kind that a subscriber
// that has stopped reading can miss.
type Stream struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Subscribed is closed once there has been a subscriber.
func (s *Server) Subscribed() <-chan struct{} { return s.subscribed }

// subscribe acts on a message from a subscriber: 1 or 0, to start or stop, then a topic.
func (s *Server) subscribe(p *peer, frames [][]byte) {
	if len(frames) != 1 || len(frames[0]) == 0 {
		return
	}
	action, topic := frames[0][0], frames[0][1:]
	s.iopub.mu.Lock() // held so that the welcome comes first
	defer s.iopub.mu.Unlock()
	switch {
	case action == 0:
		delete(p.topics, string(topic))
	case action == 1 && utf8.Valid(topic) && len(p.topics) < maxTopics && !p.topics[string(topic)]:
		p.topics[string(topic)], p.standing = true, proven
		_, welcome := s.codec.encode([][]byte{topic}, nil, "iopub_welcome", map[string]string{"subscription": string(topic)})
		p.send(outgoing{frames: welcome})
		s.subscribedOnce.Do(func() { close(s.subscribed) })
	}
}

// Publish sends a message to every subscriber, and waits for none. The parent may be nil.
func (s *Server) Publish(parent *Message, msgType string, content any) {
	topic, frames := s.publication(parent, msgType, content)
	stream, isStream := content.(Stream)
	s.iopub.mu.Lock()
	defer s.iopub.mu.Unlock()
	for _, p := range s.iopub.peers {
		if !p.wants(topic) {
			continue
		}
		// Once behind, a peer must catch up well before text resumes, so gaps are few.
		if backlog := p.backlog(); isStream && (backlog > shedAbove || p.missed > 0 && backlog > shedAbove/2) {
			p.missed += len(stream.Text)
			continue
		}
		if p.missed > 0 {
			text := fmt.Sprintf("\n[%d bytes of output were lost: this client did not read them in time]\n", p.missed)
			_, notice := s.publication(parent, "stream", Stream{Name: "stderr", Text: text})
			p.send(outgoing{frames: notice})
			p.missed = 0
		}
		p.send(outgoing{frames: frames})
	}
}

func (s *Server) publication(parent *Message, msgType string, content any) (topic string, frames [][]byte) {
	topic = "kernel." + s.codec.session + "." + msgType
	_, frames = s.codec.encode([][]byte{[]byte(topic)}, parent, msgType, content)
	return topic, frames
}

func (p *peer) wants(topic string) bool {
	for prefix := range p.topics {
		if strings.HasPrefix(topic, prefix) {
			return true
		}
	}
	return false
}
