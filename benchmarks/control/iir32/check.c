#include "kernel.h"

const uint32_t bench_expected = 0x9E4475BC;

void bench_run(void) {
  static struct lowpass f;
  for (int i = 0; i < 50; i++) {
    if (i % 8 == 0)
      f.k = (int16_t)any_unsigned(i ? 15 : 16);
    if (i == 49)
      f = (struct lowpass){0, INT16_MIN};
    bench_digest_long(kernel(hide(&f), any_signed(15)));
    bench_digest_long(f.y);
  }
}
