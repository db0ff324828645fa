#include "kernel.h"

const uint32_t bench_expected = 0x2F769F8D;

void bench_run(void) {
  for (int i = 0; i < 64; i++) {
    if (i % 4 == 0) {
      axis.position = any_long(32);
      int32_t distance = any_long(i % 16 ? 13 : 32);
      axis.target = axis.position + distance;
      axis.speed =
          (int16_t)(i % 16 ? distance / 16 + any_signed(3) : (any_unsigned(1) ? 199 : -199));
    }
    kernel();
    bench_digest_long(axis.position);
    bench_digest(axis.speed);
  }
}
