package task

// LastStack returns the Stack that StackOf last gave the calling goroutine, or
// the goroutine that started it, and that goroutine's id. The Stack may be nil.
func LastStack() (Stack, uintptr) {
	if l := (*label)(goroutineLabel()); l != nil {
		return l.stack, l.owner
	}
	return nil, 0
}
