#include "kernel.h"

const uint32_t bench_expected = 0x9DD99ED2;

void bench_run(void) {
  static struct segment s[8];
  for (int i = 0; i < COUNT(s); i++) {
    s[i].start = (int16_t)(-1800 + 480 * i + any_signed(8));
    s[i].base = any_signed(15);
    s[i].slope = any_signed(12);
  }
  for (int i = 0; i < 40; i++) {
    uint16_t last = hide_word(i ? COUNT(s) - 1 : 0);
    bench_digest_long(kernel(hide(s), last, any_signed(12)));
  }
}
