package mobius

import (
	"os"
	"strconv"
)

func tune(k string, d float64) float64 {
	if v, e := strconv.ParseFloat(os.Getenv("T"+k), 64); e == nil {
		return v
	}
	return d
}
