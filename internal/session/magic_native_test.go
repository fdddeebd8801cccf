//go:build cgo && (linux || darwin)

package session

import (
	"os"
	"testing"
)

// inPlugin is Go that tells whether the function around it runs as machine code.
const inPlugin = `regexp.MustCompile("^(.*\\n){0,12}cell[0-9a-f]{64}").Match(debug.Stack())`

func TestAReplayKeepsCellsCompiled(t *testing.T) {
	t.Chdir(t.TempDir())
	u := newTypist(t, "")
	u.enter("func earlier() bool { return "+inPlugin+" }", "func plain() bool { return "+inPlugin+" }",
		"%%native\nfunc fast() bool { return "+inPlugin+" }\nconst text = `\n// %%\n`\n// %%\nloop := false\nfor range 1 { loop = "+inPlugin+" }\n%time _ = earlier()",
		"// %%native\nfunc later() bool { return "+inPlugin+" }", "%save work.bez")
	const question, answer = "fmt.Println(earlier(), plain(), fast(), loop, later(), len(text))", "true false true true false 7"
	u.expect(question, answer)

	for _, path := range []string{"work.bez", "again.bez"} {
		replay := newTypist(t, "")
		replay.expect("%load "+path, "")
		replay.expect(question, answer)
		replay.enter("%reset", "%load "+path, "%save again.bez")
	}
}

func TestMagicsInANativeCell(t *testing.T) {
	t.Chdir(t.TempDir())
	const times = `wall time [^\n]*\n`
	const declaration = "func f() bool { return " + inPlugin + " }\n"
	if err := os.WriteFile("f.bez", []byte(declaration), 0o600); err != nil {
		t.Fatal(err)
	}
	for code, want := range map[string]string{
		"%%time\n%%native\n" + declaration + "f()":                           times + "true",
		"%%native\n%%time\n" + declaration + "f()":                           times + "true",
		"%%native\n" + declaration + "%time f()":                             times + "true",
		declaration + "%%native\n%time f()":                                  times + "true",
		declaration + "%%timeit\n%%native\nif !f() { panic(`slow`) }":        `.* per run .*`,
		declaration + "%%native\n%timeit if !f() { panic(`slow`) }\n$echo a": `.* per run [^\n]*\na`,
		"%%native\n%%time\nnowhere":                                          "error: cell 1:3:1: undefined: nowhere.*",
	} {
		newTypist(t, "").expect(code, want)
	}
	u := newTypist(t, "")
	u.enter("%%native\n%load f.bez")
	u.expect("f()", "true")
}

func TestWhatLaterCellsMakeOfANativeCellIsCompiled(t *testing.T) {
	u := newTypist(t, "")
	u.enter("func plain[T any]() bool { return "+inPlugin+" }", `%%native
		func generic[T any]() bool { return `+inPlugin+` }
		type box[T any] struct{}
		func (box[T]) holds() bool { return `+inPlugin+` }
		type walker int
		func (walker) depth() int { return strings.Count(string(debug.Stack()), "internal/run/vm.") }
		func through(w interface{ depth() int }) int { return w.depth() - walker(0).depth() }`)
	u.expect("fmt.Println(generic[int](), box[string]{}.holds(), plain[int](), through(walker(1)))", "true true false 0")
	u.enter("func generic[T any]() bool { return " + inPlugin + " || false }")
	u.expect("generic[int]()", "false")
}
