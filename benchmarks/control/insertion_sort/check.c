#include "kernel.h"

const uint32_t bench_expected = 0x17CB017C;

void bench_run(void) {
  static int16_t a[12];
  static uint16_t calls;
  for (int i = 0; i < 8; i++, calls++) {
    bench_fill(a, COUNT(a), i ? 16 : 3);
    kernel(hide(a), hide_word(calls < 3 ? calls : COUNT(a)));
    bench_digest_all(a, COUNT(a));
  }
}
