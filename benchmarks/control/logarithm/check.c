#include "kernel.h"

const uint32_t bench_expected = 0x9A66A834;

void bench_run(void) {
  for (int i = 0; i < 64; i++)
    bench_digest_long(kernel(any_unsigned(16 - i % 16)));
}
