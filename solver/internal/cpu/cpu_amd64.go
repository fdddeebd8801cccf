//go:build !purego

package cpu

func cpuid(leaf, subleaf uint32) (eax, ebx, ecx, edx uint32)
func xgetbv() (eax uint32)

func hasAVX2() bool {
	const (
		popcnt, fma, osxsave, avx = 1 << 23, 1 << 12, 1 << 27, 1 << 28 // leaf 1, ECX
		avx2, bmi2                = 1 << 5, 1 << 8                     // leaf 7, EBX
		savesXMMAndYMM            = 0b110                              // XCR0
	)
	if leaves, _, _, _ := cpuid(0, 0); leaves < 7 {
		return false
	}
	if _, _, ecx, _ := cpuid(1, 0); ecx&(popcnt|fma|osxsave|avx) != popcnt|fma|osxsave|avx {
		return false
	}
	_, ebx, _, _ := cpuid(7, 0)
	return ebx&(avx2|bmi2) == avx2|bmi2 && xgetbv()&savesXMMAndYMM == savesXMMAndYMM
}
