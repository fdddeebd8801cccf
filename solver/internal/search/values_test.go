package search

import (
	"slices"
	"testing"
)

func TestValuesKeepLargeCodesAndNeverForget(t *testing.T) {
	var v Values
	codes := []int{lost, tooLarge - 1, tooLarge, tooLarge + 1, 1 << 30}
	for i, code := range codes {
		v.set(pageSize-2+i, won)
		v.set(pageSize-2+i, code)
		v.set(pageSize-2+i, won)
	}
	for i, want := range codes {
		if got := v.at(pageSize - 2 + i); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestMexOfLargeValues(t *testing.T) {
	const n = tooLarge + 10
	q, options := grundyQuestion{new(Impartial)}, make([]int, n)
	for p := range options {
		options[p] = p
		q.values.set(p, lost+p)
	}
	if open, err := q.Settle(NewRun(t.Context(), ""), n, options, nil); open != nil || err != nil || q.values.at(n) != lost+n {
		t.Errorf("got the value %d, with %v open and the error %v", q.values.at(n)-lost, open, err)
	}
}

func TestPileTablesNumberEachPositionOnce(t *testing.T) {
	for piles := 1; piles <= 3; piles++ {
		table := NewPileTable(piles, nil)
		for i := range 5000 {
			pos := []int{i % 7 << 60, i / 7 * 701408733, i}[3-piles:]
			if i%2 == 0 {
				pos = []int{i % 7, i / 7 << 11, i * 419}[3-piles:]
			}
			if p := table.Number(pos...); !slices.Equal(table.Position(p), pos) || table.Number(pos...) != p {
				t.Fatalf("%v has the number %d, which is that of %v", pos, p, table.Position(p))
			}
		}
	}
}
