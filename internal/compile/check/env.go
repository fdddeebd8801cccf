package check

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// An Env is what the cells so far have declared. It never changes: checking a
// cell gives a new one, so a cell that fails leaves no trace. The zero Env is empty.
type Env struct {
	entries    map[string]entry // by name; a method is "T.m"
	dotImports []*types.Package
}

type entry struct {
	// object is nil while the declaration does not compile.
	object types.Object
	// declaration is nil for a variable or an import.
	declaration *declaration
	// automatic marks the variable ans, unless the user declared it.
	automatic bool
	// casual marks a variable whose name the user has never given to anything
	// that could be called or imported.
	casual bool
	// fixed has, for a variable that holds a func literal, the binding of each name that it uses.
	fixed map[string]string
}

// A declaration is kept as text, to be checked again when what it uses changes.
type declaration struct {
	chunk syntax.Chunk
	order int
	// uses holds the package-level names that it refers to.
	uses map[string]bool
	// broken says why it no longer compiles.
	broken *Problem
}

func (e *Env) clone() *Env {
	next := &Env{maps.Clone(e.entries), slices.Clip(e.dotImports)}
	if next.entries == nil {
		next.entries = map[string]entry{}
	}
	return next
}

// Lookup returns what the user has declared under name, or nil.
func (e *Env) Lookup(name string) types.Object { return e.entries[name].object }

// Objects returns all that the user has declared but methods, by name.
func (e *Env) Objects() []types.Object {
	var objects []types.Object
	for _, name := range slices.Sorted(maps.Keys(e.entries)) {
		if object := e.entries[name].object; object != nil && !strings.Contains(name, ".") {
			objects = append(objects, object)
		}
	}
	return objects
}

// Source returns the text of a func, method ("T.m"), type or const, with its comment.
func (e *Env) Source(name string) (string, bool) {
	d := e.entries[name].declaration
	if d == nil {
		return "", false
	}
	return strings.TrimRight(d.chunk.Text(), "; \t\r\n"), true
}

// A revision is what must be checked again because some names have changed.
type revision struct {
	declarations map[*declaration]bool
	// variables have types that mention a type among the declarations.
	variables map[string]bool
}

// affectedBy follows the uses of the changed names, and of whatever uses those.
// Names in replaced are being declared anew, so their old declarations do not count.
func (e *Env) affectedBy(changed, replaced map[string]bool) revision {
	r := revision{map[*declaration]bool{}, map[string]bool{}}
	if len(changed) == 0 {
		return r
	}
	users := map[string][]string{}
	for name, entry := range e.entries {
		if replaced[name] {
			continue
		}
		if entry.declaration != nil {
			for used := range entry.declaration.uses {
				users[used] = append(users[used], name)
			}
		} else if v, ok := entry.object.(*types.Var); ok {
			visitUserTypes(v.Type(), func(t *types.TypeName) { users[t.Name()] = append(users[t.Name()], name) })
		}
	}
	queue, seen := slices.Collect(maps.Keys(changed)), map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] {
			continue
		}
		seen[name] = true
		if d := e.entries[name].declaration; d != nil && !replaced[name] {
			r.declarations[d] = true
		}
		// go/types takes a method only together with its type.
		if receiver, _, isMethod := strings.Cut(name, "."); isMethod {
			queue = append(queue, receiver)
			if alias, ok := e.Lookup(receiver).(*types.TypeName); ok {
				visitUserTypes(alias.Type(), func(t *types.TypeName) { queue = append(queue, t.Name()) })
			}
		}
		for _, user := range users[name] {
			if e.entries[user].declaration == nil {
				r.variables[user] = true
			}
			queue = append(queue, user)
		}
	}
	return r
}

// isUsed reports whether any declaration refers to name.
func (e *Env) isUsed(name string) bool {
	for _, entry := range e.entries {
		if entry.declaration != nil && entry.declaration.uses[name] {
			return true
		}
	}
	return false
}
