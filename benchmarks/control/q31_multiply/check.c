#include "kernel.h"

const uint32_t bench_expected = 0x409C83BA;

void bench_run(void) {
  bench_digest_long(kernel(hide_long(INT32_MIN), hide_long(INT32_MIN)));
  for (int i = 0; i < 50; i++) {
    int32_t a = any_long(32);
    bench_digest_long(kernel(a, any_long(32)));
  }
}
