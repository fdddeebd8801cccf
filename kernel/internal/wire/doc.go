// Package wire carries signed Jupyter messages over ZeroMQ.
//
// It uses zmq4 for the handshake and for framing what it sends, but not zmq4's
// sockets, where one silent, stalled or malformed peer stops all the others.
// Here each connection has its own goroutines and its own bounded queue.
package wire

import "time"

const (
	// MaxMessage is the size of the largest message that is read. A larger one
	// ends its connection, which a ZeroMQ client then makes again.
	MaxMessage = 16 << 20
	// maxSmallMessage is the same for handshakes, heartbeats and subscriptions.
	maxSmallMessage = 4 << 10
	maxFrames       = 256
	maxTopics       = 64
	// maxConnections is for each of the five ports.
	maxConnections = 128

	// Once a peer has shedAbove bytes waiting, it misses printed text. At
	// dropAbove it is disconnected.
	shedAbove = 32 << 20
	dropAbove = 128 << 20

	handshakeTimeout = 10 * time.Second
	flushTimeout     = 500 * time.Millisecond
)
