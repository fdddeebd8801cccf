// Package guess finds a formula for a sequence of integers from its first terms.
//
// [Sequence] tries quasi-polynomials, which are a polynomial on each residue
// class, and linear recurrences with integer coefficients. [Count] does the same
// after undoing a condition of coprimality. Candidates are found modulo a prime
// and then checked against every term in exact arithmetic.
//
// A guess is no proof. Its evidence is the number of terms that it predicted
// without having been fitted to them, and it is reported only with enough of
// those: at least 4, and more for a long period or recurrence. That bar is set so
// that sequences such as ⌊nφ⌋, which keep a period for a while, do not pass.
package guess
