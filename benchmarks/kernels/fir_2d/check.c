#include "kernel.h"

const uint32_t bench_expected = 0x28FB2298;

void bench_prepare(void) {
  for (int i = 0; i < MASK; i++)
    bench_fill(mask[i], MASK, 14);
  for (int i = 0; i < PADDED; i++)
    bench_fill(image[i], PADDED, 14);
}

void bench_run(void) {
  kernel();
}

void bench_report(void) {
  for (int i = 0; i < SIZE; i++)
    bench_digest_all(filtered[i], SIZE);
}
