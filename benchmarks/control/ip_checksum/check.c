#include "kernel.h"

const uint32_t bench_expected = 0xD6C725CF;

void bench_run(void) {
  static int16_t data[20];
  for (int i = 0; i < 20; i++) {
    bench_fill(data, COUNT(data), 16);
    bench_digest_long(kernel(hide(data), hide_word(i)));
  }
}
