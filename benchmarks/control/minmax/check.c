#include "kernel.h"

const uint32_t bench_expected = 0x16EACCE0;

void bench_run(void) {
  static int16_t x[64];
  static struct extremes e;
  static uint16_t calls;
  for (int i = 0; i < 8; i++) {
    bench_fill(x, COUNT(x), 16);
    kernel(hide(x), hide_word(++calls <= 2 ? calls : 64), hide(&e));
    bench_digest(e.min);
    bench_digest(e.max);
    bench_digest(e.peak_at);
  }
}
