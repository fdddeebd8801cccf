package kernel_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/bezout-lab/bezout/internal/engine"
	"github.com/bezout-lab/bezout/kernel"
	"github.com/bezout-lab/bezout/kernel/internal/wire"
	"github.com/bezout-lab/bezout/kernel/internal/wiretest"
)

func TestMain(m *testing.M) {
	engine.Patience = 5 * time.Second
	m.Run()
}

type object = map[string]any

type client struct {
	t                            testing.TB
	connection                   wire.Connection
	shell, control, stdin, iopub *wiretest.Socket
}

func writeConnection(t testing.TB) (c wire.Connection, path string) {
	c, path = wiretest.Loopback(t), filepath.Join(t.TempDir(), "connection.json")
	encoded, err := json.Marshal(c)
	if err == nil {
		err = os.WriteFile(path, encoded, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c, path
}

// start runs a kernel in this process. The channel is closed when it has stopped.
func start(t testing.TB) (*client, <-chan struct{}) {
	t.Helper()
	for try := 1; ; try++ {
		connection, path := writeConnection(t)
		k, err := kernel.Listen(path, kernel.Options{})
		if err != nil && try < 5 { // another process took a port first
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(context.Background())
		stopped := make(chan struct{})
		go func() { k.Serve(ctx); close(stopped) }()
		t.Cleanup(func() { cancel(); await(t, stopped, "the kernel to stop") })
		return connect(t, connection, "first"), stopped
	}
}

func await(t testing.TB, done <-chan struct{}, what string) {
	t.Helper()
	select {
	case <-done:
	case <-time.After(wiretest.Patience):
		t.Fatal("gave up waiting for", what)
	}
}

func connect(t testing.TB, c wire.Connection, identity string) *client {
	t.Helper()
	dealer := func(port int) *wiretest.Socket { return wiretest.Dial(t, c, port, "DEALER", identity) }
	return &client{t, c, dealer(c.ShellPort), dealer(c.ControlPort), dealer(c.StdinPort), wiretest.Subscribe(t, c, "")}
}

// An outcome is the reply to a request, and what it published besides its status and input.
type outcome struct {
	reply   object
	outputs []wiretest.Message
}

// send starts a cell; options are more fields of the request.
func (c *client) send(code string, options ...object) string {
	c.t.Helper()
	content := object{"code": code, "allow_stdin": true}
	for _, o := range options {
		for key, value := range o {
			content[key] = value
		}
	}
	return c.shell.Send("execute_request", content)
}

// until reads what a request publishes, up to a message of one type.
func (c *client) until(id, msgType string) wiretest.Message {
	c.t.Helper()
	for {
		m := c.iopub.Receive()
		if m.ParentID == id && m.Type == msgType {
			return m
		}
		if m.ParentID == id && (m.Type == "error" || m.Content["execution_state"] == "idle") {
			c.t.Fatalf("got %v before any %s", m, msgType)
		}
	}
}

func (c *client) finish(id string) (o outcome) {
	c.t.Helper()
	for {
		m := c.iopub.Receive()
		if m.ParentID == id && m.Content["execution_state"] == "idle" {
			break
		}
		if m.ParentID == id && m.Type != "status" && m.Type != "execute_input" {
			o.outputs = append(o.outputs, m)
		}
	}
	reply := c.shell.Receive()
	if reply.ParentID != id {
		c.t.Fatalf("got %v, the reply to another request", reply)
	}
	o.reply = reply.Content
	return o
}

func (c *client) run(code string, options ...object) outcome {
	c.t.Helper()
	return c.finish(c.send(code, options...))
}

// want runs a cell and checks the summary of its outputs.
func (c *client) want(code string, lines ...string) outcome {
	c.t.Helper()
	o := c.run(code)
	equal(c.t, code, o.summary(), lines)
	return o
}

// summary has a line for each output, with neighbours from one stream joined.
func (o outcome) summary() (lines []string) {
	var joined strings.Builder
	for i, m := range o.outputs {
		switch m.Type {
		case "stream":
			joined.WriteString(m.Content["text"].(string))
			if i+1 == len(o.outputs) || o.outputs[i+1].Content["name"] != m.Content["name"] {
				lines = append(lines, fmt.Sprint(m.Content["name"], ": ", joined.String()))
				joined.Reset()
			}
		case "error":
			lines = append(lines, fmt.Sprint("error: ", m.Content["ename"]))
		case "clear_output":
			lines = append(lines, m.Type)
		default:
			lines = append(lines, fmt.Sprint(m.Type, ": ", forms(m)["text/plain"]))
		}
	}
	return lines
}

func forms(m wiretest.Message) object {
	data, _ := m.Content["data"].(object)
	return data
}

func equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t testing.TB, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); !strings.Contains(text, want) {
		t.Errorf("no %q in %.500q", want, text)
	}
}
