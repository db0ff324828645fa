#include "kernel.h"

const uint32_t bench_expected = 0xBE17ECF8;

void bench_prepare(void) {
  bench_fill(a, N, 8);
  bench_fill(b, N, 8);
  bench_fill(c, N, 14);
}

void bench_run(void) {
  kernel();
}

void bench_report(void) {
  bench_digest_all(d, N);
}
