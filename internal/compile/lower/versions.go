package lower

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A run-time type cannot gain methods, so a cell that adds one makes a new
// version of the type. Variables just take the new version, having the same
// layout. But an interface holds its value's type, and has to be rewritten.

// A typeHistory knows which run-time types are versions of one another: those of one shape.
type typeHistory struct {
	shapes map[reflect.Type]string
	latest map[string]reflect.Type
	// met holds the types that the unit being lowered has asked for.
	met []reflect.Type
}

func (l *typeHistory) has(shape string) bool { return l.latest[shape] != nil }

func (l *typeHistory) meet(shape string, t reflect.Type) {
	if l.shapes == nil {
		l.shapes, l.latest = map[reflect.Type]string{}, map[string]reflect.Type{}
	}
	l.shapes[t] = shape
	l.met = append(l.met, t)
}

// advance makes the given types the latest, and reports whether that outdates any.
func (l *typeHistory) advance(met []reflect.Type, versions *rtype.Versions) (outdated bool) {
	for _, t := range met {
		shape := l.shapes[t]
		outdated = outdated || l.has(shape) && l.latest[shape] != t
		l.latest[shape] = t
	}
	if outdated {
		latest := map[reflect.Type]reflect.Type{}
		for t, shape := range l.shapes {
			if l.has(shape) && l.latest[shape] != t {
				latest[t], latest[l.latest[shape]] = l.latest[shape], l.latest[shape]
			}
		}
		versions.Set(latest)
	}
	return outdated
}

// migrate rewrites the interfaces that the variables lead to.
func (p *Program) migrate() {
	m := migration{versions: &p.runtime.Versions, seen: map[region]bool{}, holds: map[reflect.Type]bool{}}
	for _, shapes := range p.variables {
		for storage := range maps.Values(shapes) {
			m.reach(storage.Type(), storage.Addr().UnsafePointer(), 1)
		}
	}
	for len(m.queue) > 0 {
		r := m.queue[len(m.queue)-1]
		m.queue = m.queue[:len(m.queue)-1]
		m.rewriteAll(r)
	}
}

// A region is some values in a row.
type region struct {
	typ   reflect.Type
	addr  unsafe.Pointer
	count int
}

type migration struct {
	versions *rtype.Versions
	queue    []region
	seen     map[region]bool
	holds    map[reflect.Type]bool
}

func (m *migration) reach(t reflect.Type, addr unsafe.Pointer, count int) {
	if r := (region{m.versions.Latest(t), addr, count}); addr != nil && m.mayHoldInterface(r.typ) && !m.seen[r] {
		m.seen[r] = true
		m.queue = append(m.queue, r)
	}
}

// passivePackages have types that only their holders touch; "" is that of unnamed types.
var passivePackages = []string{"", "main", "container/list", "container/ring", "context", "errors", "fmt", "sync/atomic"}

var syncMapType = reflect.TypeFor[sync.Map]()

func (m *migration) mayHoldInterface(t reflect.Type) bool {
	if holds, ok := m.holds[t]; ok {
		return holds
	}
	m.holds[t] = true // of a recursive type, while its parts are looked at
	holds := t.Kind() == reflect.Interface || t.Kind() == reflect.Func
	switch path := t.PkgPath(); {
	case t == syncMapType:
		holds = true
	case !slices.Contains(passivePackages, path): // other goroutines may be using it
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			holds = holds || m.mayHoldInterface(f.Type)
		}
	case t.Kind() == reflect.Map && t.Key().PkgPath() == "context": // its children, which it guards with a lock
	case t.Kind() == reflect.Map:
		holds = m.mayHoldInterface(t.Key()) || m.mayHoldInterface(t.Elem())
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		holds = m.mayHoldInterface(t.Elem())
	}
	m.holds[t] = holds
	return holds
}

func (m *migration) rewriteAll(r region) (changed bool) {
	for i := range uintptr(r.count) {
		changed = m.rewrite(r.typ, unsafe.Add(r.addr, i*r.typ.Size())) || changed
	}
	return changed
}

// rewrite updates one value, and queues those that it points to.
func (m *migration) rewrite(t reflect.Type, addr unsafe.Pointer) (changed bool) {
	if !m.mayHoldInterface(t) {
		return false
	} else if t == syncMapType {
		m.rewriteSyncMap((*sync.Map)(addr))
		return false
	}
	switch v := rtype.At(t, addr).Value(); t.Kind() {
	case reflect.Pointer:
		m.reach(t.Elem(), v.UnsafePointer(), 1)
	case reflect.Slice:
		m.reach(t.Elem(), v.UnsafePointer(), v.Cap())
	case reflect.Array:
		return m.rewriteAll(region{t.Elem(), addr, t.Len()})
	case reflect.Struct:
		for f := range t.Fields() {
			changed = m.rewrite(f.Type, unsafe.Add(addr, f.Offset)) || changed
		}
	case reflect.Map:
		m.rewriteMap(v)
	case reflect.Func:
		if !v.IsNil() {
			vm.VisitCaptured(*(*unsafe.Pointer)(addr), func(t reflect.Type, variable unsafe.Pointer) { m.reach(t, variable, 1) })
		}
	case reflect.Interface:
		if v.IsNil() {
			return false
		}
		words, dynamic := (*rtype.Words)(addr), m.versions.Latest(v.Elem().Type())
		if table := rtype.Table(t, rtype.Descriptor(dynamic)); table != nil && table != words.Table {
			words.Table, changed = table, true
		}
		if rtype.IsDirect(dynamic) {
			m.rewrite(dynamic, unsafe.Pointer(&words.Data))
		} else {
			m.reach(dynamic, words.Data, 1)
		}
	}
	return changed
}

func (m *migration) rewriteMap(table reflect.Value) {
	t, r := table.Type(), region{table.Type(), table.UnsafePointer(), -1}
	if m.seen[r] {
		return
	}
	m.seen[r] = true
	for _, oldKey := range table.MapKeys() {
		old := table.MapIndex(oldKey)
		if !old.IsValid() { // NaN
			continue
		}
		key, elem := reflect.New(t.Key()), reflect.New(t.Elem())
		key.Elem().Set(oldKey)
		elem.Elem().Set(old)
		if keyChanged := m.rewrite(t.Key(), key.UnsafePointer()); m.rewrite(t.Elem(), elem.UnsafePointer()) || keyChanged {
			table.SetMapIndex(oldKey, reflect.Value{})
			table.SetMapIndex(key.Elem(), elem.Elem())
		}
	}
}

func (m *migration) rewriteSyncMap(table *sync.Map) {
	t := reflect.TypeFor[any]()
	for oldKey, old := range table.Range {
		key, elem := oldKey, old
		if keyChanged := m.rewrite(t, unsafe.Pointer(&key)); m.rewrite(t, unsafe.Pointer(&elem)) || keyChanged {
			table.Delete(oldKey)
			table.Store(key, elem)
		}
	}
}
