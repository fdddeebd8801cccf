package host

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// Package stdlib tests most replacements through cells.

// runTask calls f in a new task with the given input, and waits for it to end.
func runTask(input io.Reader, f func()) {
	done := make(chan struct{})
	task.New(context.Background(), task.Env{Stdin: task.NewInput(input), MemoryLimit: 1 << 32}).Go(func() {
		defer close(done)
		f()
	})
	<-done
}

func TestBigOperationsInPieces(t *testing.T) {
	for _, base := range []int64{-12, -3, 0, 1, 2, 7} {
		for _, exponent := range []int64{-1, 0, 5, 300_000, 300_001} {
			x, y := big.NewInt(base), big.NewInt(exponent)
			if want := new(big.Int).Exp(x, y, nil); exp(x, x, y, nil).Cmp(want) != 0 {
				t.Errorf("%d to the %d is wrong", base, exponent)
			}
		}
	}
	for _, r := range [][2]int64{{1, 40_000}, {-40_001, -1}, {-1e9, 1e9}, {1e9, 1}, {0, 0}, {math.MaxInt64 - 9000, math.MaxInt64}} {
		if mulRange(new(big.Int), r[0], r[1]).Cmp(new(big.Int).MulRange(r[0], r[1])) != 0 {
			t.Errorf("the product over %v is wrong", r)
		}
	}
}

func TestLocksExclude(t *testing.T) {
	var m sync.Mutex
	var rw sync.RWMutex
	var group sync.WaitGroup
	var plain, written int
	for range 8 {
		goInGroup(&group, func() {
			for range 2000 {
				lock(&m)
				plain++
				unlock(&m)
				lock(&rw)
				written++
				unlock(&rw)
				lockReader(&rw)
				if written == 0 {
					t.Error("a write was lost")
				}
				unlockReader(&rw)
			}
		})
	}
	if waitForGroup(&group); plain != 16000 || written != 16000 {
		t.Errorf("counted %d and %d", plain, written)
	}
}

func TestHasReaders(t *testing.T) {
	var m sync.RWMutex
	free := hasReaders(&m)
	m.RLock()
	read := hasReaders(&m)
	m.RUnlock()
	m.Lock()
	defer m.Unlock()
	if free || !read || hasReaders(&m) {
		t.Error("sync.RWMutex has changed its count of readers")
	}
}

// BenchmarkScan compares our fmt.Scan with Go's on a file.
func BenchmarkScan(b *testing.B) {
	const count = 100_000
	text := strings.Repeat("123456789 ", count)
	scanAll := func(scan func(...any) (int, error)) {
		var n int
		for range count {
			if _, err := scan(&n); err != nil {
				b.Error(err)
			}
		}
	}
	b.Run("cell", func(b *testing.B) {
		scan := NewProcess(nil).Replace("fmt", "Scan", nil).(func(...any) (int, error))
		for b.Loop() {
			runTask(strings.NewReader(text), func() { scanAll(scan) })
		}
	})
	b.Run("compiled", func(b *testing.B) {
		name := b.TempDir() + "/input"
		task.Check(os.WriteFile(name, []byte(text), 0o644))
		for b.Loop() {
			f := task.Must(os.Open(name))
			scanAll(func(a ...any) (int, error) { return fmt.Fscan(f, a...) })
			task.Check(f.Close())
		}
	})
	b.Run("memory", func(b *testing.B) {
		for b.Loop() {
			r := strings.NewReader(text)
			scanAll(func(a ...any) (int, error) { return fmt.Fscan(r, a...) })
		}
	})
}
