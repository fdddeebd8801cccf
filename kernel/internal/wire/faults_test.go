package wire_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/kernel/internal/wire"
	"github.com/bezout-lab/bezout/kernel/internal/wiretest"
)

func TestBadMessagesAreNotHandled(t *testing.T) {
	s := start(t)
	shell := s.dial(s.ShellPort, "")
	const header = `{"msg_id":"1","msg_type":"execute_request"}`
	changed := func(i int, frame string) [][]byte {
		frames := shell.Sign(header, "{}", "{}", "{}")
		frames[i] = []byte(frame)
		return frames
	}
	for name, frames := range map[string][][]byte{
		"wrong signature":  changed(1, strings.Repeat("0", 64)),
		"no signature":     changed(1, ""),
		"changed content":  changed(5, `{"code":"x"}`),
		"no delimiter":     changed(0, "hello"),
		"one empty frame":  {nil},
		"too few parts":    shell.Sign(header, "{}", "{}"),
		"header not JSON":  shell.Sign("{", "{}", "{}", "{}"),
		"header a list":    shell.Sign("[]", "{}", "{}", "{}"),
		"header null":      shell.Sign("null", "{}", "{}", "{}"),
		"header not UTF-8": shell.Sign("{\"msg_id\":\"\xff\",\"msg_type\":\"x\"}", "{}", "{}", "{}"),
		"no type":          shell.Sign(`{"msg_id":"1"}`, "{}", "{}", "{}"),
		"content not JSON": shell.Sign(header, "{}", "{}", "{"),
		"content too deep": shell.Sign(header, "{}", "{}", strings.Repeat("[", 1<<20)),
	} {
		before := s.handled.Load()
		shell.PutFrames(frames...)
		if wantEcho(t, shell); s.handled.Load() != before+1 {
			t.Errorf("%s: the message was handled", name)
		}
	}
	s.wantHealthy()
}

func TestReplayIsNotHandled(t *testing.T) {
	s := start(t)
	shell, control := s.dial(s.ShellPort, ""), s.dial(s.ControlPort, "")
	_, frames := shell.Compose("execute_request", object{})
	shell.PutFrames(frames...)
	shell.Receive()
	upper := slices.Clone(frames)
	upper[1] = bytes.ToUpper(upper[1])
	for _, socket := range []*wiretest.Socket{shell, control, s.dial(s.ShellPort, "")} {
		socket.PutFrames(frames...)
		socket.PutFrames(upper...)
		wantEcho(t, socket)
	}
	if n := s.handled.Load(); n != 4 {
		t.Errorf("handled %d messages, want 4", n)
	}
}

func longFrame(flags byte, size uint64) []byte {
	return binary.BigEndian.AppendUint64([]byte{flags | 2}, size)
}

func TestBadHandshakesEndOnlyTheirConnection(t *testing.T) {
	s := start(t)
	for _, port := range s.ports() {
		for _, data := range [][]byte{
			bytes.Repeat([]byte("GET / HTTP/1.1\r\n"), 10),
			slices.Concat(wiretest.Greeting, wiretest.Command("\x05READY\x0bSocket-Type\x00")),
			slices.Concat(wiretest.Greeting, wiretest.Command("")),
			slices.Concat(wiretest.Greeting, wiretest.Ready("NOTHING", "")),
			slices.Concat(wiretest.Greeting, wiretest.Ready("PUSH", "")),
			slices.Concat(wiretest.Greeting, longFrame(4, 1<<62)),
		} {
			socket := wiretest.Connect(t, s.Connection, port)
			socket.Put(data)
			socket.WantClosed()
		}
	}
	s.wantHealthy()
}

func TestOversizedMessagesEndOnlyTheirConnection(t *testing.T) {
	s := start(t)
	bystander := s.dial(s.ShellPort, "")
	for i, port := range s.ports() {
		for _, data := range [][]byte{
			longFrame(0, wire.MaxMessage+1),
			longFrame(0, 1<<62),
			longFrame(4, math.MaxUint64),
			slices.Concat([]byte("\x01\x02ab"), longFrame(0, wire.MaxMessage-1)),
			bytes.Repeat([]byte{1, 0}, wire.MaxFrames+1),
		} {
			socket := wiretest.Dial(t, s.Connection, port, []string{"DEALER", "DEALER", "DEALER", "SUB", "REQ"}[i], "")
			socket.Put(data)
			socket.WantClosed()
		}
	}
	large := strings.Repeat("x", 2<<20)
	if got := bystander.Call("ping", object{"code": large}); got["code"] != large {
		t.Error("a large message within the limit was damaged")
	}
	s.wantHealthy()
}

func TestSilentConnectionsKeepNobodyOut(t *testing.T) {
	s := start(t)
	established := s.dial(s.ShellPort, "")
	wantEcho(t, established)
	for _, port := range s.ports() {
		oldest := wiretest.Connect(t, s.Connection, port)
		for range wire.MaxConnections {
			wiretest.Connect(t, s.Connection, port)
		}
		oldest.WantClosed()
	}
	for range wire.MaxConnections + 10 { // these greet, then stop within a frame
		s.dial(s.ShellPort, "").Put(longFrame(0, wire.MaxMessage))
	}
	wantEcho(t, established)
	s.wantHealthy()
}

func TestConnectionLimit(t *testing.T) {
	s := start(t)
	var clients []*wiretest.Socket
	for i := range wire.MaxConnections {
		clients = append(clients, s.dial(s.ShellPort, ""))
		wantEcho(t, clients[i])
	}
	wiretest.Connect(t, s.Connection, s.ShellPort).WantClosed()
	wantEcho(t, clients[0])
}

func TestStalledSubscriberLosesOnlyText(t *testing.T) {
	s := start(t)
	stalled := wiretest.Subscribe(t, s.Connection, "")
	s.PublishRaw(make([]byte, wire.ShedAbove+1))
	healthy := wiretest.Subscribe(t, s.Connection, "")
	for range 100 {
		s.Publish(nil, "stream", wire.Stream{Name: "stdout", Text: "0123456789"})
		if m := healthy.Receive(); m.Content["text"] != "0123456789" {
			t.Fatalf("the healthy subscriber got %v", m)
		}
	}
	s.Publish(nil, "status", object{})
	stalled.Frames()
	if m := stalled.Receive(); !strings.Contains(m.Content["text"].(string), "1000 bytes of output were lost") {
		t.Errorf("got %v, want a notice", m)
	}
	if m := stalled.Receive(); m.Type != "status" {
		t.Errorf("got %v, want the status", m)
	}
}

func TestSubscriberFarBehindIsDisconnected(t *testing.T) {
	s := start(t)
	stalled := wiretest.Subscribe(t, s.Connection, "")
	frame := make([]byte, 1<<20)
	for range 2 * wire.DropAbove / len(frame) {
		s.PublishRaw(frame)
	}
	stalled.WantClosed()
	s.wantHealthy()
}

func TestClientThatReadsNoRepliesDelaysNobody(t *testing.T) {
	s := start(t)
	stalled := s.dial(s.ShellPort, "")
	for range 12 { // more than the sockets' buffers hold
		stalled.Send("ping", object{"code": strings.Repeat("x", 1<<20)})
	}
	s.wantHealthy()
}

func TestLogIsBounded(t *testing.T) {
	s := start(t)
	shell := s.dial(s.ShellPort, "")
	for range 10 * wire.MaxWarnings {
		shell.PutFrames([]byte("noise"))
	}
	wantEcho(t, shell)
	s.Close()
	if n := strings.Count(s.log.String(), "\n"); n != wire.MaxWarnings {
		t.Errorf("logged %d lines, want %d", n, wire.MaxWarnings)
	}
}
