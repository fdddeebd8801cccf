package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

// The flags of a frame, and the size of a greeting, in ZMTP 3 (rfc.zeromq.org/spec/23).
const (
	flagMore, flagLong, flagCommand = 1, 2, 4
	greetingSize                    = 64
)

var errTooLarge = errors.New("a message is too large")

// readFrames reads one message or command. Unlike zmq4, it takes memory only as
// bytes arrive, and no more than limit.
func readFrames(r io.Reader, limit int) (frames [][]byte, command bool, err error) {
	left := uint64(limit)
	for more := true; more; {
		var head [9]byte
		if _, err := io.ReadFull(r, head[:2]); err != nil {
			return nil, false, err
		}
		size := uint64(head[1])
		if head[0]&flagLong != 0 {
			if _, err := io.ReadFull(r, head[2:]); err != nil {
				return nil, false, err
			}
			size = binary.BigEndian.Uint64(head[1:])
		}
		if size > left || len(frames) == maxFrames {
			return nil, false, fmt.Errorf("%w: the limits are %d bytes and %d frames", errTooLarge, limit, maxFrames)
		}
		left -= size
		var body bytes.Buffer
		if _, err := io.CopyN(&body, r, int64(size)); err != nil {
			return nil, false, err
		}
		frames = append(frames, body.Bytes())
		more, command = head[0]&flagMore != 0, command || head[0]&flagCommand != 0
	}
	return frames, command, nil
}

// A link is a buffered connection. Its Read is for zmq4's handshake alone, and
// passes on the greeting and then only frames that have proved small.
type link struct {
	net.Conn
	in       *bufio.Reader
	out      *bufio.Writer
	greeting int // bytes of it read so far
	checked  bytes.Buffer
}

func newLink(c net.Conn) *link {
	return &link{Conn: c, in: bufio.NewReader(c), out: bufio.NewWriter(c)}
}

func (l *link) Write(p []byte) (int, error) { return l.out.Write(p) }

func (l *link) Read(p []byte) (int, error) {
	if err := l.out.Flush(); err != nil {
		return 0, err
	}
	if l.greeting < greetingSize {
		n, err := l.in.Read(p[:min(len(p), greetingSize-l.greeting)])
		l.greeting += n
		return n, err
	}
	if l.checked.Len() == 0 {
		if _, _, err := readFrames(io.TeeReader(l.in, &l.checked), maxSmallMessage); err != nil {
			return 0, err
		}
	}
	return l.checked.Read(p)
}

// handshake opens ZMTP on l as the given type of socket.
func (l *link) handshake(socket zmq4.SocketType) (conn *zmq4.Conn, err error) {
	defer func() { // zmq4 panics on a truncated READY and on an unknown socket type
		if v := recover(); v != nil {
			err = fmt.Errorf("malformed handshake: %v", v)
		}
	}()
	return zmq4.Open(l, null.Security(), socket, nil, false, nil)
}
