/* The self-test in external RAM. B0 is loaded as data, and one case runs it as code. */
-e start --keep-unused --allow-shared-ram
MEMORY {
  PAGE 0: VECS:    origin = 0x0000, length = 0x0040
          PSARAM:  origin = 0x8000, length = 0x0800
          EXTPROG: origin = 0x8800, length = 0x1000
          TOP:     origin = 0xFF00, length = 0x0100
  PAGE 1: B2:      origin = 0x0060, length = 0x0020
          B0:      origin = 0x0200, length = 0x0100
}
SECTIONS {
  vectors: > VECS PAGE 0
  spare: > PSARAM PAGE 0
  .text: { *(.text) *(cases) *(texts) *(index) } > EXTPROG PAGE 0
  outside: > TOP PAGE 0
  b2: > B2 PAGE 1
  b0: > B0 PAGE 1
}
