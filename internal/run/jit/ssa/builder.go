package ssa

import (
	"slices"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

// A Builder makes a Func from code that assigns to variables. It places phis as in Braun
// and others, "Simple and Efficient Construction of Static Single Assignment Form", 2013.
type Builder struct {
	// Block is where values are added.
	Block *Block

	f         *Func
	variables []variable
	constants map[constant]*Value
	known     map[expression]*Value

	values      Slab[Value]
	blocks      Slab[Block]
	lists       Slab[*Value]
	definitions definitions

	// incomplete has the phis at the heads of loops, which get their arguments last.
	incomplete []*Value
	// stored has the latest pointer that was stored in each field of an object, for Origin.
	stored map[field]*Value
	// speculative is set once there is an object or a Guess.
	speculative bool
}

// A Variable can be assigned to, unlike a Value.
type Variable int32

type variable struct {
	class Class
	// initial, if set, adds to the first block the value that it starts with.
	initial func() *Value
}

type constant struct {
	class Class
	n     int64
}

// NewBuilder starts a function at its first block.
func NewBuilder(signature Signature) *Builder {
	b := &Builder{
		f: &Func{Signature: signature}, definitions: definitions{entries: make([]definition, 128)},
		constants: map[constant]*Value{}, known: make(map[expression]*Value, 128),
	}
	b.Start(b.NewBlock())
	return b
}

// List returns room for n values.
func (b *Builder) List(n int) []*Value { return b.lists.Take(n) }

// Size is the number of values so far.
func (b *Builder) Size() int { return b.f.Values }

func (b *Builder) newValue(op Op, class Class, args ...*Value) *Value {
	v := b.values.New()
	v.Op, v.Class, v.ID, v.Args = op, class, int32(b.f.Values), append(v.room[:0], args...)
	b.f.Values++
	return v
}

// add appends a value to the present block.
func (b *Builder) add(op Op, class Class, args ...*Value) *Value {
	v := b.newValue(op, class, args...)
	v.Block, b.Block.Values = b.Block, append(withRoom(b.Block.Values, &b.lists), v)
	return v
}

// NewArea returns memory in the frame. It may be made larger until the function is finished.
func (b *Builder) NewArea(bytes int, pointers bool) (*Area, *Value) {
	address := b.newValue(AreaAddress, Pointer)
	address.Area = &Area{bytes, pointers}
	b.f.Areas = append(b.f.Areas, address.Area)
	return address.Area, address
}

// Note makes area the one that stack.Noted finds.
func (b *Builder) Note(area *Area) { b.f.Noted = area }

// NewBlock returns a block that is still to be started.
func (b *Builder) NewBlock() *Block {
	block := b.blocks.New()
	block.Preds, block.Succs = block.room[:0:2], block.room[2:2]
	return block
}

// Start goes on in block, all of whose predecessors have ended.
func (b *Builder) Start(block *Block) {
	block.Index = len(b.f.Blocks)
	b.Block, b.f.Blocks = block, append(b.f.Blocks, block)
	if block.loop || len(block.Preds) == 0 {
		return
	}
	block.dominator = block.Preds[0]
	for _, other := range block.Preds[1:] {
		for block.dominator != other && block.dominator != nil && other != nil {
			if block.dominator.Index > other.Index {
				block.dominator = block.dominator.dominator
			} else {
				other = other.dominator
			}
		}
		if other == nil {
			block.dominator = nil
		}
	}
}

// StartLoop is Start for a block that later ones may jump to.
func (b *Builder) StartLoop(block *Block) {
	block.loop = true
	b.Start(block)
}

func (b *Builder) end(exit Exit, succs ...*Block) {
	b.Block.Exit, b.Block.Succs = exit, append(b.Block.Succs, succs...)
	for _, succ := range succs {
		succ.Preds = append(succ.Preds, b.Block)
	}
	b.Block = nil
}

// Jump ends the block, if one has been started.
func (b *Builder) Jump(to *Block) {
	if b.Block != nil {
		b.end(Jump, to)
	}
}

// Branch ends the block. Yes and no must differ.
func (b *Builder) Branch(c machine.Cond, x, y *Value, yes, no *Block) {
	if c, x, y = comparison(c, x, y); c <= machine.NotEqual && y.IsConst(0) {
		x = b.lowBits(x)
	}
	switch {
	case x.Op != Const || y.Op != Const || c.IsFloat():
		b.Block.Cond, b.Block.Operands = c, append(b.lists.Take(2)[:0], x, y)
		b.end(Branch, yes, no)
	case c.Holds(x.N, y.N):
		b.Jump(yes)
	default:
		b.Jump(no)
	}
}

// Return ends the block.
func (b *Builder) Return(results []*Value) {
	b.Block.Operands = results
	b.end(Return)
}

// NewVariable returns a variable that starts as zero, or else as initial says.
func (b *Builder) NewVariable(class Class, initial func() *Value) Variable {
	b.variables = append(b.variables, variable{class: class, initial: initial})
	return Variable(len(b.variables) - 1)
}

// Write assigns to a variable.
func (b *Builder) Write(name Variable, x *Value) {
	b.definitions.set(name, b.Block, b.As(b.variables[name].class, x))
}

// Read returns the value of a variable.
func (b *Builder) Read(name Variable) *Value { return b.read(name, b.Block) }

func (b *Builder) read(name Variable, block *Block) *Value {
	v := &b.variables[name]
	for ; ; block = block.Preds[0] {
		if x := b.definitions.find(name, block); x != nil {
			return x
		} else if block.loop || len(block.Preds) != 1 {
			break
		}
	}
	var x *Value
	switch {
	case block.loop:
		x = b.phi(block, name)
		b.incomplete = append(b.incomplete, x)
	case len(block.Preds) > 0:
		x = b.merge(name, block)
	case block.Index == 0 && v.initial != nil:
		class, initial, present := v.class, v.initial, b.Block
		b.Block = block
		x = b.As(class, initial())
		b.Block = present
	default:
		x = b.Const(v.class, 0)
	}
	b.definitions.set(name, block, x)
	return x
}

func (b *Builder) phi(block *Block, name Variable) *Value {
	phi := b.newValue(Phi, b.variables[name].class)
	phi.Block, phi.variable, block.Phis = block, name, append(withRoom(block.Phis, &b.lists), phi)
	return phi
}

// merge returns a variable's value at the start of a block that is not a loop's head. It cannot
// come round to that block again, as it stops at every head.
func (b *Builder) merge(name Variable, block *Block) *Value {
	args := make([]*Value, 0, 4)
	for _, pred := range block.Preds {
		args = append(args, b.read(name, pred))
	}
	if !slices.ContainsFunc(args, func(x *Value) bool { return x != args[0] }) {
		return args[0]
	}
	phi := b.phi(block, name)
	phi.Args = append(phi.Args, args...)
	return phi
}

func (b *Builder) completePhis() {
	for i := 0; i < len(b.incomplete); i++ {
		phi := b.incomplete[i]
		for _, pred := range phi.Block.Preds {
			phi.Args = append(phi.Args, b.read(phi.variable, pred))
		}
	}
	b.incomplete = b.incomplete[:0]
}

// Finish simplifies the function and returns it.
func (b *Builder) Finish() *Func {
	b.completePhis()
	b.simplify()
	return b.f
}
