package ssa

// While a function is being built, a value that has come through a loop or through memory
// cannot yet be known for certain. It can be guessed, and Finish then proves or drops the guess.

// A field is a place in an object.
type field struct {
	object *Value
	offset int64
}

// IsObject reports whether v is the address of new memory.
func (v *Value) IsObject() bool { return v.isObject }

// Origin returns the object or the constant that the pointer v probably is, or else some other value.
func (b *Builder) Origin(v *Value) *Value {
	switch {
	case v.Op == Phi && len(v.Args) == 0 && len(v.Block.Preds) > 0: // most variables stay as they enter a loop
		return b.Origin(b.read(v.variable, v.Block.Preds[0]))
	case v.Op == Load && len(v.Args) == 1 && b.stored != nil:
		if x := b.stored[field{b.Origin(v.Args[0]), v.N}]; x != nil {
			return x
		}
	}
	return v
}

func (b *Builder) noteStore(store *Value) {
	if object := b.Origin(store.Args[1]); object.isObject && len(store.Args) == 2 {
		if b.stored == nil {
			b.stored = map[field]*Value{}
		}
		b.stored[field{object, store.N}] = b.Origin(store.Args[0])
	}
}

// Guess ends the block. It goes to yes if Finish can prove that x is origin, and else to no.
func (b *Builder) Guess(x, origin *Value, yes, no *Block) {
	b.Block.Operands, b.Block.guessed, b.speculative = []*Value{x}, origin, true
	b.end(Guess, yes, no)
}
