package rtype

import "unsafe"

// MethodOffset is where the first word of an interface keeps the code address of method i.
func MethodOffset(i int) uintptr { return unsafe.Offsetof(methodTable{}.first) + uintptr(i)*wordSize }
