//go:build unix

package main

import (
	"syscall"
	"testing"

	"golang.org/x/term"
)

const left = "\x1b[D"

func TestKeysThatTerminalsSpellDifferently(t *testing.T) {
	t.Parallel()
	const altLeft, shiftLeft, ctrlDelete, ctrlUp, f5 = "\x1b[1;3D", "\x1b[1;2D", "\x1b[3;5~", "\x1b[1;5A", "\x1b[15~"
	u := atPrompt(t, setup{})
	u.gets("1 + 20"+altLeft+"3", "321")
	u.gets("\x1bOA"+"\x1bOD"+"0", "3201")
	u.gets("12"+shiftLeft+"3", "132")
	u.gets("1 + 999"+altLeft+ctrlDelete+"2", "3")
	u.gets("7"+ctrlUp+f5+"\x1b[I"+"7", "77")
}

func TestEditingComesBackAfterANarrowWindow(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.gets("kept := 41", "")
	u.resizes(10)
	u.sees(">>> ")
	u.gets("1", "1")
	u.resizes(80)
	u.gets("2", "2")
	u.gets("kept1"+left+"+", "42")
	u.types("abandoned" + ctrlC)
	u.sees("^C")
	u.reply()
	u.gets("kept", "41")
}

func TestEditingComesBackAfterAStop(t *testing.T) {
	t.Parallel()
	u := start(t, setup{args: []string{"-e", running + "for {}"}})
	u.sees("running\n")
	cooked, err := term.GetState(int(u.keys.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	u = atPrompt(t, setup{})
	u.types("13")
	u.sees("13")
	u.signals(syscall.SIGSTOP)
	if err := term.Restore(int(u.keys.Fd()), cooked); err != nil { // as a shell does
		t.Fatal(err)
	}
	u.signals(syscall.SIGCONT)
	u.sees(">>> 13")
	u.types(left + "2")
	u.sees(">>> 123")
	u.gets("", "123")
}
