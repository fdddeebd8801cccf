package printable

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/show/steady"
)

type node struct {
	Shown  any
	hidden any
}

// mixture holds a number in every kind of place, among other values.
func mixture[N comparable](n N, pointer *node) []any {
	return []any{
		node{n, n}, &node{nil, n}, []node{{time.Second, n}, {pointer, time.Second}},
		node{[]byte("a"), [1][]N{{n, n}}}, map[int]node{2: {hidden: n}, 1: {hidden: (*node)(nil)}},
		node{hidden: map[N]any{n: node{1, n}}}, node{hidden: []any{n, nil, []byte("b"), []int(nil)}},
	}
}

func TestExactKeysPrintInOrder(t *testing.T) {
	n := func(f float64) exact.Int { return exact.FromFloat(f) }
	large := map[exact.Int]int{n(-1e30): 1, n(-1e19): 2, n(-1 << 63): 3, n(7): 4, n(1 << 64): 5, exact.Add(n(1<<64), n(1)): 6, n(1 << 65): 7}
	if got := regexp.MustCompile(`-?\d+:`).ReplaceAllString(Sprint(large), ""); got != "map[1 2 3 4 5 6 7]" {
		t.Errorf("got %s", Sprint(large))
	}
	fractions := map[[1]exact.Rat]bool{{exact.NewRat(n(1), n(2))}: true, {exact.NewRat(n(1), n(3))}: true, {exact.NewRat(n(2), n(5))}: true}
	if got := Sprintf("%T %v", fractions, fractions); got != "map[[1]exact.Rat]bool map[[1/3]:true [2/5]:true [1/2]:true]" {
		t.Errorf("got %s", got)
	}
}

func TestHiddenIntsPrintAsInts(t *testing.T) {
	pointer := new(node)
	want, got := mixture(-42, pointer), printable(mixture(exact.FromInt(-42), pointer))
	for _, format := range []string{"%v", "%+v", "%d", "%x", "%5v"} {
		for i := range want {
			if got, want := fmt.Sprintf(format, got[i]), fmt.Sprintf(format, want[i]); got != want {
				t.Errorf("%s gives %s, want %s", format, got, want)
			}
		}
	}
	if got := fmt.Sprintf("%T", printableBy("%T", []any{node{hidden: exact.Int{}}})...); got != "printable.node" {
		t.Errorf("%%T gives %s", got)
	}
}

type (
	tree     map[string]tree
	nest     []nest
	selfMade []selfMade
)

func (selfMade) String() string { return "fine" }

func refusal(v any) (message string) {
	defer func() {
		if failure := recover(); failure != nil {
			message = fmt.Sprint(failure)
		}
	}()
	printable([]any{v})
	return ""
}

func TestEndlessValuesAreRefused(t *testing.T) {
	loop := tree{}
	loop["a"] = tree{"b": tree{"c": loop}}
	list := []any{1, nil}
	list[1] = node{hidden: list}
	for _, v := range []any{loop, &loop, list, node{Shown: [][]any{{}, {list}}}} {
		if got := refusal(v); !strings.Contains(got, "contains itself") {
			t.Errorf("%T: %q", v, got)
		}
	}
	var deep nest
	for range steady.MaxDepth + 1 {
		deep = nest{deep}
	}
	if got := refusal(deep); !strings.Contains(got, "nested") {
		t.Errorf("deep: %q", got)
	}

	shared, stringer, ring := nest{nil}, selfMade{nil}, &node{}
	stringer[0], ring.Shown = stringer, ring
	prefix := nest{nil, nil}
	prefix[1] = prefix[:1]
	for _, v := range []any{nest{shared, shared, {shared}}, prefix, stringer, ring, (*node)(nil), nil, deep[0][0][0]} {
		if got := refusal(v); got != "" {
			t.Errorf("%T: %q", v, got)
		}
	}
}
