#include "kernel.h"

const uint32_t bench_expected = 0xDA9FCD82;

void bench_run(void) {
  static struct pi c;
  for (int i = 0; i < 50; i++) {
    if (i % 10 == 0) {
      c.kp = (int16_t)any_unsigned(15);
      c.ki = (int16_t)any_unsigned(12);
      c.integ = any_long(29);
      c.out_max = 9000 + any_signed(10);
      c.out_min = -9000 + any_signed(10);
    }
    int16_t ref = any_signed(15);
    bench_digest_long(kernel(hide(&c), ref, any_signed(14)));
    bench_digest_long(c.integ);
  }
}
