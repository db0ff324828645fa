#include "kernel.h"

const uint32_t bench_expected = 0x8587A1F8;

void bench_prepare(void) {
  bench_fill(x, N, 15);
  bench_fill(h, N, 13);
}

void bench_run(void) {
  kernel();
}

void bench_report(void) {
  bench_digest(y);
}
