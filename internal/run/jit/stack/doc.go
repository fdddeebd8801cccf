// Package stack lets generated code live on goroutines' stacks, and call Go.
//
// The runtime walks a stack to collect garbage, to move it and to panic, and
// knows only the functions in the binary. So each generated frame poses as the
// frame of a stand-in: an assembly function that is never run, with the same size
// and the same number of pointers at its top. The frame's lowest word is an address
// in the stand-in, just where the runtime looks for a return address. Its real
// return address is in the word where the runtime expects a saved frame pointer.
//
//	caller's SP → its stand-in's address, or the return address of a Go caller
//	              the real return address
//	              pointers
//	              scalars
//	              outgoing arguments
//	         SP → the stand-in's address
//
// On arm64 the runtime reads a return address from the frame that it returns
// from. There the lowest 16 bytes pose as a frame of their own, the link, and the
// word above them is the address of the link's stand-in.
//
// Generated code calls Go through a trampoline, whose frame is a real one. The
// runtime never interrupts generated code: that polls instead. It keeps Go's register
// convention, so Go calls it as any func value.
package stack
