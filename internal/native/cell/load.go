package cell

import (
	"context"
	"crypto/sha256"
	"fmt"
	"plugin"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/native/toolchain"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A library is a loaded plugin.
type library struct {
	importPath string
	*exports
	origin origin
	inUse  bool
}

// exports is the layout of the plugin's one exported variable.
type exports = struct {
	// Outdated sends the plugin's func values back to the interpreter.
	Outdated int32
	Bindings []unsafe.Pointer
	Entries  []func(unsafe.Pointer)
	Values   []unsafe.Pointer
}

// libraries has the plugins by source. A process can neither unload one nor
// load it twice, so the list is the process's, not a session's.
var libraries struct {
	sync.Mutex
	bySource map[string][]*library
}

func (l *library) retire() {
	libraries.Lock()
	defer libraries.Unlock()
	atomic.StoreInt32(&l.Outdated, 1)
	l.inUse = false
}

func (b *bundle) build(ctx context.Context) error {
	roots := b.roots
	if b.body != nil {
		roots, b.body = append(slices.Clip(roots), b.body), nil
	}
	if err := supported(); err != nil {
		return err
	}
	functions := reach(roots)
	p := translate(functions)
	l, err := load(ctx, p.source, b.origin)
	if err != nil {
		return err
	}
	copy(l.Bindings, p.bindings)
	vm.RegisterLines(l.importPath, p.lines)
	atomic.StoreInt32(&l.Outdated, 0)
	b.loaded, b.reached = l, map[*vm.Function]*vm.Code{}
	for _, fn := range functions {
		b.reached[fn] = fn.Code()
	}
	for i, fn := range p.compiled {
		b.detach = append(b.detach, fn.Code().Attach(&vm.Compiled{Enter: l.Entries[i], Value: l.Values[i]}))
		if fn.Entry != nil {
			rtype.Redirect(fn.Entry, l.Values[i])
		}
	}
	return nil
}

// load returns a plugin of the given source whose bindings may be overwritten.
// Func values that it made earlier may live on, and would follow the new
// bindings; so it is reused only for the same cell of the same session.
func load(ctx context.Context, source string, from origin) (*library, error) {
	libraries.Lock()
	defer libraries.Unlock()
	copies := libraries.bySource[source]
	for _, l := range copies {
		if !l.inUse && l.origin == from {
			l.inUse = true
			return l, nil
		}
	}
	l := &library{importPath: fmt.Sprintf("cell%x_%d", sha256.Sum256([]byte(source)), len(copies)), origin: from, inUse: true}
	module := toolchain.Module{Main: ".", Plugin: true, Files: map[string][]byte{
		"go.mod":  fmt.Appendf(nil, "module %s\ngo 1.26\n", l.importPath),
		"cell.go": []byte(source),
	}}
	path, err := toolchain.Build(ctx, module)
	if err != nil {
		return nil, err
	}
	opened, err := plugin.Open(path)
	if err != nil {
		toolchain.Forget(path)
		return nil, err
	}
	symbol, err := opened.Lookup("Exports")
	if err != nil {
		return nil, err
	}
	l.exports = symbol.(*exports)
	if libraries.bySource == nil {
		libraries.bySource = map[string][]*library{}
	}
	libraries.bySource[source] = append(copies, l)
	return l, nil
}

// supported says why this binary cannot load plugins, if it cannot.
func supported() error {
	if !slices.Contains([]string{"linux", "darwin", "freebsd"}, runtime.GOOS) {
		return toolchain.Unavailable("Go cannot load compiled code into a running program on " + runtime.GOOS + "; use WSL, or repl run --native on a script")
	}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"}) {
		return toolchain.Unavailable("this program was built without cgo; install gcc or clang, and then install it again with CGO_ENABLED=1")
	}
	return nil
}
