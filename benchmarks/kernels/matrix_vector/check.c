#include "kernel.h"

const uint32_t bench_expected = 0xBAF2DB6B;

void bench_prepare(void) {
  for (int i = 0; i < N; i++)
    bench_fill(h[i], N, 15);
  bench_fill(x, N, 15);
}

void bench_run(void) {
  kernel();
}

void bench_report(void) {
  bench_digest_all(y, N);
}
