package search

import (
	"cmp"
	"fmt"
	"reflect"
)

// A Table numbers positions of any one type. They pass in and out through
// pointers, so that generic callers need no more than a line for each method.
type Table struct {
	keys  Keys
	codec codec
	blank reflect.Type
	rule  func(m *Moves)
}

// NewTable returns the table of a game whose positions have the type that
// pointer, which may be nil, points to.
func NewTable(pointer any, rule func(m *Moves)) *Table {
	return &Table{blank: reflect.TypeOf(pointer).Elem(), rule: rule}
}

// Number returns the number of *position.
func (t *Table) Number(position any) (int, error) {
	key, err := t.codec.encode(nil, reflect.ValueOf(position).Elem(), 0)
	if err != nil {
		return 0, err
	}
	return t.keys.Number(key), nil
}

// Load sets *position, which is zero, to a new copy of position p.
func (t *Table) Load(p int, position any) {
	d := decoder{&t.codec, t.keys.Key(p)}
	d.decode(reflect.ValueOf(position).Elem())
}

// Options asks the rule.
func (t *Table) Options(r *Run, p int, list []int, cutoff *Values) ([]int, error) {
	m := &Moves{ruleCall: ruleCall{run: r}, table: t, from: p, list: list, cutoff: cutoff}
	m.key = m.short[:]
	if err := t.ask(m); err != nil {
		return nil, err
	}
	return m.list, nil
}

func (t *Table) ask(m *Moves) (err error) {
	defer m.finish(t, m.from, &err)
	t.rule(m)
	return nil
}

// Sort puts small positions last, so far as their keys tell.
func (t *Table) Sort(positions []int) { t.keys.Sort(positions) }

// Bytes is the size of the table.
func (t *Table) Bytes() int64 { return t.keys.Bytes() }

// Describe writes a position for a message.
func (t *Table) Describe(p int) string {
	const most = 200
	position := reflect.New(t.blank)
	t.Load(p, position.Interface())
	format := "%+v"
	if t.blank.Kind() == reflect.String {
		format = "%q"
	}
	text := []rune(fmt.Sprintf(format, position.Elem().Interface()))
	if len(text) > most {
		return string(text[:most]) + "…"
	}
	return string(text)
}

// Moves receives the moves of one call of a rule, from any goroutine.
type Moves struct {
	ruleCall
	table   *Table
	from    int
	list    []int
	cutoff  *Values
	ignored int64 // the calls since the list was cut off, and the one that did it
	key     []byte
	short   [48]byte // holds most keys
}

// From sets *position, which is zero, to the position whose moves are wanted.
func (m *Moves) From(position any) { m.table.Load(m.from, position) }

// Add keeps the move to *position.
func (m *Moves) Add(position any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.admit(m.bytes()); m.ignored > 0 {
		m.ignored++
	} else if m.add(reflect.ValueOf(position).Elem()); m.err == nil && m.cutoff.Lost(m.list[len(m.list)-1]) {
		m.ignored = 1
	}
}

// AddParts keeps the move that leaves the slice of positions *parts, and then end, which is negative.
func (m *Moves) AddParts(parts any, end int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.admit(m.bytes())
	slice := reflect.ValueOf(parts).Elem()
	for i := range slice.Len() {
		m.add(slice.Index(i))
	}
	m.list = append(room(m.list, 1), end)
}

// bytes counts the ignored moves too, so that an endless rule is always stopped.
func (m *Moves) bytes() int64 { return m.table.Bytes() + 3*8*(int64(len(m.list))+m.ignored) }

func (m *Moves) add(position reflect.Value) {
	key, err := m.table.codec.encode(m.key[:0], position, 0)
	if err != nil {
		m.err, m.ignored = cmp.Or(m.err, err), m.ignored+1
		return
	}
	m.key, m.list = key, append(room(m.list, 1), m.table.keys.Number(key))
}
