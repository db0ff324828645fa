#include "kernel.h"

const uint32_t bench_expected = 0xDE62F83F;

void bench_run(void) {
  static struct slew s;
  s.rise = any_unsigned(15);
  s.fall = any_unsigned(15);
  for (int i = 0; i < 50; i++) {
    bench_digest_long(kernel(hide(&s), any_signed(16)));
    bench_digest(s.value);
  }
}
