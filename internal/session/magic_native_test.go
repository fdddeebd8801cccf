package session

import (
	"testing"

	"github.com/bezout-lab/bezout/internal/engine"
)

// isCompiled is Go that tells whether the function around it, or a caller of that, runs as machine code.
const isCompiled = `func(b []byte) bool { return bytes.Contains(b[:runtime.Stack(b, false)], []byte("jit/stack")) }(make([]byte, 1<<14))`

func TestAReplayKeepsTheWishToCompile(t *testing.T) {
	t.Chdir(t.TempDir())
	u := newTypist(t, "")
	u.enter("func f() bool { return "+isCompiled+" }", "%%native\nconst text = `\n// %%\n`\n// %%\nfast := f()", "%save work.bez")
	for _, path := range []string{"work.bez", "again.bez"} {
		replay := newTypist(t, "")
		replay.expect("%load "+path, "")
		replay.expect("fmt.Println(fast, len(text))", "true 7")
		replay.enter("%reset", "%load "+path, "%save again.bez")
	}
}

func TestOnlyARealDirectiveCompilesAtOnce(t *testing.T) {
	for before, want := range map[string]string{"": "false", "//bezout:native\n": "true", "// %%native\n": "false", "_ = `\n//bezout:native\n`\n": "false"} {
		newTypist(t, "").expect(before+isCompiled, want)
	}
	newTypistWith(t, Options{Tier: engine.Never}).expect("%%native\n"+isCompiled, "false")
}

func TestMagicsInANativeCell(t *testing.T) {
	t.Chdir(t.TempDir())
	const times = `wall time [^\n]*\n`
	const declaration = "func f() bool { return " + isCompiled + " }\n"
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
}

func TestHotCodeIsCompiledUnasked(t *testing.T) {
	u := newTypist(t, "")
	u.enter("func f(ask bool) bool { return ask && " + isCompiled + " }")
	u.expect("f(true)", "false")
	u.expect("for range 2000 { f(false) }", "")
	u.expect("f(true)", "true")
	u.expect("for i := range 2000 { if i%1999 == 0 { fmt.Println("+isCompiled+") } }", "false\ntrue")
}
