#include "kernel.h"

const uint32_t bench_expected = 0xC0D08CB7;

static int16_t left[N], right[N];
static int32_t result;

void bench_prepare(void) {
  bench_fill(left, N, 13);
  bench_fill(right, N, 13);
}

void bench_run(void) {
  result = kernel(bench_hide(left), bench_hide(right));
}

void bench_report(void) {
  bench_digest_long(result);
}
