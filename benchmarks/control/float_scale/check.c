#include "kernel.h"

const uint32_t bench_expected = 0xBC9A99B0;

static void check(struct channel *c, int16_t raw) {
  bench_digest_long(kernel(hide(c), raw));
  if (c->value == c->value)
    bench_digest_long((int32_t)(c->value * 65536));
}

void bench_run(void) {
  static struct channel c;
  for (int i = 0; i < 50; i++) {
    if (i % 10 == 0) {
      c.gain = (any_unsigned(16) + 1000.0F) / 700001.0F;
      c.offset = any_signed(16) / 1001.0F;
      c.high = 50.5F + any_signed(4);
      c.low = -5.25F + any_signed(5);
    }
    check(&c, (int16_t)any_unsigned(10));
  }
  static struct channel zeros = {1, 0, 0, -0.0F, -0.0F};
  static struct channel no_limits = {1, 0, 0, -__builtin_nanf(""), __builtin_nanf("")};
  check(&zeros, 0);
  check(&no_limits, 5);
}
