package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"

	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/internal/statedir"
)

const (
	firstPrompt = ">>> "
	morePrompt  = "... "
)

type prompt struct {
	*console
	session  *session.Session
	keyboard *keyboard
	editor   *editor
	history  historyFile // "" if there is nowhere to keep it
}

// RunPrompt runs the interactive prompt until the user leaves. Standard input
// must be a terminal.
func RunPrompt(version string) error {
	// Ctrl-C ends what is being typed or run, never the process.
	ignored := make(chan os.Signal, 1)
	signal.Notify(ignored, os.Interrupt)
	defer signal.Stop(ignored)

	c := newConsole()
	k, err := openKeyboard(c)
	if err != nil {
		return err
	}
	defer k.close()
	options := c.options(k.in, os.Args[0])
	options.StateDir, options.OnTerminal, options.Attended = statedir.Path(), true, true
	p := prompt{console: c, session: session.New(options), keyboard: k}
	defer p.session.Close()
	p.editor = &editor{console: c, keyboard: k, complete: p.session.Complete}

	p.showBanner(version)
	p.loadHistory(options.StateDir)
	if notice := p.session.CrashNotice(); notice != "" {
		p.notice("%s", notice)
	}
	return p.loop()
}

// promptStream is the stream for the banner and for prompts.
func (c *console) promptStream() *stream {
	if c.out.isTerminal {
		return c.out
	}
	return c.err
}

func (p *prompt) showBanner(version string) {
	s := p.promptStream()
	_ = s.writeLines(s.paint(bold, "Bézout "+version) + ": Go with exact integers, for games and counting.\n" +
		"Try " + s.paint(cyan, "H(1e9)") + ", " + s.paint(cyan, "euclid(34, 12)") + " or " + s.paint(cyan, "wythoff.Table(8)") + ".\n" +
		s.paint(cyan, "%help") + " lists the built-ins, Tab completes, Ctrl-C interrupts, Ctrl-D leaves.")
}

func (p *prompt) loop() error {
	cells := cellReader{in: p.keyboard.in, readLine: p.editor.readLine, isDefined: p.session.Defines, pastes: true}
	for {
		if leave, err := p.turn(&cells); leave || err != nil {
			return err
		}
	}
}

// turn reads one cell and runs it. An interrupt signal ends either.
func (p *prompt) turn(cells *cellReader) (leave bool, err error) {
	ctx, interrupt := signal.NotifyContext(context.Background(), os.Interrupt)
	defer interrupt()
	code, err := cells.next(ctx)
	isBlank := strings.TrimSpace(code) == ""
	if !isBlank {
		p.remember(code) // even if abandoned: Up brings it back
	}
	switch {
	case errors.Is(err, context.Canceled):
		if ctx.Err() != nil {
			p.keyboard.discard()
		}
		return false, nil
	case err != nil && err != io.EOF:
		return false, err
	case isBlank:
		return err == io.EOF, nil
	}
	if interrupted := p.keyboard.lend(); interrupted {
		interrupt()
	}
	return p.run(ctx, code), nil
}

// run evaluates a cell that has been lent the keyboard, and reports whether it asks to leave.
func (p *prompt) run(ctx context.Context, code string) (leave bool) {
	result, err := p.session.Eval(ctx, session.Cell{Code: code})
	p.keyboard.reclaim()

	err = p.showOutcome(result, err)
	if errors.Is(err, session.ErrInterrupted) {
		p.keyboard.discard()
	}
	exit, ok := errors.AsType[*session.ExitError](err)
	if ok && !exit.Quit {
		p.notice("os.Exit(%d) ended the cell, not the session. To leave, type exit or press Ctrl-D.", exit.Code)
	}
	return ok && exit.Quit
}

func (p *prompt) loadHistory(stateDir string) {
	if stateDir == "" {
		return
	}
	p.history = historyFile(filepath.Join(stateDir, "history.jsonl"))
	entries, err := p.history.load(liner.HistoryLimit)
	if err != nil {
		p.notice("The history cannot be read: %v", err)
	}
	for _, code := range entries {
		p.editor.remember(code)
	}
}

func (p *prompt) remember(code string) {
	p.editor.remember(code)
	if p.history == "" {
		return
	}
	if err := p.history.add(code); err != nil {
		p.notice("This session's history will not be kept: %v", err)
		p.history = ""
	}
}
