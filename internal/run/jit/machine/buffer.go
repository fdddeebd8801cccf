package machine

import "encoding/binary"

// A Label is a place in a Buffer.
type Label int32

// A Buffer is code with jumps that are still to be given their distances.
type Buffer struct {
	Code   []byte
	labels []int
	jumps  []jump
}

// A Patch puts a distance in bytes into the jump at the start of code. It reports whether that fits.
type Patch func(code []byte, distance int) bool

type jump struct {
	at    int
	to    Label
	patch Patch
}

// NewLabel returns a label that Mark will place.
func (b *Buffer) NewLabel() Label {
	b.labels = append(b.labels, -1)
	return Label(len(b.labels) - 1)
}

// Mark places l at the end of the code.
func (b *Buffer) Mark(l Label) { b.labels[l] = len(b.Code) }

// Refer notes that the bytes which come next need the distance from here to l.
func (b *Buffer) Refer(l Label, patch Patch) { b.jumps = append(b.jumps, jump{len(b.Code), l, patch}) }

// Bytes, Uint32 and Uint64 add to the code.
func (b *Buffer) Bytes(bytes ...byte) { b.Code = append(b.Code, bytes...) }
func (b *Buffer) Uint32(n uint32)     { b.Code = binary.LittleEndian.AppendUint32(b.Code, n) }
func (b *Buffer) Uint64(n uint64)     { b.Code = binary.LittleEndian.AppendUint64(b.Code, n) }

// Link completes the jumps, and reports whether each can reach its label.
func (b *Buffer) Link() bool {
	for _, j := range b.jumps {
		if b.labels[j.to] < 0 {
			panic("jump to a label that has no place")
		}
		if !j.patch(b.Code[j.at:], b.labels[j.to]-j.at) {
			return false
		}
	}
	return true
}

// Reset empties the buffer.
func (b *Buffer) Reset() { b.Code, b.labels, b.jumps = b.Code[:0], b.labels[:0], b.jumps[:0] }
