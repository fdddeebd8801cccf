package session

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/engine"
)

// A magic is a command to the session rather than Go.
type magic struct {
	name    string
	usage   string // what follows the name
	summary string
	details string
	takes   argumentKind
	run     func(s *Session, ctx context.Context, argument string, cell Cell) (Result, error)
}

type argumentKind int

const (
	takesNothing argumentKind = iota
	takesText
	takesTopic
	takesPath
	// takesGo is one statement, or the rest of the cell if the name starts with %%.
	takesGo
	// takesCell is takesGo for a %% magic whose cell, at the prompt too, goes on
	// past the magics that take one statement.
	takesCell
)

func (k argumentKind) isGo() bool { return k >= takesGo }

// TakesGo reports whether Go follows the name of a magic.
func TakesGo(name string) bool {
	m := findMagic(name)
	return m != nil && m.takes.isGo()
}

// magics is the one table for the prompt and the kernel. It is a function because
// %help both is in it and reads it.
func magics() []magic {
	return []magic{
		{"%help", "[TOPIC]", "List the groups of built-ins, sum up one group, or explain one name; TOPIC? does the same.",
			"TOPIC may be a group, a built-in, a magic, one of your own names, a package, or\na field or method.",
			takesTopic, (*Session).magicHelp},
		{"%who", "", "List the names that you have declared.", "",
			takesNothing, (*Session).magicWho},
		{"%time", "STATEMENT", "Run a statement once and say how long it took.",
			"CPU time is that of all threads. Both times include checking and compiling the code.",
			takesGo, (*Session).magicTime},
		{"%%time", "", "Time the rest of the cell.", "",
			takesGo, (*Session).magicTime},
		{"%timeit", "STATEMENT", "Run a statement many times and give the time of one run.",
			"It takes about a second, or one run if that is longer. Side effects are repeated,\nbut not by a replay of %save.",
			takesGo, (*Session).magicTimeit},
		{"%%timeit", "", "Do that for the rest of the cell.", "",
			takesGo, (*Session).magicTimeit},
		{nativeMagic, "", "Compile the cell's code at once.",
			"It is seldom needed: code is compiled anyway once it has run a thousand times.",
			takesCell, (*Session).magicNative},
		{"%load", "FILE", "Run a script or a helper file here, keeping what it declares.", "",
			takesPath, (*Session).magicLoad},
		{"%get", "MODULE[@VERSION]", "Download a module, for import by code that has no go.mod.",
			"It runs go get. Later sessions and scripts can import the module too.",
			takesText, (*Session).magicGet},
		{"%save", "[-f] FILE", "Write the successful cells as a script.",
			"repl run and %load replay it. Only -f replaces a file, unless it is just as this\nsession saved it.",
			takesPath, (*Session).magicSave},
		{"%history", "[N]", "Show this session's cells, or its last N.", "",
			takesText, (*Session).magicHistory},
		{"%reset", "", "Forget every name that you have declared.", "",
			takesText, (*Session).magicReset},
		{"%cd", "[DIR]", "Change the working directory.",
			"With no DIR it goes home, and with - to the previous directory.",
			takesPath, (*Session).magicCd},
		{"%go111module", "", "Do nothing; for notebooks written for gophernotes.", "",
			takesText, func(*Session, context.Context, string, Cell) (Result, error) { return Result{}, nil }},
		{"%%", "[FLAGS]", "Set os.Args and parse the flags; for notebooks written for GoNB.",
			"Statements need no func main here, so with no FLAGS the line does nothing.",
			takesText, (*Session).magicFlags},
		{"!", "COMMAND", "Run a shell command; so does $COMMAND.",
			"A line that starts with ! and a variable, a constant, a call or a bracket is Go's\nnegation. A line that starts with $ is always a command.",
			takesPath, (*Session).magicShell},
		{"exit", "", "Leave; so does quit.", "",
			takesNothing, func(*Session, context.Context, string, Cell) (Result, error) {
				return Result{}, &ExitError{Quit: true}
			}},
	}
}

// otherKernelsMagics says what to do in place of the usual ones of IPython and GoNB.
var otherKernelsMagics = map[string]string{
	"%main":  "statements need no func main here, so leave the line out",
	"%run":   "%load FILE runs a script",
	"%pwd":   "!pwd shows the directory",
	"%ls":    "!ls lists the directory",
	"%env":   "use os.Getenv and os.Setenv",
	"%%bash": "start each command with !",
}

func findMagic(name string) *magic {
	if name == "" {
		return nil
	}
	all := magics()
	if i := slices.IndexFunc(all, func(m magic) bool { return m.name == name }); i >= 0 {
		return &all[i]
	}
	return nil
}

func magicNames() (names []string) {
	for _, m := range magics() {
		if strings.HasPrefix(m.name, "%") {
			names = append(names, m.name)
		}
	}
	return names
}

func (m *magic) synopsis() string {
	if m.name == "!" {
		return m.name + m.usage
	}
	return strings.TrimSpace(m.name + " " + m.usage)
}

// errUsage is a magic's answer to an argument of the wrong form.
var errUsage = errors.New("usage")

func (s *Session) runMagic(ctx context.Context, p syntax.Piece, cell Cell) (Result, error) {
	m := findMagic(p.Magic)
	var result Result
	var err error
	switch {
	case m == nil:
		err = fmt.Errorf("there is no magic %s; %s", p.Magic, cmp.Or(otherKernelsMagics[p.Magic], hintFor(p.Magic, magicNames())))
	case m.takes == takesNothing && p.Argument != "", m.takes.isGo() && syntax.IsBlank(p.Argument):
		err = errUsage
	default:
		result, err = m.run(s, ctx, p.Argument, cell)
	}
	switch err.(type) {
	case nil, *Error, *ExitError:
		return result, err
	}
	if errors.Is(err, ErrInterrupted) {
		return result, err
	} else if err == errUsage {
		err = fmt.Errorf("usage: %s", m.synopsis())
	}
	return result, engine.ErrorAt(cell, err)
}

func (s *Session) magicWho(ctx context.Context, _ string, _ Cell) (Result, error) {
	list, err := s.Listing(ctx)
	for line := range strings.Lines(list) {
		s.printf("%s\n", strings.TrimRight(line, " \n"))
	}
	if list == "" && err == nil {
		s.printf("Nothing is declared.\n")
	}
	return Result{}, err
}

const nativeMagic = "%%native"

func (s *Session) magicNative(ctx context.Context, code string, cell Cell) (Result, error) {
	cell.Code, cell.Native = code, true
	return s.evalParts(ctx, cell)
}

func (s *Session) magicHistory(_ context.Context, argument string, cell Cell) (Result, error) {
	inputs, first := s.inputs, 0
	if !cell.Silent {
		inputs = inputs[:len(inputs)-1]
	}
	if argument != "" {
		n, err := strconv.Atoi(argument)
		if err != nil || n < 0 {
			return Result{}, errUsage
		}
		first = max(0, len(inputs)-n)
	}
	width := len(strconv.Itoa(len(inputs)))
	for i, code := range inputs[first:] {
		code = strings.ReplaceAll(strings.TrimRight(code, "\n"), "\n", "\n"+strings.Repeat(" ", width+2))
		s.printf("%*d: %s\n", width, first+i+1, code)
	}
	return Result{}, nil
}

func (s *Session) magicReset(_ context.Context, argument string, _ Cell) (Result, error) {
	if argument != "" && argument != "-f" { // IPython's users type -f
		return Result{}, errUsage
	}
	s.journalClose()
	s.Reset()
	s.script = nil
	return Result{}, nil
}

// magicFlags does what GoNB does at the start of its func main.
func (s *Session) magicFlags(ctx context.Context, argument string, cell Cell) (Result, error) {
	if argument == "" {
		return Result{}, nil
	}
	words := csv.NewReader(strings.NewReader(argument))
	words.Comma, words.TrimLeadingSpace, words.LazyQuotes = ' ', true, true
	flags, err := words.Read()
	if err != nil {
		return Result{}, err
	}
	cell.Code = fmt.Sprintf("os.Args = append(os.Args[:1:1], %#v...); flag.Parse()", flags)
	return s.recorded(s.Engine.Eval(ctx, cell))
}
