#include "kernel.h"

const uint32_t bench_expected = 0x67E6D4E7;

void bench_run(void) {
  for (int i = 0; i < 40; i++) {
    if (i % 4 == 0)
      pressed = 0;
    bench_digest_long(kernel(any_unsigned(16)));
    bench_digest(pressed);
  }
}
