#include "kernel.h"

const uint32_t bench_expected = 0x2F40FB6A;

void bench_run(void) {
  bench_digest_long(kernel(hide_long(0)));
  bench_digest_long(kernel(hide_long(-1)));
  for (int i = 0; i < 48; i++)
    bench_digest_long(kernel((uint32_t)any_long(32) >> (i & 7)));
}
