#include "kernel.h"

const uint32_t bench_expected = 0x67030791;

void bench_run(void) {
  static int16_t x[64];
  static uint16_t calls;
  for (int i = 0; i < 5; i++, calls++) {
    bench_fill(x, COUNT(x), 10);
    uint16_t n = hide_word(calls < 2 ? calls : 63 + (calls & 1));
    bench_digest_long(kernel(hide(x), n, any_signed(16)));
  }
}
