package host

import (
	"errors"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/internal/run/task"
)

func (p *Process) flagTable() table {
	p.commandLine = p.newFlagSet(p.name, flag.ExitOnError)
	p.commandLine.Usage = func() { p.usage() }
	p.usage = func() {
		_, _ = fmt.Fprintf(p.commandLine.Output(), "Usage of %s:\n", p.args[0])
		p.commandLine.PrintDefaults()
	}

	t, owners := table{}, &flagOwners{tasks: map[flagName]*task.Task{}}
	for method, bound := range reflect.ValueOf(p.commandLine).Methods() {
		call := method.Func.Call
		if at := nameParameter(method); at > 0 {
			call = func(args []reflect.Value) []reflect.Value {
				owners.claim(args[0].Interface().(*flag.FlagSet), args[at].String())
				return method.Func.Call(args)
			}
			t["FlagSet."+method.Name] = reflect.MakeFunc(method.Type, call).Interface()
		}
		// Each function of package flag is a method of the current CommandLine.
		t[method.Name] = reflect.MakeFunc(bound.Type(), func(args []reflect.Value) []reflect.Value {
			return call(append([]reflect.Value{reflect.ValueOf(p.commandLine)}, args...))
		}).Interface()
	}
	t["CommandLine"], t["Usage"], t["NewFlagSet"] = &p.commandLine, &p.usage, p.newFlagSet
	t["Parse"] = func() { _ = p.parseFlags(p.commandLine, p.args[1:]) } // as flag.Parse, which exits
	t["FlagSet.Parse"] = p.parseFlags
	return t
}

// nameParameter returns where a method that defines a flag takes its name, or -1.
// Such a method takes two strings or more: first the name, and later the usage.
func nameParameter(method reflect.Method) int {
	params, text := slices.Collect(method.Type.Ins()), reflect.TypeFor[string]()
	first := slices.Index(params, text)
	if method.Name == "Set" || !slices.Contains(params[first+1:], text) {
		return -1
	}
	return first
}

// flagOwners knows which run of a cell defined each flag.
type flagOwners struct {
	sync.Mutex
	tasks map[flagName]*task.Task
}

type flagName struct {
	set  *flag.FlagSet
	name string
}

// claim makes room for a flag, if an earlier cell defined one of that name. So
// a cell can be run again, while a name used twice in one cell panics as in Go.
func (o *flagOwners) claim(set *flag.FlagSet, name string) {
	o.Lock()
	defer o.Unlock()
	key := flagName{set, name}
	if set.Lookup(name) != nil && o.tasks[key] != task.Current() {
		others := flag.NewFlagSet(set.Name(), set.ErrorHandling()) // a FlagSet cannot forget a flag
		others.Usage = set.Usage
		others.SetOutput(set.Output())
		set.VisitAll(func(f *flag.Flag) {
			if f.Name != name {
				others.Var(f.Value, f.Name, f.Usage)
				others.Lookup(f.Name).DefValue = f.DefValue
			}
		})
		*set = *others
	}
	o.tasks[key] = task.Current()
}

func (p *Process) newFlagSet(name string, handling flag.ErrorHandling) *flag.FlagSet {
	flags := flag.NewFlagSet(name, handling)
	flags.SetOutput(followingWriter{&p.stderr})
	return flags
}

func (p *Process) parseFlags(flags *flag.FlagSet, args []string) error {
	if flags.Output() == stderr {
		flags.SetOutput(followingWriter{&p.stderr})
	}
	if flags.ErrorHandling() != flag.ExitOnError {
		return flags.Parse(args)
	}
	flags.Init(flags.Name(), flag.ContinueOnError)
	defer flags.Init(flags.Name(), flag.ExitOnError)
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		exit(0)
	} else if err != nil {
		exit(2)
	}
	return nil
}
