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
	m.key = m.short[:0]
	if err := t.ask(m); err != nil {
		return nil, err
	}
	if m.inParts {
		t.keys.numberAll(m.key, m.list[len(list):])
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
	inParts bool  // key holds all parts' keys, and list where each ends, until the rule is done
	key     []byte
	short   [192]byte // is enough for most
}

// From sets *position, which is zero, to the position whose moves are wanted.
func (m *Moves) From(position any) { m.table.Load(m.from, position) }

// Add keeps the move to *position.
func (m *Moves) Add(position any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.admit(m.bytes())
	if m.key = m.key[:0]; m.ignored > 0 || !m.encode(reflect.ValueOf(position).Elem()) {
		m.ignored++
		return
	}
	p := m.table.keys.Number(m.key)
	if m.list = append(room(m.list, 1), p); m.cutoff.Lost(p) {
		m.ignored = 1
	}
}

// AddParts keeps the move that leaves the slice of positions *parts, and then end,
// which is negative. A rule that calls it must not call Add.
func (m *Moves) AddParts(parts any, end int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.admit(m.bytes())
	slice := reflect.ValueOf(parts).Elem()
	m.inParts, m.list = true, room(m.list, slice.Len()+1)
	for i := 0; i < slice.Len() && m.encode(slice.Index(i)); i++ {
		m.list = append(m.list, len(m.key))
	}
	m.list = append(m.list, end)
}

// bytes counts the ignored moves too, so that an endless rule is always stopped.
func (m *Moves) bytes() int64 {
	return m.table.Bytes() + 3*(int64(len(m.key))+8*(int64(len(m.list))+m.ignored))
}

// encode appends to key, and reports whether it could.
func (m *Moves) encode(position reflect.Value) bool {
	key, err := m.table.codec.encode(m.key, position, 0)
	if m.key = key; err != nil {
		m.err = cmp.Or(m.err, err)
	}
	return err == nil
}
