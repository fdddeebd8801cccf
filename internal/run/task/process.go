package task

// SetProcess makes t the task of every goroutine that has no other. A compiled
// script calls it first of all.
func SetProcess(t *Task) { process = func() *Task { return t } }
