// ROW repeats STUB for each of the entryCount indices.
#define S4(i) STUB(4*(i)); STUB(4*(i)+1); STUB(4*(i)+2); STUB(4*(i)+3)
#define S16(i) S4(4*(i)); S4(4*(i)+1); S4(4*(i)+2); S4(4*(i)+3)
#define S64(i) S16(4*(i)); S16(4*(i)+1); S16(4*(i)+2); S16(4*(i)+3)
#define S256(i) S64(4*(i)); S64(4*(i)+1); S64(4*(i)+2); S64(4*(i)+3)
#define S1024(i) S256(4*(i)); S256(4*(i)+1); S256(4*(i)+2); S256(4*(i)+3)
#define S4096(i) S1024(4*(i)); S1024(4*(i)+1); S1024(4*(i)+2); S1024(4*(i)+3)
#define ROW S4096(0); S4096(1); S4096(2); S4096(3)
