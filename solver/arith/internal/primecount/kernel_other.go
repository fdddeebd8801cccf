//go:build !amd64 || purego

package primecount

func countBits(cells []byte) int64                      { return countBitsGo(cells) }
func momentsOf(cells []byte) moments                    { return momentsGo(cells) }
func prefixCounts(before []uint32, block []byte) uint32 { return prefixCountsGo(before, block) }
func mask(_, _ []byte, _ uint64) bool                   { return false }
