#include "kernel.h"

const uint32_t bench_expected = 0x576FCE14;

void bench_run(void) {
  static struct status s;
  static int16_t bytes[8];
  for (int i = 0; i < 10; i++) {
    s.speed = any_signed(16);
    s.position = any_long(32);
    s.mode = any_unsigned(16);
    s.fault = any_unsigned(1);
    kernel(hide(bytes), hide(&s));
    bench_digest_all(bytes, COUNT(bytes));
  }
}
