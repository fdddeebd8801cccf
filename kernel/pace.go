package kernel

import "time"

// Jupyter's server drops output beyond 3,000 messages in three seconds, and a
// client that is sent more than it can draw seems to ignore the stop button.
const (
	messageBurst    = 500
	messageInterval = time.Second / 800
	longestPause    = 50 * time.Millisecond
)

// A pacer keeps a cell's messages under that rate.
type pacer struct {
	paidUntil time.Time // when the messages so far would end, sent at the steady rate
}

// count notes one message.
func (p *pacer) count() {
	if now := time.Now(); p.paidUntil.Before(now) {
		p.paidUntil = now
	}
	p.paidUntil = p.paidUntil.Add(messageInterval)
}

// pause is how long to wait before the next message.
func (p *pacer) pause() time.Duration {
	return max(0, min(longestPause, time.Until(p.paidUntil)-messageBurst*messageInterval))
}
