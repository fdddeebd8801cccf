package check

import (
	"slices"
	"strings"
)

// synonyms has, for what we write, the names that gp, sympy, Sage, Python and
// Mathematica have for it, in lower case and without underscores.
var synonyms = map[string]string{
	"totient":                                "phi eulerphi",
	"primePi":                                "primecount picount",
	"nthPrime":                               "prime",
	"binomial":                               "comb choose ncr binom",
	"isPrime":                                "primeq ispseudoprime",
	"factor":                                 "factorint factorinteger factorize factorise factors primefactors",
	"mobius":                                 "moebius mu moebiusmu",
	"sigma":                                  "divisorsigma",
	"sigma(n, 0)":                            "numdiv divisorcount numberofdivisors tau",
	"partitionCount":                         "numbpart npartitions numberofpartitions partitionsp partition",
	"isqrt":                                  "sqrtint integersqrt",
	"iroot":                                  "sqrtnint integernthroot nthroot",
	"invmod":                                 "modinverse inversemod modinv modularinverse",
	"powmod":                                 "powermod modpow modexp",
	"sqrtmod":                                "modsqrt",
	"dlog":                                   "znlog discretelog",
	"crt":                                    "chinese chineseremainder crtlist",
	"egcd":                                   "gcdext gcdex xgcd extgcd extendedgcd",
	"contfrac":                               "continuedfraction",
	"digits":                                 "integerdigits",
	"sum(digits(n))":                         "sumdigits digitsum",
	"sum":                                    "vecsum",
	"primes":                                 "primerange sieve",
	"pow":                                    "power",
	"factorial":                              "fact",
	"mex":                                    "minimumexcluded",
	"nimMul":                                 "nimproduct nimprod",
	"xorConvolve":                            "fwht xorconvolution",
	"gameValue":                              "canonicalform",
	"guess":                                  "findlinearrecurrence findsequencefunction berlekampmassey",
	"linrec":                                 "linearrecurrence",
	"linrec([]int{1, 1}, []int{0, 1}).At(n)": "fibonacci fib",
	"Rat":                                    "fraction rational qq",
	"Mod":                                    "modint integermod zmod",
	"Int":                                    "integer bigint zz",
	"Int(x)":                                 "lift",
	"nil":                                    "none null",
	"slices.Max":                             "vecmax",
	"slices.Min":                             "vecmin",
	"slices.Sort":                            "vecsort sorted",
	"len":                                    "length",
	"math.Pi":                                "pi",
}

// hintSynonym says how we write what another system calls name.
func hintSynonym(name string) string {
	if name = normalized(name); name == "nim" || name == "nimsum" {
		return "the value of Nim heaps is a ^ b ^ c; as a game on two piles, Nim is rays([]int{1, 0}, []int{0, 1})"
	}
	for ours, theirs := range synonyms {
		if slices.Contains(strings.Fields(theirs), name) {
			return "did you mean " + ours + "?"
		}
	}
	return ""
}

func normalized(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Suggest offers the known names that are nearest to a mistyped one.
func Suggest(name string, known []string) string {
	best, limit := []string(nil), min((len(name)+1)/3, 2)
	slices.Sort(known)
	for _, candidate := range slices.Compact(known) {
		if candidate == name || len(candidate) > len(name)+limit {
			continue
		}
		switch d := distance(normalized(name), normalized(candidate)); {
		case d < limit:
			best, limit = []string{candidate}, d
		case d == limit:
			best = append(best, candidate)
		}
	}
	if best == nil {
		return ""
	}
	return "did you mean " + strings.Join(best[:min(len(best), 3)], " or ") + "?"
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			if i == 0 || j == 0 {
				rows[i][j] = i + j
				continue
			}
			rows[i][j] = min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1]) + 1
			if a[i-1] == b[j-1] {
				rows[i][j] = rows[i-1][j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				rows[i][j] = min(rows[i][j], rows[i-2][j-2]+1)
			}
		}
	}
	return rows[len(a)][len(b)]
}
