#include "kernel.h"

const uint32_t bench_expected = 0x2EAC8079;

void bench_run(void) {
  for (int i = 0; i < 50; i++) {
    int bits = i % 8 ? 16 : 2;
    int16_t a = any_signed(bits);
    int16_t b = any_signed(bits);
    bench_digest_long(kernel(a, b, any_signed(bits)));
  }
}
