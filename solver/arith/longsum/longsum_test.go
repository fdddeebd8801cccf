package longsum

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func planFor(t *testing.T, function string, n int64, shards, variant int) *Plan {
	p, err := NewPlan(function, big.NewInt(n), shards, variant)
	if err == nil {
		p, err = ParsePlan(p.Text())
	}
	if err != nil {
		t.Fatalf("%s(%d) in %d shards, variant %d: %v", function, n, shards, variant, err)
	}
	return p
}

func partsOf(t *testing.T, p *Plan) (parts [][]byte) {
	for shard := range p.Shards() {
		part, err := p.Compute(t.Context(), shard, Checkpoints{})
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, part)
	}
	return parts
}

func TestShardsAddUpUnderAnyPlan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 90 {
		function, n := []string{"H", "mertens", "totientSum"}[i%3], int64(i/3)
		if i >= 15 {
			n = random.Int64N(1e10 >> random.IntN(30))
		}
		p := planFor(t, function, n, 1+random.IntN(12), random.IntN(10))
		want, _ := Sum(t.Context(), function, big.NewInt(n))
		if got, err := p.Merge(partsOf(t, p)); err != nil || got.Cmp(want) != 0 {
			t.Fatalf("got %v, %v; want %v from\n%s", got, err, want, p.Text())
		}
	}
}

func TestStoppedSumResumesOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random, p := rand.New(rand.NewPCG(3, 4)), planFor(t, "H", 1e12, 1, 0)
	var saved []byte
	for run := 0; ; run++ {
		runtime.GOMAXPROCS(2 + random.IntN(4))
		ctx, cancel := context.WithCancel(t.Context())
		notice, saves := "", 1+random.IntN(3)
		part, err := p.Compute(ctx, 0, Checkpoints{Saved: saved, Notify: func(s string) { notice = s }, Save: func(checkpoint []byte) {
			if saved, saves = checkpoint, saves-1; saves == 0 {
				cancel()
			}
		}})
		cancel()
		if (run > 0) != strings.HasPrefix(notice, "resuming H(1e12)") {
			t.Fatalf("run %d says %q", run, notice)
		}
		if errors.Is(err, context.Canceled) {
			continue
		}
		if got, err := p.Merge([][]byte{part}); err != nil || got.String() != "202642367284809138396117" || run < 3 {
			t.Fatalf("got %v, %v after %d stops", got, err, run)
		}
		return
	}
}

func TestQuickSumSavesNothing(t *testing.T) {
	_, err := planFor(t, "H", 1e11, 1, 0).Compute(t.Context(), 0, Checkpoints{Every: time.Hour, Save: func([]byte) { t.Error("saved") }})
	if err != nil {
		t.Fatal(err)
	}
}

// damaged is the text with each byte changed in turn, and cut short at each byte.
func damaged(text []byte) (all [][]byte) {
	for i := range text {
		changed := slices.Clone(text)
		changed[i] ^= 1 << (i % 8)
		all = append(all, changed, text[:i])
	}
	return append(all, slices.Concat(text, text))
}

func TestDamageIsNeverTrusted(t *testing.T) {
	p := planFor(t, "totientSum", 1e6, 2, 0)
	parts := partsOf(t, p)
	for _, text := range damaged(p.Text()) {
		if _, err := ParsePlan(text); err == nil {
			t.Fatalf("took the plan %q", text)
		}
	}
	var checkpoint []byte
	if _, err := p.Compute(t.Context(), 1, Checkpoints{Save: func(c []byte) { checkpoint = c }}); err != nil {
		t.Fatal(err)
	}
	other := partsOf(t, planFor(t, "totientSum", 1e6, 2, 1))[1]
	for _, part := range append(damaged(parts[1]), parts[0], other, checkpoint) {
		if got, err := p.Merge([][]byte{parts[0], part}); err == nil || !strings.HasPrefix(err.Error(), "part 1: ") {
			t.Fatalf("got %v, %v from the part %q", got, err, part)
		}
	}
	for _, saved := range append(damaged(checkpoint), parts[1]) {
		notice := ""
		part, err := p.Compute(t.Context(), 1, Checkpoints{Saved: saved, Notify: func(s string) { notice = s }})
		if err != nil || !bytes.Equal(part, parts[1]) || !strings.HasPrefix(notice, "dropping") {
			t.Fatalf("got %q, %v and %q from the checkpoint %q", part, err, notice, saved)
		}
	}
}

func TestUnsoundPlansAreRefused(t *testing.T) {
	for want, change := range map[string]func(*planRecord){
		"each term once": func(r *planRecord) { r.Shards = r.Shards[1:] },
		"do not suit":    func(r *planRecord) { r.Near = 1 },
		"must be H":      func(r *planRecord) { r.Function = "primePi" },
	} {
		r := planFor(t, "H", 1e12, 3, 0).record
		change(&r)
		if _, err := ParsePlan(seal("plan", r)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOtherVersionsAreRefused(t *testing.T) {
	p := planFor(t, "H", 1e6, 1, 0)
	part := partsOf(t, p)[0]
	for _, other := range []string{"1", "3"} {
		relabel := func(text []byte, kind string) []byte {
			text = []byte("bezout sum " + kind + " " + other + "\n" + strings.Split(string(text), "\n")[1] + "\n")
			return append(text, checksum(text)...)
		}
		_, planErr := ParsePlan(relabel(p.Text(), "plan"))
		_, notice := p.start(0, relabel(part, "checkpoint"))
		if said := fmt.Sprintln(planErr, p.CheckPart(0, relabel(part, "part")), notice); strings.Count(said, "has version "+other) != 3 {
			t.Errorf("version %s: %s", other, said)
		}
	}
}

// The samples were written in version 2 of the formats, and must work for good.
func TestStoredSumIsFinished(t *testing.T) {
	read := func(name string) []byte {
		text, err := os.ReadFile("testdata/v2/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	p, err := ParsePlan(read("plan"))
	if err != nil {
		t.Fatal(err)
	}
	notice := ""
	part, _ := p.Compute(t.Context(), 1, Checkpoints{Saved: read("checkpoint-1"), Notify: func(s string) { notice = s }})
	got, err := p.Merge([][]byte{read("part-0"), part, read("part-2")})
	if err != nil || got.String() != "20264236728469798307335241" || !strings.HasPrefix(notice, "resuming shard 1 of H(1e13)") {
		t.Errorf("got %v, %v and %q", got, err, notice)
	}
}
