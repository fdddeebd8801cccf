//go:build unix

package kernel_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

// TestInstalledKernel installs with go run, and runs what the kernelspec names as Jupyter would.
func TestInstalledKernel(t *testing.T) {
	dataDir := filepath.Join(t.TempDir(), "my data")
	t.Setenv("JUPYTER_DATA_DIR", dataDir)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	if out, err := exec.Command("go", "run", "../cmd/repl", "kernel", "install").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	argv := readArgv(t, dataDir)
	repl := filepath.Join(dataDir, "kernels", "bezout", "repl")
	equal(t, "argv", argv, []string{repl, "kernel", "serve", "{connection_file}"})

	launch := func(t *testing.T, env ...string) (*client, *exec.Cmd, <-chan struct{}) {
		connection, path := writeConnection(t)
		process := exec.Command(argv[0], argv[1], argv[2], path)
		process.Env = append(os.Environ(), env...)
		if err := process.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan struct{})
		go func() { _ = process.Wait(); close(ended) }()
		t.Cleanup(func() { _ = process.Process.Kill(); <-ended })
		c := connect(t, connection, "client")
		c.run("x := 7")
		return c, process, ended
	}

	t.Run("signals", func(t *testing.T) {
		c, process, ended := launch(t)
		id := c.send(`fmt.Println("started"); for {}`)
		c.until(id, "stream")
		_ = process.Process.Signal(os.Interrupt)
		equal(t, "reply", c.finish(id).reply["ename"], "interrupted")
		c.want("x", "execute_result: 7")
		_ = process.Process.Signal(os.Interrupt) // while idle
		c.control.Call("shutdown_request", object{})
		await(t, ended, "the shutdown")
		equal(t, "exit status", process.ProcessState.ExitCode(), 0)
	})

	t.Run("commands end with it", func(t *testing.T) {
		for _, end := range []os.Signal{syscall.SIGKILL, syscall.SIGTERM} {
			c, process, _ := launch(t)
			pipe := filepath.Join(t.TempDir(), "pipe")
			c.run("!mkfifo " + pipe)
			c.run("!sleep 60 >" + pipe + " &")
			id := c.send("!exec 3>" + pipe + "; sleep 0.2; echo started; sleep 60; echo late")
			held, err := os.Open(pipe)
			if err != nil {
				t.Fatal(err)
			}
			c.until(id, "stream")
			_ = process.Process.Signal(end)
			closed := make(chan struct{})
			go func() { _, _ = held.Read(make([]byte, 1)); close(closed) }()
			await(t, closed, "the end of both commands")
		}
	})

	t.Run("parent", func(t *testing.T) {
		parent := exec.Command("sleep", "60")
		if err := parent.Start(); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = parent.Process.Kill() }()
		c, _, ended := launch(t, fmt.Sprint("JPY_PARENT_PID=", parent.Process.Pid))
		c.until(c.send(`fmt.Println("started"); for {}`), "stream")
		_ = parent.Process.Signal(syscall.SIGKILL)
		_ = parent.Wait()
		await(t, ended, "the kernel to follow its parent")
	})

	t.Run("flags", func(t *testing.T) {
		prefix := t.TempDir()
		t.Setenv("VIRTUAL_ENV", prefix)
		for _, step := range []struct {
			args   []string
			status int
		}{
			{[]string{"install", "--user", "--sys-prefix"}, 2},
			{[]string{"install", "--prefix", ""}, 2},
			{[]string{"uninstall", "--prefix", prefix}, 1},
			{[]string{"install", "--sys-prefix"}, 0},
			{[]string{"uninstall", "--prefix", prefix}, 0},
			{[]string{"serve", "missing.json"}, 1},
			{[]string{"serve"}, 2},
			{[]string{"instal"}, 2},
		} {
			command := exec.Command(repl, slices.Concat([]string{"kernel"}, step.args)...)
			out, _ := command.CombinedOutput()
			equal(t, fmt.Sprintf("%q: %s", step.args, out), command.ProcessState.ExitCode(), step.status)
		}
	})
}
