// Package stdsym holds the generated bindings of the standard library.
package stdsym

//go:generate go run ../generate -standard
