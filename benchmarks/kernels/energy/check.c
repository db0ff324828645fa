#include "kernel.h"

const uint32_t bench_expected = 0x48C1FA0F;

static int16_t samples[N];
static int32_t result;

void bench_prepare(void) {
  bench_fill(samples, N, 13);
}

void bench_run(void) {
  result = kernel(bench_hide(samples));
}

void bench_report(void) {
  bench_digest_long(result);
}
