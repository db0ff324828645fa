#include "kernel.h"

const uint32_t bench_expected = 0x13B9EFB3;

static struct complex random_complex(int bits) {
  struct complex z;
  z.re = bench_signed(bits);
  z.im = bench_signed(bits);
  return z;
}

void bench_prepare(void) {
  a = random_complex(7);
  b = random_complex(8);
  c = random_complex(14);
}

void bench_run(void) {
  kernel();
}

void bench_report(void) {
  bench_digest(d.re);
  bench_digest(d.im);
}
