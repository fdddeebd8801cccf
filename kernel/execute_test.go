package kernel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/kernel/internal/wiretest"
)

func TestMessagesOfACell(t *testing.T) {
	c, _ := start(t)
	id := c.send(`fmt.Println("a"); H(100)`)
	var got []string
	for len(got) == 0 || got[len(got)-1] != "status map[execution_state:idle]" {
		if m := c.iopub.Receive(); m.ParentID == id {
			got = append(got, fmt.Sprint(m.Type, " ", m.Content))
		}
	}
	equal(t, "iopub", got, []string{
		"status map[execution_state:busy]",
		`execute_input map[code:fmt.Println("a"); H(100) execution_count:1]`,
		"stream map[name:stdout text:a\n]",
		"execute_result map[data:map[text/plain:2043] execution_count:1 metadata:map[]]",
		"status map[execution_state:idle]",
	})
	equal(t, "reply", c.shell.Receive().Content, object{"status": "ok", "execution_count": 1.0, "payload": []any{}, "user_expressions": object{}})
}

func TestErrors(t *testing.T) {
	c, _ := start(t)
	c.want("x := 7")
	o := c.want("x + nothing", "error: error")
	equal(t, "status", []any{o.reply["status"], o.reply["execution_count"]}, []any{"error", 2.0})
	contains(t, o.reply["evalue"], "nothing")
	contains(t, o.reply["traceback"], "cell 2:1:5")
	c.want(`panic("oh")`, "error: panic")
	c.want(`go func() { panic("oh") }(); time.Sleep(time.Minute)`, "error: panic")
	c.want("x", "execute_result: 7")
}

func TestExitKeepsVariables(t *testing.T) {
	c, _ := start(t)
	c.want("x := 7")
	contains(t, c.want("os.Exit(3)", "error: exit").reply["evalue"], "os.Exit(3)")
	equal(t, "status", c.want("os.Exit(0)", "display_data: os.Exit(0) ended the cell; the variables are kept").reply["status"], "ok")
	contains(t, c.run("exit").reply["payload"], "ask_exit")
	c.want("x", "execute_result: 7")
}

func TestATipIsNotInTheRedOfAnError(t *testing.T) {
	c, _ := start(t)
	contains(t, c.run("func main() {}").summary(), "[display_data: ")
}

func TestSilentAndUnstoredCells(t *testing.T) {
	c, _ := start(t)
	id := c.send(`x := 1; fmt.Println("a"); Display(2); x`, object{"silent": true})
	for m := c.iopub.Receive(); m.ParentID != id || m.Content["execution_state"] != "idle"; m = c.iopub.Receive() {
		equal(t, "a silent cell's message", m.Type, "status")
	}
	equal(t, "count", c.shell.Receive().Content["execution_count"], 0.0)
	o := c.run("nothing", object{"silent": true})
	equal(t, "a silent failure", []any{o.reply["status"], len(o.outputs)}, []any{"error", 0})
	o = c.run("x + 1", object{"store_history": false})
	equal(t, "unstored", []any{o.summary(), o.reply["execution_count"]}, []any{[]string{"execute_result: 2"}, 0.0})
	equal(t, "history", c.shell.Call("history_request", object{"hist_access_type": "tail", "n": 9})["history"], []any{})
}

func TestASilentRequestSilencesOnlyItself(t *testing.T) {
	c, _ := start(t)
	cell := c.send(`turn := make(chan bool); go func() { for <-turn { fmt.Print("heard"); turn <- true } }()`)
	c.finish(cell)
	const code = `fmt.Print("quiet"); turn <- true; <-turn`
	for _, request := range []object{{"code": code, "silent": true}, {"code": "", "silent": true, "user_expressions": object{"x": code}}} {
		c.shell.Call("execute_request", request)
		equal(t, "printed", c.until(cell, "stream").Content["text"], "heard")
	}
}

func TestHelpIsAnOutputWhereThereIsNoPager(t *testing.T) {
	c, _ := start(t)
	for _, code := range []string{"%help", "H?"} {
		contains(t, c.want(code).reply["payload"], "page")
		contains(t, c.run(code, object{"allow_stdin": false}).summary(), "display_data: ")
	}
}

func TestUserExpressions(t *testing.T) {
	c, _ := start(t)
	o := c.run("x := 3", object{"user_expressions": object{"bad": "nothing", "good": `fmt.Println("quiet"); x * x`}})
	results := o.reply["user_expressions"].(object)
	equal(t, "good", results["good"], object{"status": "ok", "data": object{"text/plain": "9"}, "metadata": object{}})
	equal(t, "bad", results["bad"].(object)["status"], "error")
	equal(t, "outputs", len(o.outputs), 0)
	c.want(`fmt.Println("loud")`, "stdout: loud\n")
}

func TestStopOnError(t *testing.T) {
	for stop, want := range map[bool][]string{true: {"aborted", "0"}, false: {"ok", "1"}} {
		c, _ := start(t)
		c.want("x := 0")
		failing := c.send(`fmt.Scanln(); time.Sleep(100 * time.Millisecond); panic("oh")`, object{"stop_on_error": stop})
		queued, info := c.send("x++"), c.shell.Send("kernel_info_request", object{})
		c.answer("")
		equal(t, "failing", c.finish(failing).reply["status"], "error")
		equal(t, "queued", c.finish(queued).reply["status"], want[0])
		equal(t, "not a cell", c.finish(info).reply["status"], "ok")
		c.want("x", "execute_result: "+want[1])
	}
}

func TestInterrupt(t *testing.T) {
	c, _ := start(t)
	equal(t, "idle interrupt", c.control.Call("interrupt_request", object{}), object{"status": "ok"})
	c.want("x := 7")
	for _, code := range []string{"for {}", "H(1e16)", "time.Sleep(time.Hour)", "for { fmt.Println(x) }", "fmt.Scan(&x)"} {
		id := c.send(`fmt.Println("started"); ` + code)
		c.until(id, "stream")
		equal(t, "kernel_info while busy", c.control.Call("kernel_info_request", object{})["status"], "ok")
		c.control.Call("interrupt_request", object{})
		equal(t, code, c.finish(id).reply["ename"], "interrupted")
		c.want("x", "execute_result: 7")
	}
}

func TestManyLines(t *testing.T) {
	c, _ := start(t)
	o := c.run(`for i := range 100_000 { fmt.Println(i, "é") }`)
	var want strings.Builder
	for i := range 100_000 {
		fmt.Fprintln(&want, i, "é")
	}
	if got := o.summary(); len(got) != 1 || got[0] != "stdout: "+want.String() || len(o.outputs) > 2000 {
		t.Errorf("%d messages: %.30q, ending %q", len(o.outputs), got, got[0][max(0, len(got[0])-30):])
	}
}

func TestCharactersSurviveChunking(t *testing.T) {
	c, _ := start(t)
	c.want(`fmt.Print("\xe2\x82"); time.Sleep(100 * time.Millisecond); fmt.Print("\xac")`, "stdout: €")
	c.want(`fmt.Print(strings.Repeat("€", 300_000))`, "stdout: "+strings.Repeat("€", 300_000))
	c.want(`fmt.Print("a\xe2")`, "stdout: a\uFFFD")
}

// answer replies to the next request for input.
func (c *client) answer(line string) {
	c.t.Helper()
	equal(c.t, "stdin", c.stdin.Receive().Type, "input_request")
	c.stdin.Send("input_reply", object{"value": line})
}

func TestStdin(t *testing.T) {
	c, _ := start(t)
	id := c.send(`var a, b, d int; fmt.Print("piles? "); fmt.Scan(&a, &b, &d); a * b * d`)
	equal(t, "prompt", c.until(id, "stream").Content["text"], "piles? ")
	c.answer("2 3")
	c.answer("7 100")
	equal(t, "result", c.finish(id).summary(), []string{"execute_result: 42"})

	id = c.send("fmt.Scan(&a); a") // not the 100 left over
	c.stdin.Receive()
	c.stdin.PutFrames(c.stdin.Sign(`{"msg_id":"1","msg_type":"input_reply"}`, `{"msg_id":"an old question"}`, "{}", `{"value":"4"}`)...)
	c.stdin.Send("input_reply", object{"value": "5"})
	equal(t, "result", c.finish(id).summary(), []string{"execute_result: 5"})

	const read = "_, err := fmt.Scan(&a); err"
	id = c.send(read)
	c.answer("\x04")
	equal(t, "Ctrl-D", c.finish(id).summary(), []string{"execute_result: EOF"})
	equal(t, "not allowed", c.run(read, object{"allow_stdin": false}).summary(),
		[]string{"stderr: standard input is empty: this client cannot ask for it\n", "execute_result: EOF"})
}

func TestEndingTheInput(t *testing.T) {
	c, _ := start(t)
	id := c.send("n := 0; for sc := bufio.NewScanner(os.Stdin); sc.Scan(); { n++ }; n")
	var prompts []any
	for _, line := range []string{"a", "", "^D"} {
		prompts = append(prompts, c.stdin.Receive().Content["prompt"])
		c.stdin.Send("input_reply", object{"value": line})
	}
	equal(t, "prompts", prompts, []any{"", "(a line ^D ends the input) ", ""})
	equal(t, "result", c.finish(id).summary(), []string{"execute_result: 2"})
}

func TestFaultsRunNoCode(t *testing.T) {
	c, _ := start(t)
	wiretest.Connect(t, c.connection, c.connection.ShellPort)
	wiretest.Subscribe(t, c.connection, "") // and never read
	c.want("x := 0")
	id, once := c.shell.Compose("execute_request", object{"code": "x++"})
	c.shell.PutFrames(once...)
	c.finish(id)

	c.shell.PutFrames(once...)
	_, forged := c.shell.Compose("execute_request", object{"code": "x++"})
	forged[1] = once[1]
	c.shell.PutFrames(forged...)
	for _, content := range []any{nil, []int{}, object{}, object{"code": 1}, object{"code": "x++", "silent": "yes"}} {
		reply := c.shell.Call("execute_request", content)
		contains(t, reply["evalue"], "malformed execute_request")
		equal(t, "count", reply["execution_count"], 2.0)
	}
	reply := c.control.Call("execute_request", object{"code": "x++"})
	equal(t, "on control", []any{reply["status"], reply["execution_count"]}, []any{"error", 2.0})
	c.run(`fmt.Print(strings.Repeat("x", 12<<20))`)
	c.want("x", "execute_result: 1")
}

func TestClientsShareTheKernel(t *testing.T) {
	first, _ := start(t)
	second := connect(t, first.connection, "second")
	id := second.send("var x int; fmt.Scan(&x); x")
	second.answer("5")
	equal(t, "seen by the other", forms(first.until(id, "execute_result"))["text/plain"], "5")
	first.want("x", "execute_result: 5")
}

func BenchmarkTrivialCell(b *testing.B) {
	c, _ := start(b)
	for b.Loop() {
		c.want("1 + 1", "execute_result: 2")
	}
}
