#include "kernel.h"

const uint32_t bench_expected = 0xA9B7BF59;

void bench_run(void) {
  static struct timer t[10];
  for (int j = 0; j < 10; j++) {
    t[j].next = j == 7 ? 0 : &t[(j + 3) % 10];
    t[j].remaining = 1 + any_unsigned(16) % 20;
    t[j].period = j % 4 ? 3 + any_unsigned(16) % 12 : 0;
    t[j].event = 1U << j;
  }
  for (int i = 0; i < 40; i++)
    bench_digest_long(kernel(hide(i ? t : 0)));
  for (int j = 0; j < 10; j++)
    bench_digest(t[j].remaining);
}
