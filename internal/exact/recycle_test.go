package exact

import "testing"

func TestARecyclerStopsAllocating(t *testing.T) {
	var r Recycler
	x, y := Pow(FromInt(3), FromInt(50_000)), Pow(FromInt(5), FromInt(30_000))
	a, b := x, y
	if n := testing.AllocsPerRun(200, func() {
		r.Keep(a)
		r.Keep(b)
		r.Reclaim()
		a, b = b, r.Sub(r.Add(a, b), Neg(a))
	}); n != 0 {
		t.Errorf("%v allocations a step", n)
	}
	for range 201 {
		x, y = y, Add(Add(x, y), x)
	}
	if a != x || b != y {
		t.Error("the results differ")
	}
}
