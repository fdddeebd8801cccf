// Package wiretest is a Jupyter client for tests. It shares no framing or
// signing with the kernel, and can send what no real client would.
package wiretest

import (
	"bufio"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"net"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

// Patience is how long a test waits for what must happen. It is long because
// test machines are busy.
const Patience = 30 * time.Second

// Loopback returns a connection on five ports that were free a moment ago.
func Loopback(t testing.TB) wire.Connection {
	c := wire.Connection{Transport: "tcp", IP: "127.0.0.1", Key: rand.Text(), SignatureScheme: "hmac-sha256"}
	for _, port := range []*int{&c.ShellPort, &c.ControlPort, &c.StdinPort, &c.IOPubPort, &c.HeartbeatPort} {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = l.Close() }()
		*port = l.Addr().(*net.TCPAddr).Port
	}
	return c
}

// A Socket is one connection to a kernel.
type Socket struct {
	net.Conn
	Key  string
	Hash func() hash.Hash
	t    testing.TB
	in   *bufio.Reader
}

// Connect opens a connection, waiting for the port if need be, and says nothing.
func Connect(t testing.TB, c wire.Connection, port int) *Socket {
	t.Helper()
	for deadline := time.Now().Add(Patience); ; time.Sleep(5 * time.Millisecond) {
		conn, err := net.Dial(c.Address(port))
		if err == nil {
			t.Cleanup(func() { _ = conn.Close() })
			return &Socket{Conn: conn, Key: c.Key, Hash: sha256.New, t: t, in: bufio.NewReader(conn)}
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// Greeting opens ZMTP 3.1 with no security.
var Greeting = slices.Concat([]byte("\xff\x00\x00\x00\x00\x00\x00\x00\x01\x7f\x03\x01NULL"), make([]byte, 48))

// Command returns the bytes of a command frame.
func Command(body string) []byte { return append([]byte{4, byte(len(body))}, body...) }

// Ready returns the command that ends a handshake.
func Ready(socketType, identity string) []byte {
	value := func(s string) string { return string(binary.BigEndian.AppendUint32(nil, uint32(len(s)))) + s }
	return Command("\x05READY\x0bSocket-Type" + value(socketType) + "\x08Identity" + value(identity))
}

// Dial connects and shakes hands.
func Dial(t testing.TB, c wire.Connection, port int, socketType, identity string) *Socket {
	t.Helper()
	s := Connect(t, c, port)
	s.Put(slices.Concat(Greeting, Ready(socketType, identity)))
	s.take(len(Greeting))
	s.Frames()
	return s
}

// Subscribe connects to iopub and reads the welcome.
func Subscribe(t testing.TB, c wire.Connection, topic string) *Socket {
	t.Helper()
	s := Dial(t, c, c.IOPubPort, "SUB", "")
	s.PutFrames([]byte("\x01" + topic))
	if m := s.Receive(); m.Type != "iopub_welcome" || m.Content["subscription"] != topic {
		t.Fatalf("got %v, want a welcome to %q", m, topic)
	}
	return s
}

// Put writes raw bytes.
func (s *Socket) Put(b []byte) {
	s.t.Helper()
	if _, err := s.Write(b); err != nil {
		s.t.Fatal(err)
	}
}

// PutFrames writes one message.
func (s *Socket) PutFrames(frames ...[]byte) {
	s.t.Helper()
	var b []byte
	for i, frame := range frames {
		flags := byte(2)
		if i < len(frames)-1 {
			flags |= 1
		}
		b = append(binary.BigEndian.AppendUint64(append(b, flags), uint64(len(frame))), frame...)
	}
	s.Put(b)
}

func (s *Socket) take(n int) []byte {
	s.t.Helper()
	b := make([]byte, n)
	_ = s.SetReadDeadline(time.Now().Add(Patience))
	if _, err := io.ReadFull(s.in, b); err != nil {
		s.t.Fatalf("reading from the kernel: %v", err)
	}
	return b
}

// Frames reads one message or command.
func (s *Socket) Frames() (frames [][]byte) {
	s.t.Helper()
	for {
		flags, size := s.take(1)[0], 0
		if flags&2 != 0 {
			size = int(binary.BigEndian.Uint64(s.take(8)))
		} else {
			size = int(s.take(1)[0])
		}
		if frames = append(frames, s.take(size)); flags&1 == 0 {
			return frames
		}
	}
}

// WantClosed reads until the kernel ends the connection.
func (s *Socket) WantClosed() {
	s.t.Helper()
	_ = s.SetReadDeadline(time.Now().Add(Patience))
	if _, err := io.Copy(io.Discard, s.in); errors.Is(err, os.ErrDeadlineExceeded) {
		s.t.Fatal("the kernel left the connection open")
	}
}

// Sign returns the frames of a message with the given header, parent, metadata and content.
func (s *Socket) Sign(parts ...string) [][]byte {
	frames, mac := [][]byte{[]byte("<IDS|MSG>"), nil}, hmac.New(s.Hash, []byte(s.Key))
	for _, part := range parts {
		frames = append(frames, []byte(part))
		mac.Write([]byte(part))
	}
	if s.Key != "" {
		frames[1] = hex.AppendEncode(nil, mac.Sum(nil))
	}
	return frames
}

// Compose returns the ID and the frames of a well-formed message.
func (s *Socket) Compose(msgType string, content any) (id string, frames [][]byte) {
	id = rand.Text()
	encoded, err := json.Marshal(content)
	if err != nil {
		s.t.Fatal(err)
	}
	header := `{"msg_id":"` + id + `","msg_type":"` + msgType + `","session":"test","username":"test","version":"5.5"}`
	return id, s.Sign(header, "{}", "{}", string(encoded))
}

// Send sends a well-formed message and returns its ID.
func (s *Socket) Send(msgType string, content any) string {
	s.t.Helper()
	id, frames := s.Compose(msgType, content)
	s.PutFrames(frames...)
	return id
}

// A Message is one that the kernel sent.
type Message struct {
	ID, Type, ParentID string
	Content, Metadata  map[string]any
}

// Receive reads a message and checks its signature.
func (s *Socket) Receive() Message {
	s.t.Helper()
	frames := s.Frames()
	at := slices.IndexFunc(frames, func(f []byte) bool { return string(f) == "<IDS|MSG>" })
	if at < 0 || len(frames) != at+6 {
		s.t.Fatalf("malformed message %q", frames)
	}
	signature, parts := frames[at+1], frames[at+2:]
	if want := s.Sign(string(parts[0]), string(parts[1]), string(parts[2]), string(parts[3]))[1]; string(signature) != string(want) {
		s.t.Fatalf("signature %q, want %q", signature, want)
	}
	var header, parent struct {
		ID   string `json:"msg_id"`
		Type string `json:"msg_type"`
	}
	var content, metadata map[string]any
	if err := errors.Join(json.Unmarshal(parts[0], &header), json.Unmarshal(parts[1], &parent),
		json.Unmarshal(parts[2], &metadata), json.Unmarshal(parts[3], &content)); err != nil {
		s.t.Fatal(err)
	}
	return Message{header.ID, header.Type, parent.ID, content, metadata}
}

// Call sends a request and returns the content of its reply, which must be the next message.
func (s *Socket) Call(msgType string, content any) map[string]any {
	s.t.Helper()
	id := s.Send(msgType, content)
	reply := s.Receive()
	if reply.ParentID != id {
		s.t.Fatalf("got %v, want the reply to %s", reply, msgType)
	}
	return reply.Content
}
