#include "kernel.h"

const uint32_t bench_expected = 0x10B105B7;

void bench_run(void) {
  static int32_t total;
  for (int i = 0; i < 50; i++) {
    if (i % 2)
      total = any_long(32);
    int16_t gain = any_signed(16);
    bench_digest_long(kernel(hide(&total), gain, any_signed(16)));
    bench_digest_long(total);
  }
}
