// Package host replaces the parts of the standard library that assume a program
// has the process to itself. A cell must not end the process, print past its
// front end, block beyond an interrupt, or ask for more memory than there is.
package host

import (
	"flag"
	html "html/template"
	"os"
	"reflect"
	"slices"
	"sync/atomic"
	"text/template"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// A Process is the state that one session's cells take for their process's.
type Process struct {
	name                  string // of the program, whatever becomes of args
	args                  []string
	stdin, stdout, stderr *os.File
	commandLine           *flag.FlagSet
	usage                 func()
	logs                  logs
	expectsEvents         atomic.Bool

	tables map[string]table // by import path
}

// A table maps a package's names to their replacements, of the same types. A
// method is named "Type.Method", and takes its receiver first.
type table map[string]any

// NewProcess returns a Process whose os.Args is a copy of args.
func NewProcess(args []string) *Process {
	if len(args) == 0 {
		args = []string{"repl"}
	}
	return &Process{
		name: args[0], args: slices.Clone(args),
		stdin: stdin, stdout: stdout, stderr: stderr, tables: map[string]table{},
	}
}

// Replace returns what cells get for a function, a pointer to a variable, or a
// method: the replacement if there is one, else original. It is not safe for
// concurrent use, though the replacements are as safe as their originals.
func (p *Process) Replace(path, name string, original any) any {
	p.noteEventSource(path, name)
	if reason, ok := refusals[path+"."+name]; ok {
		return reflect.MakeFunc(reflect.TypeOf(original), func([]reflect.Value) []reflect.Value {
			task.Failf("%s.%s is not available in a cell: %s", path, name, reason)
			return nil
		}).Interface()
	}
	if replacement, ok := p.table(path)[name]; ok {
		return replacement
	}
	return original
}

func (p *Process) table(path string) table {
	t, ok := p.tables[path]
	if !ok {
		t = p.newTable(path)
		p.tables[path] = t
	}
	return t
}

func (p *Process) newTable(path string) table {
	switch path {
	case "context":
		return contextTable()
	case "encoding/json":
		return jsonTable()
	case "flag":
		return p.flagTable()
	case "fmt":
		return p.fmtTable()
	case "html/template":
		return templateTable[*html.Template]()
	case "log":
		return p.logTable()
	case "log/slog":
		return p.slogTable()
	case "os":
		return p.osTable()
	case "os/exec":
		return table{"Command": command}
	case "runtime":
		return runtimeTable()
	case "runtime/debug":
		return p.debugTable()
	case "runtime/pprof":
		return p.pprofTable()
	case "sync":
		return syncTable()
	case "syscall":
		return syscallTable()
	case "testing":
		return testingTable()
	case "text/template":
		return templateTable[*template.Template]()
	case "time":
		return timeTable()
	}
	return allocatorTable(path)
}

func exit(code int) { task.Abort(&task.Exit{Code: code}) }

// refusals gives the reason why each of these functions fails when called.
var refusals = map[string]string{
	"os/signal.Ignore":            "it would turn off Ctrl-C",
	"os/signal.Reset":             "it would make Ctrl-C end the session",
	"runtime.Breakpoint":          "it would end the session",
	"runtime.SetCgoTraceback":     "cells cannot use cgo",
	"runtime/debug.SetMaxThreads": "passing that limit would end the session",
	"syscall.Exec":                "it would end the session",
	"testing.Main":                "it needs go test",
	"testing.MainStart":           "it needs go test",
	"testing.RunBenchmarks":       "it needs go test",
	"testing.RunExamples":         "it needs go test",
	"testing.RunTests":            "it needs go test",
}
