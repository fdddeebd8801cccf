// Package cpu tells which vector instructions this processor has.
package cpu

// AVX2 reports whether kernels may use AVX2, FMA, BMI2 and POPCNT. It is false on other
// architectures and under the build tag purego. Only tests change it.
var AVX2 = hasAVX2()
