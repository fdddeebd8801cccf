// Bench times H beside the textbook C++ program, and prints the ratios.
//
//	go run ./internal/cmd/bench [-max 16] [-textbook 13] [-runs 5]
//
// It builds repl twice, as usual and with the portable kernels, and the baseline
// with $CXX or g++. Every figure is of a whole process, start-up included, and is
// the best of several runs in which the programs take turns. With the defaults it
// takes about two minutes and 1 GB, and it wants an idle machine.
//
//	go run ./internal/cmd/bench -primes [-runs 5]
//
// That times the prime counts, multiplicative sums and factoring instead. It also
// needs primecount and gp on the PATH.
//
//	go run ./internal/cmd/bench -shards 64 [-max 16]
//
// That times the largest H in shards beside one run, three times over, and the saving
// of its checkpoints. It takes about two minutes.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
)

type options struct {
	largest, textbook int // powers of ten
	runs, shards      int
	primes            bool
}

func main() {
	var o options
	flag.IntVar(&o.largest, "max", 16, "time H up to this power of ten")
	flag.IntVar(&o.textbook, "textbook", 13, "time the textbook program up to this power of ten")
	flag.IntVar(&o.runs, "runs", 5, "runs of each program, or fewer if it is slow")
	flag.BoolVar(&o.primes, "primes", false, "time primes, multiplicative sums and factoring, and not H")
	flag.IntVar(&o.shards, "shards", 0, "time the largest H in this many shards, and no other")
	flag.Parse()
	if flag.NArg() > 0 || o.largest < smallest || o.runs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := bench(o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func bench(o options) error {
	dir, err := os.MkdirTemp("", "bezout-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if o.primes {
		return benchPrimes(os.Stdout, dir, o.runs)
	}
	if o.shards > 0 {
		return benchShards(os.Stdout, dir, o.largest, o.shards, min(o.runs, 3))
	}
	p, err := build(dir, runtime.GOMAXPROCS(0))
	if err != nil {
		return err
	}
	fmt.Printf("%s, %s/%s, %d threads\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, p.threads)
	return report(os.Stdout, p, o)
}

const smallest = 9

// report prints a row for each power of ten as it is measured.
func report(w io.Writer, p programs, o options) error {
	row := table(w, "N", "CPU s", "MB", "Portable, CPU s", "Textbook, CPU s", "Textbook, MB", "Ratio", "Portable ratio",
		fmt.Sprintf("%d threads, s", p.threads), "Speed-up", "MB")
	for power := smallest; power <= o.largest; power++ {
		var one, all, portable, textbook usage
		entries := []entry{{p.one, &one}, {p.all, &all}}
		if power <= o.textbook+1 {
			entries = append(entries, entry{p.portable, &portable})
		}
		if power <= o.textbook {
			entries = append(entries, entry{p.textbook, &textbook})
		}
		if err := race(power, o.runs, entries); err != nil {
			return fmt.Errorf("H(1e%d): %w", power, err)
		}
		row(fmt.Sprint("1e", power), seconds(one.cpu), megabytes(one.memory), seconds(portable.cpu),
			seconds(textbook.cpu), megabytes(textbook.memory), ratio(textbook.cpu, one.cpu), ratio(textbook.cpu, portable.cpu),
			seconds(all.wall), ratio(one.wall, all.wall), megabytes(all.memory))
	}

	var ours, textbook usage
	if err := race(smallest, 10*o.runs, []entry{{p.all, &ours}, {p.textbook, &textbook}}); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\nrepl -e 'H(1e9)' takes %s s, %s the textbook program's %s s; in CPU time, %s.\n",
		seconds(ours.wall), ratio(ours.wall, textbook.wall), seconds(textbook.wall), ratio(ours.cpu, textbook.cpu))
	return err
}

// table starts a Markdown table, and returns the function that adds a row.
func table(w io.Writer, header ...string) func(cells ...string) {
	row := func(cells ...string) { _, _ = fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
	row(header...)
	_, _ = fmt.Fprintln(w, strings.Repeat("|---", len(header))+"|")
	return row
}

// A figure that was not measured is 0, and prints as nothing.
func figure(format string, value float64) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprintf(format, value)
}

func seconds(s float64) string   { return figure("%.3g", s) }
func megabytes(b float64) string { return figure("%.0f", b/1e6) }

func ratio(a, b float64) string {
	if b == 0 {
		return ""
	}
	return figure("%.3g×", a/b)
}
