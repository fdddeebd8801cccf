package ssa

import (
	"slices"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

// dissolveObjects is scalar replacement: the fields of an object become variables, if its address is only
// loaded from and stored to, at fixed offsets. That shows what each load gives, which settles
// guesses and frees more objects: first a closure, and then the variables that it has captured.
func (b *Builder) dissolveObjects() {
	for b.f.settleBranches() || b.replaceObjects() || b.f.dropGuesses() {
		b.f.prune()
	}
}

// decide makes a block with two successors jump to one of them.
func (b *Block) decide(first bool) {
	taken, other := b.Succs[0], b.Succs[1]
	if !first {
		taken, other = other, taken
	}
	other.removePred(b)
	b.Exit, b.Succs, b.Operands = Jump, []*Block{taken}, nil
}

// outcome returns whether a comparison holds, if that is known.
func outcome(c machine.Cond, x, y *Value) (holds, known bool) {
	switch {
	case x.Op == Const && y.Op == Const && !c.IsFloat():
		return c.Holds(x.N, y.N), true
	case x.isObject && y.IsConst(0) && c <= machine.NotEqual:
		return c == machine.NotEqual, true
	}
	return false, false
}

// settleBranches takes out the tests whose outcome is known. It reports whether any was a block's exit.
func (f *Func) settleBranches() (changed bool) {
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool {
			if v.Op != Trap {
				return false
			}
			holds, known := outcome(v.Cond, v.Args[0], v.Args[1])
			return known && !holds
		})
		var holds, known bool
		switch b.Exit {
		case Branch:
			holds, known = outcome(b.Cond, b.Operands[0], b.Operands[1])
		case Guess:
			holds, known = b.Operands[0] == b.guessed, b.Operands[0].isObject || b.Operands[0].Op == Const
		}
		if known {
			b.decide(holds)
			changed = true
		}
	}
	return changed
}

func (f *Func) dropGuesses() (changed bool) {
	for _, b := range f.Blocks {
		if b.Exit == Guess {
			b.decide(false)
			changed = true
		}
	}
	return changed
}

// fieldAt returns the place at an offset from p. Its object may be any value.
func fieldAt(p *Value, offset int64) field {
	for p.Op == Address && len(p.Args) == 1 {
		p, offset = p.Args[0], offset+p.N
	}
	return field{p, offset}
}

// accessed returns the field that v loads or stores, if v does that with no index.
func accessed(v *Value) (field, bool) {
	if v.Op == Load && len(v.Args) == 1 || v.Op == Store && len(v.Args) == 2 {
		return fieldAt(v.Args[len(v.Args)-1], v.N), true
	}
	return field{}, false
}

// readies returns the object that v keeps alive or completes, which is needless once that is gone, or nil.
func readies(v *Value) *Value {
	switch {
	case v.Op == KeepAlive && v.N == 0:
		return fieldAt(v.Args[0], 0).object
	case v.Op == Call && v.Callee.Completes:
		return v.Args[1]
	}
	return nil
}

// A scalar is a field that can become a variable. Its class is that of its loads, or Effect if it has none.
type scalar struct {
	offset, bytes int64
	class         Class
	variable      Variable
}

// mostScalars bounds the fields of an object that is replaced.
const mostScalars = 32

// withAccess returns an object's scalars after one more load or store, or false if it cannot be replaced.
func withAccess(scalars []scalar, offset int64, v *Value) ([]scalar, bool) {
	bytes := int64(v.Width.Bytes())
	for i := range scalars {
		if s := &scalars[i]; s.offset < offset+bytes && offset < s.offset+s.bytes {
			if s.class == Effect {
				s.class = v.Class
			}
			return scalars, s.offset == offset && s.bytes == bytes && (v.Op == Store || s.class == v.Class)
		}
	}
	return append(scalars, scalar{offset: offset, bytes: bytes, class: v.Class}), len(scalars) < mostScalars
}

// replaceable returns the scalars of each object that can be replaced.
func (f *Func) replaceable() map[*Value][]scalar {
	objects := map[*Value][]scalar{}
	var escaped []*Value
	escape := func(args []*Value) {
		for _, x := range args {
			if object := fieldAt(x, 0).object; object.isObject {
				escaped = append(escaped, object)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			escape(phi.Args)
		}
		for _, v := range b.Values {
			at, isAccess := accessed(v)
			switch {
			case isAccess && at.object.isObject:
				var fits bool
				if objects[at.object], fits = withAccess(objects[at.object], at.offset, v); !fits {
					escaped = append(escaped, at.object)
				}
				escape(v.Args[:len(v.Args)-1])
			case readies(v) == nil && (v.Op != Address || len(v.Args) > 1):
				escape(v.Args)
			}
		}
		escape(b.Operands)
	}
	for _, object := range escaped {
		delete(objects, object)
	}
	return objects
}

// replaceObjects reports whether there was any to replace.
func (b *Builder) replaceObjects() bool {
	objects := b.f.replaceable()
	if len(objects) == 0 {
		return false
	}
	clear(b.known) // it has values that are gone, or come later
	for _, block := range b.f.Blocks {
		values := block.Values
		b.Block, block.Values = block, make([]*Value, 0, len(values))
		for _, v := range values {
			at, _ := accessed(v)
			switch {
			case objects[v] != nil:
				block.Values = block.Values[:len(block.Values)-1] // its call
				b.startScalars(objects[v])
			case objects[at.object] != nil:
				scalars := objects[at.object]
				s := scalars[slices.IndexFunc(scalars, func(s scalar) bool { return s.offset == at.offset })]
				if v.Op == Load {
					v.replacement = b.Extend(v.Width, b.Read(s.variable))
				} else if resolve(v.Args); s.class != Effect {
					b.Write(s.variable, v.Args[0])
				}
			case objects[readies(v)] == nil:
				block.Values = append(block.Values, v)
			}
		}
	}
	b.completePhis()
	return true
}

func (b *Builder) startScalars(scalars []scalar) {
	for i := range scalars {
		if s := &scalars[i]; s.class != Effect {
			s.variable = b.NewVariable(s.class, nil)
			b.Write(s.variable, b.Const(s.class, 0))
		}
	}
}
