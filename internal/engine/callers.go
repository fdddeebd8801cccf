package engine

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// locate describes a call much as the runtime would. It may run on any goroutine.
func (e *Engine) locate(call task.Call) runtime.Frame {
	at := e.checker.Position(call.Pos)
	if at.Source == nil {
		return runtime.Frame{Function: call.Function}
	}
	name := cmp.Or(call.Function, "main")
	if outer, isLiteral := strings.CutPrefix(name, "a func literal"); isLiteral {
		name = cmp.Or(strings.TrimPrefix(outer, " in "), "main") + ".func"
	}
	return runtime.Frame{
		Function: cmp.Or(at.Source.Package, "main") + "." + name,
		File:     filepath.ToSlash(cmp.Or(at.Source.Path, at.Source.Name)), Line: at.Line(),
	}
}

// onDisk notes where a file is, before a program can change the working directory.
func onDisk(file *syntax.Source) *syntax.Source {
	if path, err := filepath.Abs(file.Name); err == nil && file.Path == "" {
		file.Path = path
	}
	return file
}
