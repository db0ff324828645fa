#include "kernel.h"

const uint32_t bench_expected = 0x61433DE6;

void bench_run(void) {
  static uint16_t time;
  for (int i = 0; i < 48; i++) {
    time += any_unsigned(5 + i % 12);
    bench_digest_long(kernel(hide_word(time)));
  }
}
