package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// outputPatience is how long to wait for the output of what a command has left
// running in the background.
const outputPatience = 100 * time.Millisecond

func (s *Session) magicShell(ctx context.Context, line string, _ Cell) (Result, error) {
	if strings.TrimSpace(line) == "" {
		return Result{}, errUsage
	}
	command := shellCommand(ctx, line, s.options.OnTerminal)
	command.Stdout, command.Stderr, command.WaitDelay = s.options.Stdout, s.options.Stderr, outputPatience
	if s.options.OnTerminal {
		command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	}
	err := s.runCommand(command)
	if err != nil && s.options.OnTerminal {
		// Ctrl-C reaches the command and this process separately.
		select {
		case <-ctx.Done():
		case <-time.After(20 * time.Millisecond):
		}
	}
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return Result{}, nil
	case ctx.Err() != nil:
		return Result{}, ErrInterrupted
	}
	return Result{}, fmt.Errorf("the command failed: %w", err)
}

// runCommand sees to it that a command does not outlive this process, however that
// ends. In a notebook that goes for what it leaves in the background too.
func (s *Session) runCommand(command *exec.Cmd) error {
	if err := command.Start(); err != nil {
		return err
	}
	if !s.options.OnTerminal {
		ended := tie(command.Process.Pid)
		defer ended(s.options.Attended)
	}
	return command.Wait()
}
