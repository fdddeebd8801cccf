package wire_test

import (
	"bytes"
	"crypto/sha512"
	"encoding/json"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/kernel/internal/wire"
	"github.com/bezout-lab/bezout/kernel/internal/wiretest"
)

type object = map[string]any

// An echoServer replies to each message with its content.
type echoServer struct {
	*wire.Server
	wire.Connection
	t       *testing.T
	handled atomic.Int64
	held    chan *wire.Message // requests of type "hold", which get no reply
	log     bytes.Buffer       // read it after Close
}

func start(t *testing.T, changes ...func(*wire.Connection)) *echoServer {
	t.Helper()
	s := &echoServer{t: t, held: make(chan *wire.Message, 1)}
	var err error
	for range 5 { // another process may take a port first
		s.Connection = wiretest.Loopback(t)
		for _, change := range changes {
			change(&s.Connection)
		}
		if s.Server, err = wire.Listen(s.Connection, &s.log); err == nil {
			break
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	echo := func(m *wire.Message) {
		if s.handled.Add(1); m.Type == "hold" {
			s.held <- m
		} else {
			s.Reply(m, "echo", m.Content)
		}
	}
	s.Start(wire.Handlers{Shell: echo, Control: echo, Stdin: echo})
	t.Cleanup(s.Close)
	return s
}

func (s *echoServer) dial(port int, identity string) *wiretest.Socket {
	s.t.Helper()
	return wiretest.Dial(s.t, s.Connection, port, "DEALER", identity)
}

func (s *echoServer) ports() []int {
	return []int{s.ShellPort, s.ControlPort, s.StdinPort, s.IOPubPort, s.HeartbeatPort}
}

func wantEcho(t *testing.T, socket *wiretest.Socket) {
	t.Helper()
	if got := socket.Call("ping", object{"é": "<b>"}); got["é"] != "<b>" {
		t.Fatalf("echo = %v", got)
	}
}

// wantHealthy checks that a new client is served on every channel.
func (s *echoServer) wantHealthy() {
	s.t.Helper()
	for _, port := range s.ports()[:3] {
		wantEcho(s.t, s.dial(port, ""))
	}
	subscriber := wiretest.Subscribe(s.t, s.Connection, "")
	s.Publish(nil, "status", object{})
	if m := subscriber.Receive(); m.Type != "status" {
		s.t.Fatalf("got %v, want a status", m)
	}
	heart := wiretest.Dial(s.t, s.Connection, s.HeartbeatPort, "REQ", "")
	heart.PutFrames(nil, []byte("beat"))
	if got := heart.Frames(); len(got) != 2 || string(got[1]) != "beat" {
		s.t.Fatalf("heartbeat = %q", got)
	}
}

func TestEveryChannel(t *testing.T) { start(t).wantHealthy() }

func TestEmptyKey(t *testing.T) { start(t, func(c *wire.Connection) { c.Key = "" }).wantHealthy() }

func TestSignatureScheme(t *testing.T) {
	s := start(t, func(c *wire.Connection) { c.SignatureScheme = "hmac-sha512" })
	shell := s.dial(s.ShellPort, "")
	shell.Send("signed with the wrong hash", object{})
	shell.Hash = sha512.New
	wantEcho(t, shell)

	s.SignatureScheme = "hmac-crc"
	if _, err := wire.Listen(s.Connection, io.Discard); err == nil || !strings.Contains(err.Error(), "hmac-crc") {
		t.Errorf("unknown scheme: error %v", err)
	}
}

func TestIPCReplacesOnlyAStaleSocket(t *testing.T) {
	t.Chdir(t.TempDir()) // a socket's path must be short
	s := start(t, func(c *wire.Connection) {
		c.Transport, c.IP = "ipc", "kernel"
		stale, err := net.Listen(c.Address(c.ShellPort))
		if err != nil {
			t.Fatal(err)
		}
		stale.(*net.UnixListener).SetUnlinkOnClose(false)
		_ = stale.Close()
	})
	if _, err := wire.Listen(s.Connection, io.Discard); err == nil {
		t.Error("a second server took the sockets of a live one")
	}
	s.wantHealthy()
}

func TestPingCommand(t *testing.T) {
	s := start(t)
	shell := s.dial(s.ShellPort, "")
	shell.Put(wiretest.Command("\x04PING\x00\x00context"))
	if got := string(shell.Frames()[0]); got != "\x04PONGcontext" {
		t.Errorf("got %q", got)
	}
}

func TestTopics(t *testing.T) {
	s := start(t)
	other := wiretest.Subscribe(t, s.Connection, "other")
	all := wiretest.Subscribe(t, s.Connection, "kernel.")
	s.Publish(nil, "status", object{})
	if m := all.Receive(); m.Type != "status" {
		t.Errorf("got %v", m)
	}
	other.PutFrames([]byte("\x01next"))
	if m := other.Receive(); m.Type != "iopub_welcome" {
		t.Errorf("a subscriber to another topic got %v", m)
	}
}

func TestSharedIdentity(t *testing.T) {
	s := start(t)
	older, newer := s.dial(s.ShellPort, "same"), s.dial(s.ShellPort, "same")
	for range 2 { // a stray copy of a reply would fail the next call
		wantEcho(t, newer)
		wantEcho(t, older)
	}
}

func TestReplyFollowsAClientThatReconnected(t *testing.T) {
	s := start(t)
	first := s.dial(s.ShellPort, "client")
	id := first.Send("hold", object{})
	request := <-s.held
	if err := first.Conn.(*net.TCPConn).CloseWrite(); err != nil {
		t.Fatal(err)
	}
	first.WantClosed()
	second := s.dial(s.ShellPort, "client")
	wantEcho(t, second)
	s.Reply(request, "late", object{})
	if m := second.Receive(); m.ParentID != id {
		t.Errorf("got %v", m)
	}
}

func TestAskReachesOnlyTheRequester(t *testing.T) {
	s := start(t)
	s.dial(s.ShellPort, "a").Send("hold", object{})
	request := <-s.held
	b := s.dial(s.StdinPort, "b")
	wantEcho(t, b)
	if _, ok := s.Ask(request, "input_request", object{}); ok {
		t.Fatal("asked another client")
	}
	a := s.dial(s.StdinPort, "a")
	wantEcho(t, a)
	if id, ok := s.Ask(request, "input_request", object{}); !ok || a.Receive().ID != id {
		t.Error("did not ask the requester")
	}
}

func TestCloseFlushes(t *testing.T) {
	for range 20 {
		s := start(t)
		subscriber := wiretest.Subscribe(t, s.Connection, "")
		for i := range 50 {
			s.Publish(nil, "status", object{"n": i})
		}
		s.Close()
		for i := range 50 {
			if m := subscriber.Receive(); m.Content["n"] != float64(i) {
				t.Fatalf("message %d is %v", i, m)
			}
		}
	}
}

func TestCloseDoesNotWaitForStalledPeers(t *testing.T) {
	s := start(t)
	wiretest.Connect(t, s.Connection, s.ShellPort)
	wiretest.Subscribe(t, s.Connection, "")
	s.PublishRaw(make([]byte, wire.ShedAbove))
	closed := make(chan struct{})
	go func() { s.Close(); close(closed) }()
	select {
	case <-closed:
	case <-time.After(wiretest.Patience):
		t.Fatal("Close is still waiting")
	}
}

func TestReadConnection(t *testing.T) {
	good := wiretest.Loopback(t)
	with := func(key string, value any) string {
		var fields object
		encoded, _ := json.Marshal(good)
		_ = json.Unmarshal(encoded, &fields)
		fields[key] = value
		encoded, _ = json.Marshal(fields)
		return string(encoded)
	}
	for content, want := range map[string]string{
		with("kernel_name", "bezout"): "",
		"":                            "not a connection file",
		"[1]":                         "not a connection file",
		with("shell_port", "1"):       "not a connection file",
		with("key", nil):              `no "key"`,
		with("ip", ""):                `"ip" is missing`,
		with("transport", "udp"):      "not tcp or ipc",
		with("hb_port", 0):            `"hb_port" must be`,
		with("iopub_port", 70000):     `"iopub_port" must be`,
		with("curve_secretkey", "x"):  "CURVE",
	} {
		path := filepath.Join(t.TempDir(), "connection.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := wire.ReadConnection(path)
		if want == "" && (err != nil || got != good) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, %v; want the error %q", content, got, err, want)
		}
	}
}
