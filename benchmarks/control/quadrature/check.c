#include "kernel.h"

const uint32_t bench_expected = 0x3EBDCDB6;

void bench_run(void) {
  static struct encoder e;
  for (int i = 0; i < 40; i++) {
    kernel(hide(&e), any_unsigned(16));
    bench_digest_long(e.position);
    bench_digest(e.errors);
  }
}
