package engine

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// addressSpaceLeft is how many more bytes ulimit -v and ulimit -d let the process map.
func addressSpaceLeft() int64 {
	var all, data, other int64 // pages, which stay 0 where /proc is not mounted
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &all, &other, &other, &other, &other, &data)
	left := int64(math.MaxInt64)
	for resource, pages := range map[int]int64{syscall.RLIMIT_AS: all, syscall.RLIMIT_DATA: data} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			left = min(left, int64(limit.Cur)-pages*int64(os.Getpagesize()))
		}
	}
	return left
}
