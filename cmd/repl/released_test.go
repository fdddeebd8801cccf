package main

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/stdlib"
)

var record = flag.Bool("record", false, "add what is new to api.txt")

const (
	module       = "github.com/bezout-lab/bezout"
	apiFile      = "../../api.txt"
	apiFileIntro = `# All that users may rely on. A test fails if a line stops being true, or one is missing.
# Lines are only ever added: go test ./cmd/repl -run Released -record
`
)

func TestWhatWasReleasedIsKept(t *testing.T) {
	text, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	recorded := slices.DeleteFunc(strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	present := slices.Concat(goAPI(t), cellNames(t), commandLines(rootCommand()))
	for _, line := range recorded {
		if !slices.Contains(present, line) {
			t.Errorf("removed or changed: %s", line)
		}
	}
	for _, line := range present {
		if !slices.Contains(recorded, line) && !*record {
			t.Errorf("not recorded: %s", line)
		}
	}
	if *record {
		all := slices.Compact(slices.Sorted(slices.Values(append(recorded, present...))))
		if err := os.WriteFile(apiFile, []byte(apiFileIntro+strings.Join(all, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func goAPI(t *testing.T) (lines []string) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName}, module+"/...")
	if err != nil {
		t.Fatal(err)
	}
	var public []string
	for _, p := range loaded {
		if p.Name != "main" && !strings.Contains(p.PkgPath+"/", "/internal/") {
			public = append(public, p.PkgPath)
		}
	}
	if loaded, err = packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, public...); err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the packages: ", err)
	}
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			if obj := p.Types.Scope().Lookup(name); obj.Exported() {
				lines = append(lines, describe("go "+strings.TrimPrefix(p.PkgPath, module+"/")+"."+name, obj)...)
			}
		}
	}
	return lines
}

// describe gives a line for obj, and for each exported field and method of a type.
func describe(name string, obj types.Object) []string {
	if _, isType := obj.(*types.TypeName); !isType {
		kind := strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", obj), "*types."))
		return []string{fmt.Sprintf("%s %s %s", name, kind, spell(obj.Type()))}
	}
	t := obj.Type()
	lines := []string{name + " type " + spell(t.Underlying())}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		lines[0] = name + " type struct"
		for f := range fields.Fields() {
			if f.Exported() {
				lines = append(lines, fmt.Sprintf("%s.%s field %s", name, f.Name(), spell(f.Type())))
			}
		}
	}
	for receiver, of := range map[string]types.Type{"value": t, "pointer": types.NewPointer(t)} {
		for m := range types.NewMethodSet(of).Methods() {
			if m.Obj().Exported() && (receiver == "value" || types.NewMethodSet(t).Lookup(nil, m.Obj().Name()) == nil) {
				lines = append(lines, fmt.Sprintf("%s.%s %s method %s", name, m.Obj().Name(), receiver, spell(m.Type())))
			}
		}
	}
	return lines
}

// spell leaves out the names of parameters, which may change.
func spell(t types.Type) string {
	if sig, ok := t.(*types.Signature); ok && sig.TypeParams() == nil {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var list []*types.Var
			for v := range tuple.Variables() {
				list = append(list, types.NewParam(0, nil, "", v.Type()))
			}
			return types.NewTuple(list...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(sig.Params()), unnamed(sig.Results()), sig.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

// cellNames lists the prelude, the packages that need no import, and the magics.
func cellNames(t *testing.T) (lines []string) {
	library := stdlib.New(nil)
	for _, name := range stdlib.PreludeNames() {
		lines = append(lines, describe("prelude "+name, library.Prelude(name))[0])
	}
	for _, name := range stdlib.PackageNames() {
		path, _ := stdlib.PathOf(name)
		lines = append(lines, "package "+name+" "+path)
	}
	s := session.New(session.Options{})
	t.Cleanup(s.Close)
	for _, match := range s.Complete("%", 1).Matches {
		lines = append(lines, "magic "+match.Text)
	}
	for _, form := range []string{"!echo", "$echo", "H?", "exit", "quit"} {
		_, err := s.Eval(t.Context(), session.Cell{Code: form})
		if _, refused := err.(*session.Error); !refused {
			lines = append(lines, "magic "+form)
		}
	}
	return lines
}

func commandLines(command *cobra.Command) []string {
	lines := []string{"command " + command.CommandPath()}
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("flag %s --%s %s", command.CommandPath(), f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("flag %s -%s %s", command.CommandPath(), f.Shorthand, f.Value.Type()))
		}
	})
	for _, sub := range command.Commands() {
		lines = append(lines, commandLines(sub)...)
	}
	return lines
}
