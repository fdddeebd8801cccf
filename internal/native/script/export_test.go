package script

import (
	"context"
	"fmt"
	"strings"

	"github.com/bezout-lab/bezout/internal/native/sources"
	"github.com/bezout-lab/bezout/internal/native/toolchain"
)

// BuildAll links many programs into one executable, whose last argument picks
// one by index. Each is compiled as it stands, but as a package named mayn.
func BuildAll(programs []*Program) (string, error) {
	var imports []string
	for _, p := range programs {
		imports = append(imports, p.imports...)
	}
	files, err := sources.For(imports)
	if err != nil {
		return "", err
	}
	var header, table string
	for i, p := range programs {
		source := strings.Replace(p.source, "package main", "package mayn", 1)
		files[fmt.Sprintf("batch/p%d/p.go", i)] = []byte(source + "\nfunc Mainˑ() { main() }\n")
		header += fmt.Sprintf("import p%d \"%s/batch/p%[1]d\"\n", i, sources.Module)
		table += fmt.Sprintf("\"%d\": p%[1]d.Mainˑ,\n", i)
	}
	files["batch/main.go"] = fmt.Appendf(nil, `package main
		import "os"
		%s
		func main() {
			index := os.Args[len(os.Args)-1]
			os.Args = os.Args[:len(os.Args)-1]
			map[string]func(){%s}[index]()
		}`, header, table)
	return toolchain.Build(context.Background(), toolchain.Module{Files: files, Main: "./batch"})
}

// Source is the text of the main package.
func (p *Program) Source() string { return p.source }

// Imports are the paths of the packages that it imports.
func (p *Program) Imports() []string { return p.imports }
