#include "kernel.h"

const uint32_t bench_expected = 0xAE8161EA;

void bench_prepare(void) {
  bench_fill(from, N, 16);
}

void bench_run(void) {
  kernel();
}

void bench_report(void) {
  bench_digest_all(to, N);
}
