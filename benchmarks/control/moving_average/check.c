#include "kernel.h"

const uint32_t bench_expected = 0xC32C9866;

void bench_run(void) {
  static struct average a;
  for (int i = 0; i < 40; i++) {
    bench_digest_long(kernel(hide(&a), any_signed(16)));
    bench_digest_long(a.sum);
  }
}
