package engine

import (
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// memoryVariable names the environment variable that sets the limit on the heap.
const memoryVariable = "BEZOUT_MEMORY"

func defaultMemoryLimit(warnings io.Writer) int64 {
	if setting := os.Getenv(memoryVariable); setting != "" {
		if limit, ok := parseBytes(setting); ok {
			return limit
		}
		fprintf(warnings, "warning: %s=%q is not a size of at least 64MiB, such as 4GiB or 500MB, and is ignored\n", memoryVariable, setting)
	}
	total := int64(memory.TotalMemory())
	if total <= 0 {
		total = 8 << 30
	}
	// A container, a systemd unit or a batch job may have less than its machine.
	if limit, err := memlimit.FromCgroup(); err == nil {
		total = min(total, int64(min(limit, math.MaxInt64)))
	}
	// The runtime never gives addresses back, and a stack or a slice that doubles
	// has by then taken up to four times its earlier size.
	return min(total/2, addressSpaceLeft()/4)
}

// parseBytes reads "512M", "1.5GB" or "4GiB". All units are powers of 1024.
func parseBytes(text string) (int64, bool) {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), "B"), "I")
	unit := 1.0
	for i, letter := range "KMGT" {
		if number, ok := strings.CutSuffix(text, string(letter)); ok {
			text, unit = number, math.Pow(1024, float64(i+1))
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return int64(n * unit), err == nil && 64<<20 <= n*unit && n*unit < 1<<62
}
