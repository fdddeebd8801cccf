package kernel

import (
	"context"
	"os"
	"strconv"
	"time"
)

// watchParent calls stop if the process that launched the kernel ends. Jupyter
// names it in the environment unless the kernel is meant to outlive it.
func watchParent(ctx context.Context, stop func()) {
	parent, err := strconv.Atoi(os.Getenv("JPY_PARENT_PID"))
	if err != nil || parent <= 0 {
		return
	}
	gone := parentProbe(parent)
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for !gone() {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
	stop()
}
