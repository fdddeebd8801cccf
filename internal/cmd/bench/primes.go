package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// A contest is one peer's command, and the calls that are timed beside it.
type contest struct {
	peer    string
	command []string
	calls   []call
}

type call struct {
	title, code string
	// otherSum marks a call whose answer is not the peer's, if it has one. The min_25 sieve takes the same time for any f.
	otherSum bool
}

func same(code string) []call { return []call{{title: "`" + code + "`", code: code}} }

func multSum(n, title, result, value string) call {
	return call{
		title:    fmt.Sprintf("`multSum(%s, f)`, f = %s", n, title),
		code:     fmt.Sprintf("multSum(%s, func(p Int, e int) %s { return %s })", n, result, value),
		otherSum: title != "σ",
	}
}

// semiprimes have two factors of equal length.
var semiprimes = []string{
	"1707946844534713415624307242692565773019",
	"17079468445347134130928296677095622611623822847063",
	"170794684453471341309271017532473538875399647310895225381627",
}

func primeContests(dir string) ([]contest, error) {
	lucy, lucyErr := buildBaseline(dir, "textbook_lucy")
	min25, min25Err := buildBaseline(dir, "textbook_min25")
	hyperbola, hyperbolaErr := buildBaseline(dir, "textbook_hyperbola")
	err := cmp.Or(lucyErr, min25Err, hyperbolaErr)
	var all []contest
	for _, n := range []string{"1e13", "1e14", "1e15", "1e16"} {
		all = append(all, contest{"primecount", []string{"primecount", "-t1", n}, same("primePi(" + n + ")")})
	}
	all = append(all,
		contest{"primecount", []string{"primecount", "-t1", "-n", "1e13"}, same("nthPrime(1e13)")},
		contest{"Lucy's sieve", []string{lucy, "1e13"}, same("primePi(1e13)")},
		contest{"Lucy's sieve", []string{lucy, "1e13", "sum"}, same("primeSum(1e13)")},
		contest{"min_25 sieve", []string{min25, "1e12"}, []call{
			multSum("1e12", "σ", "Int", "(pow(p, e+1) - 1) / (p - 1)"),
			multSum("1e12", "p", "Int", "p"),
			multSum("1e12", "2", "Int", "2"),
			multSum("1e12", "p² + e", "Int", "p*p + e"),
			multSum("1e12", "p xor e", "Int", "p ^ Int(e)"),
			multSum("1e12", "p² − e", "Int", "p*p - e"),
			multSum("1e12", "p⁴ − e", "Int", "pow(p, 4) - e"),
			multSum("1e12", "`totient(pow(p, e))`", "Int", "totient(pow(p, e))"),
			multSum("1e12", "2e + 1", "Int", "Int(2*e + 1)"),
			multSum("1e12", "2e + 3p as a `Mod`", "Mod", "Mod(2*e+3*p, 469762049)"),
			multSum("1e12", "pᵉ(pᵉ − 1) as a `Mod`", "Mod", "Mod(pow(p, e)*(pow(p, e)-1), 1e9+7)"),
			multSum("1e12", "2e + 3p", "Int", "2*e + 3*p"),
			multSum("1e12", "p² + p + e", "Int", "p*p + p + e"),
			multSum("1e12", "(p mod 4)·p + e", "Int", "p%4*p + e"),
			multSum("1e12", "p³ + 2p² + 3p + 4e", "Int", "p*p*p + 2*p*p + 3*p + 4*e"),
			multSum("1e12", "(p + 1)⁵ + e", "Int", "pow(p+1, 5) + e"),
			multSum("1e12", "p mod 100", "Int", "p % 100"),
		}},
		contest{calls: []call{ // long enough to show what threads give
			multSum("1e15", "p", "Int", "p"),
			multSum("1e15", "p + e", "Int", "p + e"),
			multSum("1e14", "p xor e", "Int", "p ^ Int(e)"),
			multSum("1e13", "2e + 3p", "Int", "2*e + 3*p"),
			{title: "`primeSums(1e13, 1)`", code: "primeSums(1e13, 1).At(1e13)", otherSum: true},
			{title: "`primeSum(1e15)`", code: "primeSum(1e15)", otherSum: true},
			{title: "`sigmaSum(1e20, 0)`", code: "sigmaSum(1e20, 0)", otherSum: true},
		}},
		contest{"plain hyperbola", []string{hyperbola, "1000000000000000000"}, same("sigmaSum(1e18, 0)")},
	)
	for _, n := range semiprimes {
		script := filepath.Join(dir, n+".gp")
		err = cmp.Or(err, os.WriteFile(script, []byte("print(factor("+n+")[1, 1]); quit"), 0o600))
		all = append(all, contest{"gp", []string{"gp", "-qf", "-s", "200M", script}, []call{{title: fmt.Sprintf("`factor`, %d digits", len(n)), code: "factor(" + n + ")[0]"}}})
	}
	return all, err
}

func benchPrimes(w io.Writer, dir string, runs int) error {
	repl, replErr := buildRepl(dir, "")
	contests, err := primeContests(dir)
	if err = cmp.Or(replErr, err); err != nil {
		return err
	}
	threads := runtime.GOMAXPROCS(0)
	command := func(threads int, args ...string) program {
		return func(int) (string, usage, error) { return measure(threads, args[0], args[1:]...) }
	}
	row := table(w, "Call", "CPU s", "MB", "Peer", "Its CPU s", "Ratio", fmt.Sprintf("Speed-up on %d threads", threads))
	for _, c := range contests {
		var peer usage
		for _, call := range c.calls {
			var one, all usage
			entries := []entry{{command(1, repl, "-e", call.code), &one}, {command(threads, repl, "-e", call.code), &all}}
			if !call.otherSum {
				entries = append(entries, entry{command(1, c.command...), &peer})
			}
			if err := race(0, runs, entries); err != nil {
				return fmt.Errorf("%s: %w", call.code, err)
			}
			row(call.title, seconds(one.cpu), megabytes(one.memory), c.peer, seconds(peer.cpu), ratio(peer.cpu, one.cpu), ratio(one.wall, all.wall))
		}
	}
	return nil
}
