package exact

import (
	"fmt"
	"math/big"
	"math/bits"
	"unique"
)

// A Mod is an immutable residue with its modulus, or else a plain integer that
// has met no modulus yet, as the zero value is.
type Mod struct {
	// Generated machine code relies on this layout. There are three forms:
	//
	//	modulus != 0                  residue < modulus, and large is nil
	//	modulus == 0, large is nil    a plain int64, in residue
	//	large is not nil              all else; the other two words are 0
	residue, modulus uint64
	// large is interned so that a Mod takes three words, and is still a map key.
	large unique.Handle[largeMod]
}

// A largeMod has a modulus beyond 64 bits, or a modulus of 0 and a value beyond int64.
type largeMod struct{ value, modulus Int }

func (x Mod) isLarge() bool { return x.large != unique.Handle[largeMod]{} }

// MaxOperandBits holds any number of 75,000 digits. It bounds the operands of those
// quadratic steps of math/big, such as an inverse, that Ctrl-C cannot end.
const MaxOperandBits = 249145

// NewMod is x modulo m. It fails unless m is positive.
func NewMod(x, m Int) Mod {
	if m.small <= 0 {
		failf("Mod: the modulus must be positive, got %s", Brief(m))
	}
	if BitLen(m) > MaxOperandBits {
		failf("Mod: the modulus may have at most 75,000 digits, got %s", Brief(m))
	}
	return reduce(x, m)
}

// reduce is x modulo m, or the plain integer x if m is 0.
func reduce(x, m Int) Mod {
	switch modulus, fits := oneWord(m); {
	case m.small == 0 && x.big == "":
		return Mod{residue: uint64(x.small)}
	case m.small == 0:
	case fits:
		return Mod{residue: reduce64(x, modulus), modulus: modulus}
	default:
		if x = Rem(x, m); x.small < 0 {
			x = Add(x, m)
		}
	}
	return Mod{large: unique.Make(largeMod{x, m})}
}

func reduce64(x Int, m uint64) uint64 {
	rest := remainder(x, m)
	if x.small < 0 && rest != 0 {
		return m - rest
	}
	return rest
}

// Residue is x as an integer: from 0 to its modulus − 1, if it has one.
func Residue(x Mod) Int {
	switch {
	case x.modulus != 0:
		return FromUint64(x.residue)
	case x.isLarge():
		return x.large.Value().value
	}
	return Int{small: int64(x.residue)}
}

// Modulus is the modulus of x, or 0 if it has met none yet.
//
//	> (Mod(3, 7) + 1).Modulus()
//	7
func (x Mod) Modulus() Int {
	if x.isLarge() {
		return x.large.Value().modulus
	}
	return FromUint64(x.modulus)
}

// meet returns the residues of x and y under their common modulus, if that has
// at most 64 bits. Otherwise m is 0.
func meet(x, y Mod) (a, b, m uint64) {
	if x.modulus == y.modulus {
		return x.residue, y.residue, x.modulus
	}
	return meetPlain(x, y)
}

func meetPlain(x, y Mod) (a, b, m uint64) {
	if min(x.modulus, y.modulus) != 0 || x.isLarge() || y.isLarge() {
		commonModulus(x, y) // fails unless one is plain
	}
	if x.modulus == 0 {
		return reduce64(Residue(x), y.modulus), y.residue, y.modulus
	}
	return x.residue, reduce64(Residue(y), x.modulus), x.modulus
}

// commonModulus is 0 if neither has one. It fails if they have different ones.
func commonModulus(x, y Mod) Int {
	m, n := x.Modulus(), y.Modulus()
	if m.small == 0 {
		return n
	}
	if n.small != 0 && m != n {
		failf("the moduli differ: %s and %s", Brief(m), Brief(n))
	}
	return m
}

// viaInts serves for plain integers and large moduli.
func viaInts(op func(x, y Int) Int, x, y Mod) Mod {
	return reduce(op(Residue(x), Residue(y)), commonModulus(x, y))
}

func addMod(x, y Mod) Mod {
	a, b, m := meet(x, y)
	if m == 0 {
		return viaInts(Add, x, y)
	}
	if a >= m-b {
		a -= m
	}
	return Mod{residue: a + b, modulus: m}
}

func subMod(x, y Mod) Mod {
	a, b, m := meet(x, y)
	if m == 0 {
		return viaInts(Sub, x, y)
	}
	if a < b {
		a += m
	}
	return Mod{residue: a - b, modulus: m}
}

func negMod(x Mod) Mod { return subMod(Mod{}, x) }

func mulMod(x, y Mod) Mod {
	a, b, m := meet(x, y)
	if m == 0 {
		return viaInts(Mul, x, y)
	}
	return Mod{residue: times(a, b, m), modulus: m}
}

// times is a·b mod m, for a and b below m.
func times(a, b, m uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	_, rest := bits.Div64(hi, lo, m)
	return rest
}

// QuoMod is x / y. It fails if y has no inverse.
func QuoMod(x, y Mod) Mod {
	if a, b, m := meet(x, y); m != 0 {
		if inverse, ok := inverse64(b, m); ok {
			return Mod{residue: times(a, inverse, m), modulus: m}
		}
	}
	a, b, m := Residue(x), Residue(y), commonModulus(x, y)
	if m.small == 0 {
		if b.small == 0 || Rem(a, b).small != 0 {
			failf("cannot divide %s by %s as Mods: neither has a modulus yet; write Mod(%[1]s, m)", Brief(a), Brief(b))
		}
		return reduce(Quo(a, b), m)
	}
	inverse := new(big.Int).ModInverse(b.view(), m.view())
	if inverse == nil {
		failf("%s has no inverse modulo %s", Brief(b), Brief(m))
	}
	return reduce(Mul(a, adopt(inverse)), m)
}

// inverse64 is 1/a modulo m, by the extended Euclidean algorithm.
func inverse64(a, m uint64) (inverse uint64, ok bool) {
	// The coefficients of a alternate in sign, so only their magnitudes are kept.
	g, u, next, negative := m, uint64(0), uint64(1), true
	for a != 0 {
		q := g / a
		g, a, u, next, negative = a, g-q*a, next, u+q*next, !negative
	}
	if negative && u != 0 {
		u = m - u
	}
	return u, g == 1
}

// equalMod gives a plain integer the modulus of the other side.
func equalMod(x, y Mod) bool {
	if a, b, m := meet(x, y); m != 0 {
		return a == b
	}
	return x == y || Residue(subMod(x, y)).small == 0
}

// PowMod is x to the power n, by repeated squaring. A negative n takes the inverse.
func PowMod(x Mod, n Int) Mod {
	if n.small < 0 {
		x, n = QuoMod(Mod{residue: 1}, x), Neg(n)
	}
	if m := x.modulus; m != 0 {
		power := 1 % m
		for i := BitLen(n) - 1; i >= 0; i-- {
			if power = times(power, power, m); hasBit(n, i) {
				power = times(power, x.residue, m)
			}
		}
		return Mod{residue: power, modulus: m}
	}
	base, m, power := Residue(x), x.Modulus(), one
	if m.small == 0 {
		return reduce(Pow(base, n), m)
	}
	for i := BitLen(n) - 1; i >= 0; i-- {
		Poll()
		if power = MulMod(power, power, m); hasBit(n, i) {
			power = MulMod(power, base, m)
		}
	}
	return reduce(power, m)
}

// String writes the residue alone.
//
//	> Mod(-1, 7).String()
//	6
func (x Mod) String() string { return Residue(x).String() }

// Format writes the residue, with the verbs and flags of an Int.
//
//	> fmt.Sprintf("%09d", Mod(1e9+42, 1e9))
//	000000042
func (x Mod) Format(s fmt.State, verb rune) { Residue(x).Format(s, verb) }

// MarshalText writes the residue in decimal.
func (x Mod) MarshalText() ([]byte, error) { return Residue(x).MarshalText() }

// MarshalJSON writes the residue as a JSON number.
func (x Mod) MarshalJSON() ([]byte, error) { return Residue(x).MarshalJSON() }

// UnmarshalText reads an integer into x, which keeps its modulus.
func (x *Mod) UnmarshalText(text []byte) error {
	return x.update(func(n *Int) error { return n.UnmarshalText(text) })
}

// UnmarshalJSON reads an integer into x, which keeps its modulus.
func (x *Mod) UnmarshalJSON(text []byte) error {
	return x.update(func(n *Int) error { return n.UnmarshalJSON(text) })
}

func (x *Mod) update(read func(*Int) error) error {
	n := Residue(*x)
	err := read(&n)
	*x = reduce(n, x.Modulus())
	return err
}
