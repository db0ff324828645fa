#include "kernel.h"

const uint32_t bench_expected = 0x4D47FB4D;

static struct complex random_complex(int bits) {
  struct complex z;
  z.re = bench_signed(bits);
  z.im = bench_signed(bits);
  return z;
}

void bench_prepare(void) {
  for (int i = 0; i < N; i++) {
    a[i] = random_complex(7);
    b[i] = random_complex(8);
    c[i] = random_complex(14);
  }
}

void bench_run(void) {
  kernel();
}

void bench_report(void) {
  for (int i = 0; i < N; i++) {
    bench_digest(d[i].re);
    bench_digest(d[i].im);
  }
}
