package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bezout-lab/bezout/internal/atomicfile"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/engine"
	"github.com/bezout-lab/bezout/internal/textfile"
)

// pathOf reads a magic's argument as one path, which may be quoted or start with ~.
func pathOf(argument string) string {
	if n := len(argument); n >= 2 && argument[0] == argument[n-1] && strings.ContainsAny(argument[:1], "\"'`") {
		argument = argument[1 : n-1]
	}
	if rest, ok := strings.CutPrefix(argument, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + rest
		}
	}
	return argument
}

// causeOf drops the operation and path from an error of package os.
func causeOf(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (s *Session) magicLoad(ctx context.Context, argument string, cell Cell) (Result, error) {
	path := pathOf(argument)
	if path == "" {
		return Result{}, errUsage
	}
	source, err := textfile.ReadScript(path)
	if err != nil {
		return Result{}, err
	}
	return s.recorded(s.Load(ctx, Cell{Name: path, Code: string(source), Native: cell.Native}))
}

func scriptOf(cells []string) string {
	var script strings.Builder
	for _, code := range cells {
		script.WriteString(syntax.CellMarker + code + "\n")
	}
	return script.String()
}

func (s *Session) magicSave(_ context.Context, argument string, _ Cell) (Result, error) {
	rest, before := strings.CutPrefix(argument+" ", "-f ")
	rest, after := strings.CutSuffix(strings.TrimSpace(rest), " -f")
	name := strings.TrimSpace(rest)
	if name == "" {
		return Result{}, errUsage
	} else if len(s.script) == 0 {
		return Result{}, errors.New("nothing to save: no cell of Go has run to its end")
	}
	path, err := filepath.Abs(pathOf(name))
	if err != nil {
		return Result{}, err
	}
	script := scriptOf(s.script)
	if info, _ := os.Stat(path); info != nil && info.IsDir() {
		err = errors.New("it is a directory")
	} else if info == nil || before || after || s.isAsSaved(path) {
		err = atomicfile.WriteBytes(path, 0o666, []byte(script))
	} else {
		err = fs.ErrExist
	}
	if errors.Is(err, fs.ErrExist) {
		return Result{}, fmt.Errorf("%s exists; %%save -f %[1]s replaces it", name)
	} else if err != nil {
		return Result{}, fmt.Errorf("cannot write %s: %w", name, causeOf(err))
	}
	if s.saved == nil {
		s.saved = map[string]string{}
	}
	s.saved[path] = script
	s.tipf("Saved %s to %s.\n", countOf(len(s.script), "cell"), name)
	s.warnf("%s", strings.Join(engine.ReplayWarnings(script), ""))
	return Result{}, nil
}

// isAsSaved reports whether saving again would only add to the file.
func (s *Session) isAsSaved(path string) bool {
	saved, ok := s.saved[path]
	if !ok || !strings.HasPrefix(scriptOf(s.script), saved) {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && string(content) == saved
}

func writeFile(path string, flags int, mode fs.FileMode, content string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	return errors.Join(err, f.Close())
}

func (s *Session) magicCd(_ context.Context, argument string, _ Cell) (Result, error) {
	target := pathOf(argument)
	switch {
	case argument == "":
		target = pathOf("~")
	case argument == "-" && s.previousDir == "":
		return Result{}, errors.New("there is no previous directory")
	case argument == "-":
		target = s.previousDir
	}
	previous, _ := os.Getwd() // it may have been deleted
	if err := os.Chdir(target); err != nil {
		return Result{}, fmt.Errorf("cannot change to %s: %w", target, causeOf(err))
	}
	s.previousDir = previous
	dir, err := os.Getwd()
	if err != nil {
		return Result{}, err
	}
	s.printf("%s\n", dir)
	s.record(fmt.Sprintf("if err := os.Chdir(%q); err != nil {\n\tpanic(err)\n}", dir))
	return Result{}, nil
}
