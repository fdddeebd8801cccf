package main

import (
	"cmp"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed baseline/*.cpp
var baselines embed.FS

// A program computes its sum up to 10^power, and says what that took.
type program func(power int) (answer string, took usage, err error)

// A usage is in seconds and bytes.
type usage struct{ wall, cpu, memory float64 }

type programs struct {
	one, portable, textbook program // on one thread
	all                     program
	threads                 int
}

func run(args ...string) error {
	if output, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return nil
}

// Windows needs this suffix, and the others do not mind it.
const executable = ".exe"

// buildBaseline compiles baseline/name.cpp into dir.
func buildBaseline(dir, name string) (path string, err error) {
	path = filepath.Join(dir, name)
	source, err := baselines.ReadFile("baseline/" + name + ".cpp")
	if err = cmp.Or(err, os.WriteFile(path+".cpp", source, 0o600)); err != nil {
		return "", err
	}
	return path + executable, run(cmp.Or(os.Getenv("CXX"), "g++"), "-O2", "-o", path+executable, path+".cpp")
}

func buildRepl(dir, tags string) (path string, err error) {
	path = filepath.Join(dir, "repl"+tags+executable)
	return path, run("go", "build", "-tags", tags, "-o", path, "github.com/bezout-lab/bezout/cmd/repl")
}

func build(dir string, threads int) (programs, error) {
	textbook, textbookErr := buildBaseline(dir, "textbook_h")
	repl, replErr := buildRepl(dir, "")
	portable, portableErr := buildRepl(dir, "purego")
	if err := cmp.Or(textbookErr, replErr, portableErr); err != nil {
		return programs{}, err
	}
	ours := func(path string, threads int) program {
		return func(power int) (string, usage, error) {
			return measure(threads, path, "-e", fmt.Sprintf("H(1e%d)", power))
		}
	}
	return programs{
		one: ours(repl, 1), portable: ours(portable, 1), all: ours(repl, threads), threads: threads,
		textbook: func(power int) (string, usage, error) { return measure(1, textbook, "1"+strings.Repeat("0", power)) },
	}, nil
}

func measure(threads int, path string, args ...string) (string, usage, error) {
	return measureDuring(func(*os.Process) {}, threads, path, args...)
}

// measureDuring calls during once the program has started, and then waits for it.
func measureDuring(during func(*os.Process), threads int, path string, args ...string) (string, usage, error) {
	var output, complaints strings.Builder
	cmd := exec.Command(path, args...)
	cmd.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", threads))
	cmd.Stdout, cmd.Stderr = &output, &complaints
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return "", usage{}, err
	}
	during(cmd.Process)
	err := cmd.Wait()
	wall := time.Since(start)
	if err != nil {
		return "", usage{}, fmt.Errorf("%s: %w\n%s", cmd, err, &complaints)
	}
	state := cmd.ProcessState
	return strings.TrimSpace(output.String()), usage{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMemory(state)}, nil
}

// An entry is a program, and where its best figures go.
type entry struct {
	run  program
	best *usage
}

// patience is the seconds after which a program gets no more runs at one size.
const patience = 8

// race runs the entries in turn. It keeps each one's least times and largest
// memory, and fails if any two answers differ.
func race(power, runs int, entries []entry) error {
	spent, agreed := make([]float64, len(entries)), ""
	for range runs {
		for i, e := range entries {
			if spent[i] > patience {
				continue
			}
			answer, took, err := e.run(power)
			if err != nil {
				return err
			}
			if agreed = cmp.Or(agreed, answer); answer != agreed {
				return fmt.Errorf("the answer came out as both %s and %s", agreed, answer)
			}
			if spent[i] == 0 {
				*e.best = took
			}
			*e.best = usage{min(e.best.wall, took.wall), min(e.best.cpu, took.cpu), max(e.best.memory, took.memory)}
			spent[i] += took.wall
		}
	}
	return nil
}
