package jit

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// Inlined code usually tests that its function has not been declared again, and else makes the call.
// An object that passes through such a call must be allocated. But nothing is declared while the
// foreground goroutine runs. So a unit may trust definitions: it tests once, on entry, that they
// stand and that this is that goroutine. If not, it hands the call to another variant of itself.

// A recipe makes the variants of a unit.
type recipe struct {
	code *vm.Code
	// signature is that of a call. The unit's parameters are those, and then extra.
	signature *ssa.Signature
	extra     []ssa.Place
	translate func(u *unit, args []*ssa.Value)

	cautious func() *variant
	latest   atomic.Pointer[variant]
}

type variant struct {
	*vm.Compiled
	trusted []*vm.Code
}

// compile makes the first variant.
func (r *recipe) compile(mayTrust bool) *vm.Compiled {
	r.cautious = sync.OnceValue(func() *variant { return r.laterVariant(false) })
	r.latest.Store(r.newVariant(mayTrust))
	return r.latest.Load().Compiled
}

func (r *recipe) newVariant(mayTrust bool) *variant {
	signature := *r.signature
	signature.Params = slices.Concat(signature.Params, r.extra)
	for trusted := []*vm.Code(nil); ; {
		u := newUnit(r.code, signature)
		args := u.Params()
		if u.trusted = trusted; trusted != nil {
			r.checkTrust(u, args)
		}
		if r.translate(u, args); !mayTrust || u.worthTrusting == nil {
			return &variant{u.finish(), trusted}
		}
		trusted = append(trusted, u.worthTrusting...)
	}
}

func (r *recipe) checkTrust(u *unit, args []*ssa.Value) {
	broken, sound := u.NewBlock(), u.NewBlock()
	foreground := u.Load(ssa.Scalar, machine.Word, u.pointer(unsafe.Pointer(&r.code.Runtime.Foreground)), 0)
	u.jumpIf(machine.NotEqual, foreground, u.Goroutine(), broken)
	for _, code := range u.trusted {
		u.jumpIfReplaced(code, broken)
	}
	u.Jump(sound)

	broken.Cold = true
	u.Start(broken)
	closure := u.null()
	if i := slices.Index(r.extra, ssa.ClosurePlace); i >= 0 {
		closure = args[len(r.signature.Params)+i]
	}
	other := u.newFunction(r.code, nil).callGo((*recipe).soundVariant, u.pointer(unsafe.Pointer(r)))
	body := u.With(machine.Add, other[0], int64(arch.EntryBytes))
	results := u.Call(&ssa.Callee{Signature: r.signature, Direct: true}, append(words(closure, body), args[:len(r.signature.Params)]...)...)
	u.KeepAlive(other)
	u.Return(results)
	u.Start(sound)
}

func (u *unit) jumpIfReplaced(code *vm.Code, target *ssa.Block) {
	u.jumpIf(machine.NotEqual, u.Load(ssa.Scalar, machine.Uint32, u.pointer(unsafe.Pointer(&code.Replaced)), 0), u.Int(0), target)
}

// soundVariant returns one that the calling goroutine may run.
func (r *recipe) soundVariant() vm.Compiled {
	if !r.code.Runtime.InForeground() {
		return *r.cautious().Compiled
	}
	latest := r.latest.Load()
	if slices.ContainsFunc(latest.trusted, func(code *vm.Code) bool { return code.Replaced.Load() != 0 }) {
		latest = r.laterVariant(true)
		r.latest.Store(latest)
	}
	return *latest.Compiled
}

// laterVariant fails the cell if it cannot compile, as the interpreter cannot take over a call that has begun.
func (r *recipe) laterVariant(mayTrust bool) (made *variant) {
	if err := catch(func() { made = r.newVariant(mayTrust) }); err != nil {
		task.Abort(vm.InternalError{Cause: err})
	}
	return made
}
