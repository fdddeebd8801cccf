package kernel_test

import (
	"fmt"
	"testing"

	"github.com/bezout-lab/bezout/kernel/internal/wiretest"
)

func TestKernelInfo(t *testing.T) {
	c, _ := start(t)
	for _, socket := range []*wiretest.Socket{c.shell, c.control} {
		info := socket.Call("kernel_info_request", object{})
		equal(t, "info", []any{info["protocol_version"], info["language_info"].(object)["codemirror_mode"]}, []any{"5.5", "go"})
	}
}

func TestCursorsCountCodePoints(t *testing.T) {
	c, _ := start(t)
	c.want("größe := 1")
	reply := c.shell.Call("complete_request", object{"code": `_ = "😀"; grö + 1`, "cursor_pos": 12})
	equal(t, "completion", []any{reply["matches"], reply["cursor_start"], reply["cursor_end"]}, []any{[]any{"größe"}, 9.0, 12.0})
	for _, cursor := range []int{-5, 0, 1000} {
		equal(t, "status", c.shell.Call("complete_request", object{"code": "1 + ", "cursor_pos": cursor})["status"], "ok")
	}
	contains(t, c.shell.Call("inspect_request", object{"code": `_ = "😀😀😀😀"; isqrt(9)`, "cursor_pos": 14})["data"], "square root")
	equal(t, "unknown name", c.shell.Call("inspect_request", object{"code": "nothing", "cursor_pos": 3}),
		object{"status": "ok", "found": false, "data": object{}, "metadata": object{}})
}

func TestPagerAndMagics(t *testing.T) {
	c, _ := start(t)
	contains(t, c.want("isqrt?").reply["payload"], "square root")
	c.want("%go111module on\n1", "execute_result: 1")
}

func TestIsComplete(t *testing.T) {
	c, _ := start(t)
	for code, want := range map[string]object{
		"x := 1":             {"status": "complete"},
		"for {\nif true {":   {"status": "incomplete", "indent": "        "},
		"func f() { s := `a": {"status": "incomplete", "indent": ""},
		"1 + )":              {"status": "invalid"},
	} {
		equal(t, code, c.shell.Call("is_complete_request", object{"code": code}), want)
	}
}

func TestHistory(t *testing.T) {
	c, _ := start(t)
	for _, code := range []string{"x := 8 /\n2", "x", "x + 1", "x"} {
		c.run(code)
	}
	for want, query := range map[string]object{
		"[[1 3 x + 1] [1 4 x]]":       {"hist_access_type": "tail", "n": 2},
		"[[1 4 [x 4]]]":               {"hist_access_type": "tail", "n": 1, "output": true},
		"[[1 2 x] [1 3 x + 1]]":       {"hist_access_type": "range", "session": 1, "start": 2, "stop": 4},
		"[[1 4 x]]":                   {"hist_access_type": "search", "pattern": "?", "unique": true},
		"[[1 1 [x := 8 /\n2 <nil>]]]": {"hist_access_type": "search", "pattern": "x*2", "output": true},
		"[[1 3 x + 1]]":               {"hist_access_type": "search", "pattern": "* + *"},
		"[]":                          {"hist_access_type": "range", "session": -1},
	} {
		equal(t, fmt.Sprint(query), fmt.Sprint(c.shell.Call("history_request", query)["history"]), want)
	}
}

func TestCommsAndUnknownRequests(t *testing.T) {
	c, _ := start(t)
	equal(t, "comm_info", c.shell.Call("comm_info_request", object{}), object{"status": "ok", "comms": object{}})
	id := c.shell.Send("comm_open", object{"comm_id": "7", "target_name": "jupyter.widget"})
	equal(t, "comm_close", c.until(id, "comm_close").Content["comm_id"], "7")
	c.shell.Send("comm_msg", object{"comm_id": "7"})
	contains(t, c.control.Call("debug_request", object{})["evalue"], "debug_request")
	c.want("1", "execute_result: 1")
}

func TestShutdown(t *testing.T) {
	for _, restart := range []bool{false, true} {
		c, stopped := start(t)
		c.until(c.send(`fmt.Println("started"); for {}`), "stream")
		id := c.control.Send("shutdown_request", object{"restart": restart})
		equal(t, "reply", c.control.Receive().Content, object{"status": "ok", "restart": restart})
		c.until(id, "shutdown_reply")
		equal(t, "last status", c.until(id, "status").Content["execution_state"], "idle")
		await(t, stopped, "the shutdown")
	}
}
