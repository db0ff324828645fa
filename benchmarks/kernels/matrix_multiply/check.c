#include "kernel.h"

const uint32_t bench_expected = 0x899161DB;

void bench_prepare(void) {
  for (int i = 0; i < N; i++) {
    bench_fill(a[i], N, 7);
    bench_fill(b[i], N, 6);
  }
}

void bench_run(void) {
  kernel();
}

void bench_report(void) {
  for (int i = 0; i < N; i++)
    bench_digest_all(c[i], N);
}
