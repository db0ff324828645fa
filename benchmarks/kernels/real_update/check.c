#include "kernel.h"

const uint32_t bench_expected = 0x04D5E8B6;

void bench_prepare(void) {
  a = bench_signed(8);
  b = bench_signed(8);
  c = bench_signed(14);
}

void bench_run(void) {
  kernel();
}

void bench_report(void) {
  bench_digest(d);
}
