#include "kernel.h"

const uint32_t bench_expected = 0x75A6245A;

void bench_run(void) {
  static char text[8];
  for (int i = 0; i < 25; i++) {
    kernel(hide(text), hide_word(i ? any_signed(16 - (i & 7)) : INT16_MIN));
    for (int j = 0; j < COUNT(text); j++)
      bench_digest(text[j]);
  }
}
