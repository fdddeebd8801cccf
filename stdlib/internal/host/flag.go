package host

import (
	"errors"
	"flag"
	"fmt"
	"reflect"
)

func (p *Process) flagTable() table {
	p.commandLine = p.newFlagSet(p.name, flag.ExitOnError)
	p.commandLine.Usage = func() { p.usage() }
	p.usage = func() {
		_, _ = fmt.Fprintf(p.commandLine.Output(), "Usage of %s:\n", p.args[0])
		p.commandLine.PrintDefaults()
	}

	// Each function of package flag is a method of the current CommandLine.
	t := table{}
	for method, bound := range reflect.ValueOf(p.commandLine).Methods() {
		t[method.Name] = reflect.MakeFunc(bound.Type(), func(args []reflect.Value) []reflect.Value {
			return reflect.ValueOf(p.commandLine).Method(method.Index).Call(args)
		}).Interface()
	}
	t["CommandLine"], t["Usage"], t["NewFlagSet"] = &p.commandLine, &p.usage, p.newFlagSet
	t["Parse"] = func() { _ = p.parseFlags(p.commandLine, p.args[1:]) } // as flag.Parse, which exits
	t["FlagSet.Parse"] = p.parseFlags
	return t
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
