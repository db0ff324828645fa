#include "kernel.h"

const uint32_t bench_expected = 0x40EAAF23;

void bench_run(void) {
  static int16_t in[N + 3], out[N];
  bench_fill(in, COUNT(in), 16);
  kernel(hide(out), hide(in + any_unsigned(2)));
  bench_digest_all(out, N);
}
