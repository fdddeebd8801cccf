package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

// An object is the content of a message, or a part of it.
type object = map[string]any

func (k *Kernel) handleShell(ctx context.Context, r *request) {
	ctx, cancel := k.interruptible(ctx) // before busy, on which a client may interrupt at once
	defer cancel()
	k.answer(r.Message, func() (object, error) {
		switch r.Type {
		case "execute_request":
			return k.execute(ctx, r)
		case "complete_request":
			return k.complete(r.Message)
		case "inspect_request":
			return k.inspect(r.Message)
		case "is_complete_request":
			return isComplete(r.Message)
		case "history_request":
			return k.searchHistory(r.Message)
		case "comm_info_request":
			return k.screen.commInfo(r.Message)
		case "comm_open", "comm_msg", "comm_close":
			return nil, k.handleComm(ctx, r.Message)
		}
		return k.onEitherChannel(r.Message)
	})
}

func (k *Kernel) handleControl(m *wire.Message) {
	k.answer(m, func() (object, error) { return k.onEitherChannel(m) })
}

func (k *Kernel) onEitherChannel(m *wire.Message) (object, error) {
	switch m.Type {
	case "kernel_info_request":
		return kernelInfo(), nil
	case "interrupt_request":
		k.Interrupt()
		return object{}, nil
	case "shutdown_request":
		var content struct{ Restart bool }
		err := decode(m, &content)
		return object{"restart": content.Restart}, err
	}
	return nil, fmt.Errorf("this kernel does not take %s on this channel", m.Type)
}

// answer handles m between a busy and an idle status, and replies if it is a request.
func (k *Kernel) answer(m *wire.Message, handle func() (object, error)) {
	k.output.status(m, "busy")
	reply, err := guarded(handle)
	if err != nil {
		reply = errorContent("error", err.Error(), err.Error())
		reply["status"] = "error"
	}
	if name, ok := strings.CutSuffix(m.Type, "_request"); ok {
		if reply["status"] == nil {
			reply["status"] = "ok"
		}
		if name == "execute" { // however it ended
			reply["execution_count"] = k.cells()
		}
		k.server.Reply(m, name+"_reply", reply)
	}
	stop := m.Type == "shutdown_request" && err == nil
	if stop {
		k.server.Publish(m, "shutdown_reply", reply) // for the other clients
	}
	k.output.status(m, "idle")
	if stop {
		k.shutdown()
	}
}

// guarded keeps a fault of the kernel's own from costing the user their variables.
func guarded[T any](f func() (T, error)) (result T, err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("internal error: %v", v)
		}
	}()
	return f()
}

func decode(m *wire.Message, content any) error {
	if err := json.Unmarshal(m.Content, content); err != nil {
		return fmt.Errorf("malformed %s: %w", m.Type, err)
	}
	return nil
}

func errorContent(name, value, traceback string) object {
	return object{"ename": name, "evalue": value, "traceback": strings.Split(traceback, "\n")}
}

func kernelInfo() object {
	version := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		version = build.Main.Version
	}
	return object{
		"protocol_version":       wire.Version,
		"implementation":         name,
		"implementation_version": version,
		"banner":                 "Bézout: Go for exact experiments with games and counting. Type %help for the built-in names.",
		"debugger":               false,
		"supported_features":     []string{},
		"help_links":             []object{{"text": "Go", "url": "https://go.dev/ref/spec"}},
		"language_info": object{
			"name":            "go",
			"version":         strings.TrimPrefix(runtime.Version(), "go"),
			"mimetype":        "text/x-go",
			"file_extension":  ".go",
			"codemirror_mode": "go",
			"pygments_lexer":  "go",
		},
	}
}
