#include "kernel.h"

const uint32_t bench_expected = 0xD416E913;

void bench_prepare(void) {
  a.re = bench_signed(15);
  a.im = bench_signed(15);
  b.re = bench_signed(16);
  b.im = bench_signed(16);
}

void bench_run(void) {
  kernel();
}

void bench_report(void) {
  bench_digest(c.re);
  bench_digest(c.im);
}
