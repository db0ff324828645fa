#include "kernel.h"

const uint32_t bench_expected = 0xF7C9DAD1;

/* Most times lie just before a carry. */
static uint16_t below(uint16_t limit) {
  return limit - 1 - (any_unsigned(2) == 0);
}

void bench_run(void) {
  static struct clock c;
  for (int i = 0; i < 60; i++) {
    c.second = below(60);
    c.minute = below(60);
    c.hour = below(24);
    c.day = 27 + i % 5;
    c.month = i % 3 == 0 ? 2 : 9 + any_unsigned(2);
    c.year = any_unsigned(7);
    kernel(hide(&c));
    bench_digest_all(hide(&c), 6);
  }
}
