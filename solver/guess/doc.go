// Package guess finds the formula behind a sequence, or the rule behind a table.
//
// [Terms.Formula] and [Sequence] try these kinds of formula:
//
//   - quasi-polynomials, which are a polynomial on each residue class;
//   - linear recurrences, in integers or modulo any number;
//   - recurrences with polynomial coefficients;
//   - ⌊αn + β⌋ for a quadratic irrational α;
//   - multiplicative functions;
//   - k-regular sequences, for k from 2 to 10;
//   - first differences and partial sums of these;
//   - the coefficients of products such as Π 1/(1 − xᵏ).
//
// [Terms.Count] looks for one of the first two after undoing a condition of
// coprimality. [FindRule] looks for a condition on one, two or three piles.
//
// A guess is no proof, and a wrong one is worse than none. So it is checked exactly
// against all the data, and is reported only if it predicted enough that it was not
// fitted to. Where several fit, the one with the shortest description wins.
package guess
