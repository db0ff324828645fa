#include "kernel.h"

const uint32_t bench_expected = 0x5A8EDDE0;

void bench_run(void) {
  static int16_t samples[32];
  for (int i = 0; i < 6; i++) {
    for (int j = 0; j < COUNT(samples); j++)
      samples[j] = any_signed(j % 8 == 7 ? 16 : 12);
    kernel(hide(samples), hide_word(i ? COUNT(samples) : 0));
  }
  for (int i = 0; i < BINS; i++)
    bench_digest(bins[i]);
}
