package vm

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/traefik/yaegi/interp"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// This file is all that knows yaegi's insides. It finds the fields of yaegi's
// nodes by name and checks their sizes, so another version of yaegi fails here,
// loudly, and does not misbehave.

// A node is one of yaegi's syntax nodes, which are also its flow graph.
type node struct{ _ unsafe.Pointer }

// A step runs one node and returns the next, or nil at the function's end.
type step func(*Frame) step

// A field is a member of type T in yaegi's node.
type field[T any] uintptr

func (at field[T]) of(n *node) *T { return (*T)(unsafe.Add(unsafe.Pointer(n), at)) }

type nodeLayout struct {
	root                   uintptr // in interp.Program
	children               field[[]*node]
	start, onTrue, onFalse field[*node]
	slot                   field[int]
	slotTypes              field[[]reflect.Type]
	step                   field[step]
	generate               field[func(*node)]
}

func find[T any](in reflect.Type, name string) field[T] {
	f, ok := in.FieldByName(name)
	if want := reflect.TypeFor[T](); !ok || f.Type.Kind() != want.Kind() || f.Type.Size() != want.Size() {
		panic(fmt.Sprintf("unsupported version of yaegi: no %s in %s", name, in))
	}
	return field[T](f.Offset)
}

var layout = sync.OnceValue(func() *nodeLayout {
	program := reflect.TypeFor[interp.Program]()
	root, _ := program.FieldByName("root")
	n := root.Type.Elem()
	exec, _ := n.FieldByName("exec")
	if uintptr(find[[]reflect.Value](exec.Type.In(0).Elem(), "data")) != unsafe.Offsetof(Frame{}.slots) {
		panic("unsupported version of yaegi: its frames have changed")
	}
	return &nodeLayout{
		root.Offset, find[[]*node](n, "child"),
		find[*node](n, "start"), find[*node](n, "tnext"), find[*node](n, "fnext"),
		find[int](n, "findex"), find[[]reflect.Type](n, "types"), find[step](n, "exec"), find[func(*node)](n, "gen"),
	}
})

func (n *node) child(i int) *node {
	children := *layout().children.of(n)
	return children[(i+len(children))%len(children)]
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, c := range *layout().children.of(n) {
		c.walk(visit)
	}
}

// source returns the function as yaegi reads it, and the types that it names.
func (c *Code) source(body []instruction) (string, interp.Exports) {
	var text strings.Builder
	types := map[string]reflect.Value{}
	index := map[reflect.Type]int{}
	text.WriteString("package cell\nimport . \"types\"\nfunc F() {\n{\n")
	for i, s := range c.Slots {
		if _, seen := index[s.Type]; !seen {
			index[s.Type] = len(index)
			types[fmt.Sprint("T", index[s.Type])] = reflect.Zero(reflect.PointerTo(s.Type))
		}
		fmt.Fprintf(&text, "var v%d T%d\n", i, index[s.Type])
	}
	text.WriteString("{\n{}\n")
	for _, in := range body {
		text.WriteString(in.text + "\n")
	}
	text.WriteString("}\n}\n}\n")
	return text.String(), interp.Exports{"types/types": types}
}

// translate has yaegi compile the function. It returns the first step, the
// operation of each step, and the types of the slots that yaegi added.
func (c *Code) translate(instructions []instruction) (first step, origins map[unsafe.Pointer]*ir.Op, added []reflect.Type, err error) {
	text, types := c.source(instructions)
	yaegi := interp.New(interp.Options{Stdout: io.Discard, Stderr: io.Discard})
	if err := yaegi.Use(types); err != nil {
		return nil, nil, nil, err
	}
	program, err := yaegi.Compile(text)
	if err != nil {
		return nil, nil, nil, err
	}
	l := layout()
	function := (*(**node)(unsafe.Add(unsafe.Pointer(program), l.root))).child(-1)
	body := function.child(-1)
	block := body.child(0).child(-1)
	statements := (*l.children.of(block))[1:]
	for i, in := range instructions {
		patch(statements[i], in, *l.generate.of(block))
	}
	*l.start.of(body) = bypassNops(block)
	if _, err := yaegi.Execute(program); err != nil { // this only generates the closures
		return nil, nil, nil, err
	}
	origins = map[unsafe.Pointer]*ir.Op{}
	for i, statement := range statements {
		statement.walk(func(n *node) { origins[identity(*l.step.of(n))] = instructions[i].op })
	}
	return *l.step.of(*l.start.of(body)), origins, (*l.slotTypes.of(function))[len(c.Slots):], nil
}

func identity[F step | func(*node)](f F) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&f))
}

// patch fits a statement's nodes to its instruction.
func patch(statement *node, in instruction, nop func(*node)) {
	l := layout()
	switch {
	case in.step != nil:
		*l.generate.of(*l.start.of(statement)) = func(n *node) {
			var next step
			if following := *l.onTrue.of(n); following != nil {
				next = *l.step.of(following)
			}
			*l.step.of(n) = in.step(next)
		}
	case in.into != ir.None:
		*l.slot.of(statement.child(1)) = int(in.into)
		*l.generate.of(statement) = nop
	}
}

// bypassNops leads every edge of the graph past the nodes that do nothing, and
// returns the first node that does something. Every loop has one: its guard.
func bypassNops(block *node) *node {
	l := layout()
	nop := identity(*l.generate.of(block))
	skip := func(n *node) *node {
		for n != nil && n != block && identity(*l.generate.of(n)) == nop {
			n = *l.onTrue.of(n)
		}
		return n
	}
	block.walk(func(n *node) {
		if identity(*l.generate.of(n)) != nop {
			*l.onTrue.of(n), *l.onFalse.of(n) = skip(*l.onTrue.of(n)), skip(*l.onFalse.of(n))
		}
	})
	*l.onTrue.of(block) = nil // the block's own node is the function's end
	return skip(*l.start.of(block))
}
