// Package longsum computes H, mertens and totientSum for n up to 1e21: at once,
// or in shards that can be stopped, resumed and spread over machines.
//
// Plans, parts and checkpoints are short texts, each with its format's version and
// a checksum. The caller stores and moves them. docs/long-sums.md has the formats.
//
// A sum takes O(n^⅔) time and O(n^⅓) memory. Functions that take a context use up
// to GOMAXPROCS threads, return its error soon after its end, and report to its
// progress reporter (package progress). All are safe for concurrent use.
package longsum
