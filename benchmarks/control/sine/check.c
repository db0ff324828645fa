#include "kernel.h"

const uint32_t bench_expected = 0xDD437B04;

void bench_run(void) {
  for (int i = 0; i < 40; i++)
    bench_digest_long(kernel(any_unsigned(16)));
}
