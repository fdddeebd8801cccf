// Package notation writes mathematics as plain text or as LaTeX.
package notation

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// A Notation is Plain or LaTeX.
type Notation struct{ latex bool }

// The two notations.
var (
	Plain = Notation{}
	LaTeX = Notation{true}
)

var latexSigns = strings.NewReplacer("−", "-", "·", ` \cdot `, "≥", `\ge`, "≤", `\le`, "≠", `\ne`, "…", `\ldots`,
	"≡", `\equiv`, "≢", `\not\equiv`, "∈", `\in`, "∉", `\notin`, "⌊", `\left\lfloor `, "⌋", ` \right\rfloor`,
	"⌈", `\left\lceil `, "⌉", ` \right\rceil`, " mod ", ` \bmod `, "φ", `\varphi `, "χ", `\chi `, "ν₂", `\nu_2`,
	"⊕", `\oplus`, "&", `\mathbin{\&}`, "{", `\{`, "}", `\}`, "min", `\min`, "max", `\max`, "gcd", `\gcd`,
	"mid", `\operatorname{mid}`, "popcount", `\operatorname{popcount}`, "lowbit", `\operatorname{lowbit}`, "oddpart", `\operatorname{oddpart}`, "log₂", `\log_2`)

// Math is fmt.Sprintf with a format that holds plain signs such as ≥ and ⌊. The
// arguments must be in the notation already.
func (n Notation) Math(format string, arguments ...any) string {
	return fmt.Sprintf(n.Signs(format), arguments...)
}

// Signs writes a text that is in plain signs.
func (n Notation) Signs(text string) string {
	if n.latex {
		return latexSigns.Replace(text)
	}
	return text
}

// Either returns the one that is for this notation.
func (n Notation) Either(plain, latex string) string {
	if n.latex {
		return latex
	}
	return plain
}

// Words writes text that is no mathematics.
func (n Notation) Words(text string) string { return n.Either(text, `\text{`+text+`}`) }

// Aside writes a remark in brackets, to follow a formula.
func (n Notation) Aside(text string) string { return n.Either("  ", `\qquad`) + n.Words("("+text+")") }

// Modulo writes the end of a congruence.
func (n Notation) Modulo(m int) string { return fmt.Sprintf(n.Either(" (mod %d)", ` \pmod{%d}`), m) }

// Root writes the square root of d.
func (n Notation) Root(d int) string { return fmt.Sprintf(n.Either("√%d", `\sqrt{%d}`), d) }

// Number writes x.
func (n Notation) Number(x *big.Int) string {
	return strings.Replace(x.String(), "-", n.Math("−"), 1)
}

// Int writes x.
func (n Notation) Int(x int) string { return n.Number(big.NewInt(int64(x))) }

// List writes numbers with commas between, and leaves out the middle of a long list.
func (n Notation) List(xs []*big.Int) string {
	const most, last = 24, 8
	var items []string
	for i, x := range xs {
		if len(xs) <= most || i < most/2 || i >= len(xs)-last {
			items = append(items, n.Number(x))
		} else if i == most/2 {
			items = append(items, n.Math("…"))
		}
	}
	return strings.Join(items, ", ")
}

// Raised writes an exponent, which may hold digits, signs, and the letters e, k and n.
func (n Notation) Raised(exponent string) string {
	if n.latex {
		return "^{" + exponent + "}"
	}
	return strings.Map(func(c rune) rune {
		return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹ᵉᵏⁿ⁻⁺")[strings.IndexRune("0123456789ekn-+", c)]
	}, exponent)
}

// Power writes a power, and nothing for the exponent 0.
func (n Notation) Power(base string, exponent int) string {
	switch exponent {
	case 0:
		return ""
	case 1:
		return base
	}
	return base + n.Raised(strconv.Itoa(exponent))
}

// Product writes factors side by side, with equal neighbours as powers.
func (n Notation) Product(factors []string) (product string) {
	for len(factors) > 0 {
		count := 1
		for count < len(factors) && factors[count] == factors[0] {
			count++
		}
		product, factors = product+n.Power(factors[0], count), factors[count:]
	}
	return product
}

// A Term is a coefficient and what it multiplies, which is "" for a constant.
type Term struct {
	Coefficient *big.Int
	Factor      string
}

// Times returns the Term c·factor.
func Times(c int, factor string) Term { return Term{big.NewInt(int64(c)), factor} }

// Sum writes terms, leaving out zeros.
func (n Notation) Sum(terms ...Term) string { return n.Over(terms, big.NewInt(1)) }

// Factor is Sum, in brackets if there are several terms or a sign.
func (n Notation) Factor(terms ...Term) string {
	var kept []Term
	for _, t := range terms {
		if t.Coefficient.Sign() != 0 {
			kept = append(kept, t)
		}
	}
	if len(kept) > 1 || len(kept) == 1 && kept[0].Coefficient.Sign() < 0 {
		return "(" + n.Sum(kept...) + ")"
	}
	return n.Sum(kept...)
}

// Over writes the Sum of terms over a denominator.
func (n Notation) Over(terms []Term, denominator *big.Int) string {
	var b strings.Builder
	count := 0
	for _, t := range terms {
		switch sign := t.Coefficient.Sign(); {
		case sign == 0:
			continue
		case sign < 0 && count == 0:
			b.WriteString(n.Math("−"))
		case sign < 0:
			b.WriteString(n.Math(" − "))
		case count > 0:
			b.WriteString(" + ")
		}
		count++
		if size := new(big.Int).Abs(t.Coefficient); t.Factor == "" || !isOne(size) {
			b.WriteString(size.String())
			if t.Factor != "" && strings.Contains("0123456789", t.Factor[:1]) {
				b.WriteString(n.Math("·"))
			}
		}
		b.WriteString(t.Factor)
	}
	switch {
	case count == 0:
		return "0"
	case isOne(denominator):
		return b.String()
	case n.latex:
		return fmt.Sprintf(`\frac{%s}{%v}`, &b, denominator)
	case count > 1:
		return fmt.Sprintf("(%s)/%v", &b, denominator)
	}
	return fmt.Sprintf("%s/%v", &b, denominator)
}

func isOne(x *big.Int) bool { return x.IsInt64() && x.Int64() == 1 }

// Cases writes rows of a value and its condition.
func (n Notation) Cases(rows [][2]string) string {
	var lines []string
	width := 0
	for _, row := range rows {
		width = max(width, len([]rune(row[0])))
	}
	for _, row := range rows {
		if n.latex {
			lines = append(lines, row[0]+" & "+row[1])
		} else {
			lines = append(lines, fmt.Sprintf("%-*s  %s", width, row[0], row[1]))
		}
	}
	if n.latex {
		return `\begin{cases} ` + strings.Join(lines, ` \\ `) + ` \end{cases}`
	}
	return strings.Join(lines, "\n")
}
