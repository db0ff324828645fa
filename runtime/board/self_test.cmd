/* The self-test in the SARAM of an LF2407A or LF2406A. */
-e start --keep-unused
SECTIONS {
  .text: { *(.text) *(cases) *(texts) *(index) *(spare) } > PSARAM PAGE 0
  b2: > B2 PAGE 1
}
